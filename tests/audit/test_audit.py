"""couplet audit: the catalogue, the search, witnesses, errata, the user's files and shards."""
import json
import re
import shlex
import signal
import subprocess
from decimal import Decimal
from fractions import Fraction

import pytest

ERRATA = [True] * 7 + ["reported"] * 3
SHARDED = ("--claim", "imf.doe*", "--claim", "imf.lemma3", "--constant", "somcot.lemma2.flow=1/2", "--cases", 40)


def number(value):
    return Fraction(str(value))


def table(rows):
    return [[number(entry) for entry in row] for row in rows]


def refute(couplet, constant, *more):
    return couplet.json("audit", "--constant", constant, "--cases", 0, *more, status=1)


def test_the_list_names_the_constants_and_real_coq_theorems(couplet, root):
    claims = couplet.json("audit", "--list")["claims"]
    stated = {own["name"]: number(own["stated"]) for claim in claims.values() for own in claim["constants"]}
    assert stated.items() >= {
        "imf.theorem1.exponent": 3, "imf.theorem1.divisor": 4, "imf.lemma2.exponent": 2, "imf.lemma3.factor": 1,
        "imf.doeblin.factor": 1, "somcot.lemma2.coherence": 3, "somcot.lemma2.flow": 1,
        "somcot.lemma1.alpha_radius": 6, "somcot.lemma1.v_radius": 2,
    }.items()
    assert all(claim["statement"] and claim["source"] and claim["hypotheses"] for claim in claims.values())
    proofs = "\n".join(path.read_text(encoding="utf-8") for path in root.glob("proofs-check/coq/*/*Theorems.v"))
    cited = {claim["coq_theorem"] for claim in claims.values() if "coq_theorem" in claim}
    assert len(cited) >= 10
    assert cited <= set(re.findall(r"^Theorem (\w+)", proofs, re.MULTILINE))


def test_the_whole_audit_comes_out_as_recorded(couplet):
    result = couplet.json("audit", "--cases", 100, "--failures", "saved")
    verdicts = {name: claim["verdict"] for name, claim in result["claims"].items()}
    assert verdicts.pop("somcot.theorem1") == "vacuous"
    assert set(verdicts.values()) == {"no-counterexample"}
    assert [erratum.get("reproduced", erratum["status"]) for erratum in result["errata"]] == ERRATA
    assert not any("failed_step" in claim for claim in result["claims"].values())
    gaps = {}
    for constant in result["constants"]:
        if "note" not in constant:
            sign = 1 if constant["stronger"] == "larger" else -1
            gaps[constant["name"]] = sign * (number(constant["refuted"]) / number(constant["proved"]) - 1)
    assert min(gaps.values()) > 0
    for sharp in ("somcot.lemma2.coherence", "somcot.lemma2.flow", "imf.lemma3.factor", "imf.doeblin.factor"):
        assert gaps[sharp] < 2e-6
    convergence = result["convergence"]
    assert -0.6 < float(convergence["fitted_exponent"]["lo"]) < -0.4
    assert all(Decimal(row["quantile"]["hi"]) < Decimal(row["bound"]["lo"]) for row in convergence["rounds"])
    for witness in result["witnesses"]:
        replay = couplet.json("audit", witness.pop("file"), status=1)
        assert replay["claims"][witness["claim"]]["verdict"] == "refuted" and replay["witnesses"] == [witness]
        assert replay["claims"][witness["claim"]]["worst"]["left"] == witness["check"]["left"]


@pytest.mark.parametrize("seed", [1, 2**64 - 1])
@pytest.mark.parametrize("constant", [
    "somcot.lemma2.coherence=19/10", "somcot.lemma2.coherence=1.99999999999999999999", "somcot.lemma2.flow=9/10",
    "somcot.lemma2.flow=0.999999999999", "imf.lemma3.factor=11/10", "imf.lemma3.factor=1.000000000001",
    "imf.doeblin.factor=11/10", "imf.doeblin.factor=1.000000000001", "imf.theorem1.exponent=0",
])
def test_a_value_past_the_sharp_one_is_refuted(couplet, constant, seed):
    name, value = constant.split("=")
    result = refute(couplet, constant, "--seed", seed)
    assert list(result["claims"]) == [name.rpartition(".")[0]]
    assert number(result["constants"][0]["refuted"]) == number(value)


def test_the_sharp_value_stands(couplet):
    result = couplet.json("audit", "--constant", "somcot.lemma2.coherence=2", "--cases", 50, "--failures", "saved")
    assert result["claims"]["somcot.lemma2"]["verdict"] == "no-counterexample"
    assert 2 - Fraction(1, 10**15) < number(result["constants"][0]["refuted"]) < 2
    assert not list((couplet.folder / "saved").iterdir())


def test_values_that_are_proved_apart_are_refuted_together(couplet):
    refute(couplet, "imf.theorem1.exponent=1", "--constant", "imf.theorem1.divisor=1/1000")


def solve(matrix, right):
    rows = [row + [value] for row, value in zip(matrix, right)]
    for i, pivot in enumerate(rows):
        pivot[:] = [entry / pivot[i] for entry in pivot]
        for row in rows:
            if row is not pivot:
                row[:] = [entry - row[i] * other for entry, other in zip(row, pivot)]
    return [row[-1] for row in rows]


def occupancy(kernel, discount):
    """Of transitions, from state 0."""
    states = range(len(kernel))
    visits = solve([[(i == j) - discount * kernel[j][i] for j in states] for i in states],
                   [(1 - discount) * (i == 0) for i in states])
    return [[visits[i] * step for step in kernel[i]] for i in states]


def rounded_row(masses, p, q):
    n, m, total = len(p), len(q), sum(masses) or 1
    cells = [[masses[i * m + j] / total for j in range(m)] for i in range(n)]
    cells = [[cell * p[i] / sum(row) if sum(row) > p[i] else cell for cell in row] for i, row in enumerate(cells)]
    columns = [sum(column) for column in zip(*cells)]
    cells = [[cell * q[j] / columns[j] if columns[j] > q[j] else cell for j, cell in enumerate(row)] for row in cells]
    down = [p[i] - sum(cells[i]) for i in range(n)]
    across = [q[j] - sum(column) for j, column in enumerate(zip(*cells))]
    return [cells[i][j] + down[i] * across[j] / (sum(down) or 1) for i in range(n) for j in range(m)]


@pytest.mark.parametrize("constant", ["somcot.lemma2.coherence=1.999", "somcot.lemma2.flow=0.999"])
def test_a_witness_against_lemma2_survives_a_check_from_the_definitions(couplet, constant):
    witness = refute(couplet, constant)["witnesses"][0]
    p, q = (table(witness["instance"][side]["transition"]) for side in "xy")
    mu, lambda_x, lambda_y = (table(witness["point"][key]) for key in ("mu", "lambda_x", "lambda_y"))
    discount = number(witness["instance"]["discount"])
    assert sum(map(sum, mu)) == 1 and all(sum(law) == 1 for law in lambda_x + lambda_y)
    n, m, nu_x, nu_y = len(p), len(q), occupancy(p, discount), occupancy(q, discount)
    flow = coherence = 0
    for s, row in enumerate(mu):
        x, y = divmod(s, m)
        flow += abs(sum(row) - discount * sum(other[s] for other in mu) - (1 - discount) * (s == 0))
        coherence += sum(abs(sum(row[i * m:i * m + m]) - nu_x[x][i] * lambda_x[x][y]) for i in range(n))
        coherence += sum(abs(sum(row[j::m]) - nu_y[y][j] * lambda_y[y][x]) for j in range(m))
    rounded = occupancy([rounded_row(row, p[s // m], q[s % m]) for s, row in enumerate(mu)], discount)
    distance = sum(abs(a - b) for row, other in zip(mu, rounded) for a, b in zip(row, other))
    on_coherence, on_flow = (number(witness["constants"][f"somcot.lemma2.{name}"]) for name in ("coherence", "flow"))
    assert on_coherence * coherence + on_flow * flow < (1 - discount) * distance <= 2 * coherence + flow


def test_a_replay_believes_only_the_instance(couplet):
    witness = refute(couplet, "somcot.lemma2.flow=9/10")["witnesses"][0]
    couplet("audit", witness, status=1)
    couplet("audit", witness, "--constant", "somcot.lemma2.flow=1")
    couplet("audit", {**witness, "constants": {}})
    assert "another kind" in couplet.error("audit", {**witness, "claim": "imf.lemma3", "constants": {}})
    assert "constants" in couplet.error("audit", {**witness, "constants": {"imf.lemma3.factor": 2}})
    witness["point"]["mu"][0][0] = 7
    assert "point.mu" in couplet.error("audit", witness)
    witness["point"]["mu"].pop()
    assert "point.mu" in couplet.error("audit", witness)


def test_a_failed_step_of_a_proof_refutes_nothing(couplet):
    problem = {"problem": "bridge", "mu": ["1/2", "1/2"], "nu": ["1/100", "99/100"],
               "reference": {"transition": [[0.99, 0.01], [0.01, 0.99]], "interior_times": 1}}
    words = ("imf", problem, "--iterations", 200, "--constant", "imf.theorem1.divisor=1.876e-43")
    claim = couplet.json(*words)["claims"]["imf.theorem1"]
    assert (claim["verdict"], claim["failed_step"]["verdict"]) == ("holds", "refuted")
    assert claim["failed_step"]["check"].startswith("m³/(1.876e-43) ≤")
    assert "step of the proof of imf.theorem1 fails" in couplet(*words).stdout


def test_a_changed_claim_is_shown_as_it_was_checked(couplet):
    stated = couplet.json("audit", "--list")["claims"]
    for name, claim in stated.items():
        for constant in claim["constants"]:
            changed = couplet.json("audit", "--list", "--constant", constant["name"] + "=7/13")["claims"][name]
            assert "7/13" in changed["statement"] and "7/13" in changed["source"] and "$" not in changed["statement"]
            assert (changed["backing"], changed["finding"]) == ("tests", "not refuted") and "coq_theorem" not in changed
    done = couplet("audit", "--constant", "imf.doeblin.factor=1.5", "--cases", 0, status=1)
    assert "(1 − 1.5·κ)" in done.stdout and "with factor = 1.5 is refuted" in done.stderr


def test_of_several_witnesses_the_statement_shown_is_the_one_that_failed(couplet):
    witness = refute(couplet, "somcot.lemma2.flow=9/10")["witnesses"][0]
    claim = couplet.json("audit", {**witness, "constants": {}}, witness, status=1)["claims"]["somcot.lemma2"]
    assert claim["changed"] == {"somcot.lemma2.flow": "0.9"} and "0.9·∂F" in claim["statement"]


@pytest.mark.parametrize("name, status", [("lemma4-range", 1), ("interior-time", 1), ("first-k", 0), ("flow", 1)])
def test_a_witness_of_the_first_release_shows_the_check_that_it_records(couplet, root, name, status):
    path = root / f"tests/audit/witnesses/{name}.json"
    recorded = json.loads(path.read_text(encoding="utf-8"))["check"]
    shown = couplet.json("audit", path, status=status)["witnesses"][0]["check"]
    assert (shown["check"], shown["verdict"]) == (recorded["check"], "refuted")
    assert float(shown["left"]["lo"]) == pytest.approx(float(recorded["left"]["lo"]), rel=1e-6)


def test_a_witness_outside_the_hypotheses_says_so(couplet, root):
    path = root / "tests/audit/witnesses/interior-time.json"
    claim = couplet.json("audit", path, status=1)["claims"]["imf.theorem1"]
    assert claim["statement"].endswith("with N = 0") and "outside its hypotheses" in claim["source"]
    assert "coq_theorem" not in claim and "imf.theorem1 with N = 0 is refuted" in couplet.error("audit", path, status=1)


def test_each_statement_has_its_finding_and_its_errata(couplet):
    result = couplet.json("audit", "--list")
    claims = result["claims"]
    assert [claims[f"imf.{name}"]["finding"] for name in ("lemma1", "lemma2", "lemma3", "lemma4", "theorem1")] == [
        "true", "loose", "true", "false as printed", "loose"]
    assert claims["somcot.lemma2"]["loose_by"] == "coherence 3 can be 2"
    assert all("Coq proof assumes positive steps" in claims[f"imf.{id}"]["hypotheses"] for id in ("lemma1", "doeblin"))
    assert claims["imf.theorem1"]["backing"] == "Coq" and claims["somcot.theorem1"]["ours"]
    assert {(name, erratum) for name, claim in claims.items() for erratum in claim["errata"]} == {
        (name, erratum["id"]) for erratum in result["errata"] for name in erratum["claims"]}
    chosen = couplet.json("audit", "--list", "--claim", "imf.*", "--claim", "*radii")
    assert list(chosen["claims"]) == [name for name in claims if name.startswith("imf.")]
    assert [erratum["id"] for erratum in chosen["errata"]] == ["erratum.dual-radii"]


def test_lemma4_fails_at_the_start_by_the_known_amount(couplet):
    result = couplet.json("audit", "--claim", "erratum.lemma4-range")
    check = result["errata"][0]["checks"][0]
    assert check["verdict"] == "refuted"
    assert (check["left"]["lo"][:5], check["right"]["lo"][:5]) == ("0.804", "0.693")


def test_the_errata_do_not_depend_on_the_digits(couplet):
    for digits in (1, 200):
        result = couplet.json("audit", "--claim", "erratum.*", "--digits", digits)
        assert [erratum.get("reproduced", erratum["status"]) for erratum in result["errata"]] == ERRATA


@pytest.mark.parametrize("words, expected", [
    ("--claim imf.doblin", "are imf.doeblin,"),
    ("--claim imf.* --claim somcat.*", "somcat.*"),
    ("--constant coherence=2", "are somcot.lemma2.coherence,"),
    ("--constant imf.theorem1.divisor=0", "positive"),
    ("--shard 3/2", "I/N"),
    ("--shard 0/0", "I/N"),
    ("--shard 2", "I/N"),
])
def test_bad_usage_is_refused(couplet, words, expected):
    assert expected in couplet.error("audit", *words.split())


def test_imf_refuses_an_unknown_constant_too(couplet, example):
    line = couplet.error("imf", example("two-state-bridge"), "--constant", "imf.lemma3.facter=2")
    assert "are imf.lemma3.factor," in line


def test_problems_get_every_claim_and_their_rates(couplet, example):
    result = couplet.json("audit", example("two-state-bridge"), example("two-chains"))
    assert result["claims"].keys() == couplet.json("audit", "--list")["claims"].keys()
    assert {claim["cases"] for claim in result["claims"].values()} == {1}
    assert [rate["name"] for rate in result["problems"][0]["rates"]] == ["m³/4", "m", "κ", "κ′", "sharp", "observed"]
    couplet("audit", example("two-state-bridge"), "--constant", "imf.lemma3.factor=2", status=1)
    assert "none of the claims" in couplet.error("audit", example("two-chains"), "--claim", "imf.lemma3")


def write_shards(couplet, indices, *more):
    return [couplet.write(f"shard{i}{len(more)}.json",
                          couplet("audit", *SHARDED, *more, "--shard", f"{i}/3", "--json", status=None).stdout).name
            for i in indices]


def test_threads_and_shards_do_not_change_a_byte(couplet):
    whole = couplet("audit", *SHARDED, "--json", "--threads", 1, status=1).stdout
    assert couplet("audit", *SHARDED, "--json", "--threads", 3, status=1).stdout == whole
    for indices in ([3, 1, 2], [0, 1, 2]):
        assert couplet("audit", *write_shards(couplet, indices), "--json", status=1).stdout == whole


def test_a_merge_keeps_a_failed_step(couplet):
    options = ("audit", "--constant", "imf.theorem1.exponent=0", "--cases", 40, "--json")
    whole = couplet(*options, status=1).stdout
    assert json.loads(whole)["claims"]["imf.theorem1"]["failed_step"]
    shards = [couplet.write(f"{i}.json", couplet(*options, "--shard", f"{i}/3", status=None).stdout) for i in (1, 2, 3)]
    assert couplet("audit", *shards, "--json", status=1).stdout == whole


def test_gnu_parallel_runs_the_shards(couplet):
    options = ["--claim", "imf.lemma3", "--cases", "30", "--json"]
    shard = shlex.join(couplet.command("audit", *options)) + " --shard {}/2 > {}.json"
    subprocess.run(["parallel", shard, ":::", "1", "2"], cwd=couplet.folder, timeout=300, check=True)
    assert couplet("audit", "1.json", "2.json", "--json").stdout == couplet("audit", *options).stdout


def test_a_merge_refuses_anything_but_one_whole_run(couplet):
    one, two, three = write_shards(couplet, [1, 2, 3])
    assert "shard 2/3 of its run is missing" in couplet.error("audit", one, three)
    assert f"so is {two}" in couplet.error("audit", one, two, three, two)
    other, = write_shards(couplet, [3], "--seed", 5)
    assert f"{other}: it was made with --seed 5" in couplet.error("audit", one, two, other)
    cut_short = {**json.loads((couplet.folder / three).read_text(encoding="utf-8")), "cases_done": 3}
    assert "cut short" in couplet.error("audit", one, two, cut_short)
    assert "leave them out" in couplet.error("audit", one, two, three, "--seed", 0)


def test_an_interrupted_audit_keeps_what_it_found(couplet):
    saved = couplet.folder / "saved"
    command = couplet.command("audit", "--cases", 10**6, "--failures", saved, "--json")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
        while not any(saved.glob("erratum.dual-radii*.json")):
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.05)
        process.send_signal(signal.SIGINT)
        output, message = process.communicate(timeout=120)
    result = json.loads(output)
    assert process.returncode == 3 and "interrupted" in message
    assert result["cases_done"] < 10**6 and len(result["witnesses"]) == 6
