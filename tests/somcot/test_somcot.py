"""couplet somcot, as a user runs it."""
import json
import random
from decimal import Decimal
from fractions import Fraction

import pytest

PROBLEM = {
    "problem": "distance",
    "discount": "0.8",
    "x": {"transition": [[1, 3], [2, 1]]},
    "y": {"transition": [[1, 1, 2], [0, 1, 4], [3, 0, 1]], "start": 1},
    "cost": [[0.1, 1, 0.5], [0.7, 0.2, 0]],
    "normalize": True,
}
KERNEL_FREE = {**PROBLEM, "x": {"states": 2}, "y": {"states": 3, "start": 1}}
ONE_STATE = {"transition": [[1]]}


def verdicts(result):
    return {name.removeprefix("somcot."): claim["verdict"] for name, claim in result["claims"].items()}


def low(number):
    return Decimal(number["lo"])


def enclosures(node):
    """Every enclosure but the confidence interval, and the sides of checks, which need only decide them."""
    if isinstance(node, list):
        for child in node:
            yield from enclosures(child)
    elif isinstance(node, dict) and "lo" in node:
        yield node
    elif isinstance(node, dict) and "verdict" not in node:
        yield from enclosures([value for key, value in node.items() if key != "confidence_interval"])


def test_a_run_checks_every_claim_and_brackets_the_distance(couplet):
    result = couplet.json("somcot", PROBLEM, "--iterations", 2500)
    assert verdicts(result) == {
        "proposition1": "holds", "lemma2": "holds", "lemma2-sharp": "holds", "lemma1": "holds",
        "regret": "not-applicable", "theorem1": "vacuous",
    }
    assert [point["k"] for point in result["checkpoints"]] == [1, 10, 100, 1000, 2500]
    assert len(result["specimens"]) == 3
    for point in result["checkpoints"]:
        assert low(point["bracket"]["lower"]) < low(result["distance"]) < low(point["bracket"]["upper"])
        assert low(point["error"]) < low(point["gap"])
    assert low(result["checkpoints"][-1]["gap"]) < low(result["checkpoints"][0]["gap"]) / 5


@pytest.mark.parametrize("flags", [(), ("--certify-iterates",)])
def test_every_number_has_the_digits_asked_for(couplet, flags):
    result = couplet.json("somcot", PROBLEM, "--iterations", 30, "--iterates", "--digits", 60, *flags)
    for number in enclosures(result):
        assert Decimal(number["hi"]) - low(number) <= abs(low(number)) * Decimal("1e-60")


def test_values_near_zero_have_their_digits_at_the_true_iterates(couplet):
    problem = {**PROBLEM, "cost": [["0.5", "0.5", "0.5" + "0" * 70 + "1"], ["0.5"] * 3]}
    flags = ("--iterations", 3, "--iterates", "--certify-iterates", "--steps", "decaying,beta=1e-50")
    for number in enclosures(couplet.json("somcot", problem, *flags)):
        assert Decimal(number["hi"]) - low(number) <= abs(low(number)) * Decimal("1e-20")


def test_the_residuals_and_the_bracket_enclose_those_of_the_true_iterates(couplet):
    # With no steps, μ̄ and λ̄ stay uniform, which no dyadic point is.
    flags = ("--iterations", 3, "--certify-iterates", "--steps", "theorem,eta=0,beta=0")
    first, last = couplet.json("somcot", {**PROBLEM, "x": ONE_STATE, "cost": [[0.3, 0.2, 1]]}, *flags)["checkpoints"]
    assert first["residuals"]["coherence_x"]["exact"] == "0"
    for key in ("residuals", "bracket", "gap", "rounding"):
        for true, number in zip(enclosures(first[key]), enclosures(last[key])):
            assert Fraction(number["lo"]) <= Fraction(true["exact"]) <= Fraction(number["hi"])
            assert number.get("exact", true["exact"]) == true["exact"]


def test_a_single_pair_has_exact_iterates(couplet):
    problem = {**PROBLEM, "x": ONE_STATE, "y": ONE_STATE, "cost": [[0.3]]}
    result = couplet.json("somcot", problem, "--iterations", 5, "--iterates", "--certify-iterates")
    assert [point["k"] for point in result["checkpoints"]] == [1, 5]
    assert result["v"][0][0]["exact"] == result["alpha_x"][0][0][0]["exact"] == "0"


DENSE = {"transition": [[1 + (3 * i + j * j) % 7 for j in range(6)] for i in range(6)]}
CYCLE = {"transition": [[int(j == (i + 1) % 6) for j in range(6)] for i in range(6)]}


@pytest.mark.parametrize("x, cost", [(DENSE, lambda x, y: x + y * y), (CYCLE, lambda x, y: x * y % 5)])
def test_a_rounding_that_is_optimal_is_settled_exactly(couplet, x, cost):
    problem = {**PROBLEM, "x": x, "y": DENSE, "cost": [[cost(i, j) for j in range(6)] for i in range(6)]}
    result = couplet.json("somcot", problem, "--iterations", 50)
    assert verdicts(result)["lemma1"] == "holds"
    (tie,) = (check for check in result["checkpoints"][-1]["checks"] if check["check"].startswith("d ≤"))
    assert tie["slack"]["exact"] == "0"


def test_a_seed_gives_the_same_estimate_on_every_platform(couplet):
    result = couplet.json("somcot", PROBLEM, "--iterations", 1000, "--seed", 7, "--no-claims")
    assert result["estimate"]["lo"] == "0.4159929105598013311475"
    assert result["claims"] == {} and "distance" not in result


def test_doubles_stay_beside_the_true_iterates(couplet):
    flags = ("--iterations", 300, "--batch", 3, "--steps", "decaying,eta_x=2", "--no-claims")
    computed = couplet.json("somcot", PROBLEM, *flags)
    true = couplet.json("somcot", PROBLEM, *flags, "--certify-iterates")
    assert (computed["estimate_of"], true["estimate_of"]) == ("computed average", "true iterates")
    assert 0 < abs(low(computed["estimate"]) - low(true["estimate"])) < Decimal("1e-9")
    assert computed["steps"]["eta_x"]["exact"] == "2" and computed["steps"]["eta_y"] == computed["steps"]["eta"]


def test_written_samples_repeat_the_run_without_the_kernels(couplet):
    first = couplet.json("somcot", PROBLEM, "--iterations", 60, "--batch", 2, "--write-samples", "samples.csv")
    flags = ("--occupancy-samples", "samples.csv", "--batch", 2)
    again = couplet.json("somcot", KERNEL_FREE, *flags)
    assert again["estimate"] == first["estimate"] and "distance" not in again
    assert set(verdicts(again).values()) == {"not-applicable"}
    assert again["checkpoints"][-1]["residuals"] == {"flow": first["checkpoints"][-1]["residuals"]["flow"]}
    assert verdicts(couplet.json("somcot", KERNEL_FREE, *flags, "--certify-iterates"))["regret"] == "holds"
    assert "120 samples do not last" in couplet.error("somcot", PROBLEM, *flags, "--iterations", 61)


def test_the_interval_is_that_of_a_log_of_the_samples(couplet):
    drawn = couplet.json("somcot", PROBLEM, "--iterations", 1500, "--batch", 2, "--write-samples", "samples.csv")
    interval = drawn["confidence_interval"]
    assert 0 < low(interval) < low(drawn["distance"]) < Decimal(interval["hi"]) < low(interval) + Decimal("0.2")
    given = couplet.json("somcot", KERNEL_FREE, "--occupancy-samples", "samples.csv")
    rows = [list(map(int, line.split(","))) for line in (couplet.folder / "samples.csv").read_text().split()[1:]]
    for name, first in (("x", 0), ("y", 2)):
        couplet.write(f"{name}.csv", "from,to\n" + "".join(f"{row[first]},{row[first + 1]}\n" for row in rows))
    logged = {**PROBLEM, **{name: {**KERNEL_FREE[name], "observed": f"{name}.csv"} for name in "xy"}}
    assert given["confidence_interval"] == couplet.json("distance", logged)["confidence_interval"] == interval
    # Draws from a log's frequencies are no evidence, however many or few they are.
    assert couplet.json("somcot", logged, "--iterations", 5)["confidence_interval"] == interval
    half = couplet.json("somcot", {**KERNEL_FREE, "x": PROBLEM["x"]}, "--occupancy-samples", "samples.csv")
    assert low(interval) < low(half["confidence_interval"]) < low(drawn["distance"])
    assert "confidence_interval" not in couplet.json("somcot", PROBLEM, "--iterations", 5, "--no-claims")


def test_a_large_cost_is_reported_in_its_own_units(couplet):
    small = couplet.json("somcot", PROBLEM, "--iterations", 100)
    large = couplet.json("somcot", {**PROBLEM, "cost": [[10, 100, 50], [70, 20, 0]]}, "--iterations", 100)
    assert large["cost_scale"]["exact"] == "100"
    assert Fraction(large["distance"]["exact"]) == 100 * Fraction(small["distance"]["exact"])
    ours, theirs = large["checkpoints"][-1], small["checkpoints"][-1]
    assert [low(ours[key]) / low(theirs[key]) for key in ("estimate", "error", "gap", "rounding")] == [100, 100, 100, 1]
    assert [low(ours["bracket"][end]) / low(theirs["bracket"][end]) for end in ("lower", "upper")] == [100, 100]


@pytest.mark.parametrize("flags", [(), ("--certify-iterates",)])
@pytest.mark.parametrize("change", [
    {"x": ONE_STATE, "y": ONE_STATE, "cost": [[0.3]]},
    {"x": ONE_STATE, "cost": [[0.3, 0, 1]]},
    {"y": ONE_STATE, "cost": [[0.3], [1]]},
    {"cost": [[0] * 3] * 2},
    {"cost": [["1e-400", 0, 0], [0, "1e-400", 0]]},
    {"discount": "1e-30"},
    {"discount": "0." + "9" * 400},
])
def test_degenerate_problems_are_decided(couplet, change, flags):
    result = couplet.json("somcot", {**PROBLEM, **change}, "--iterations", 20, "--iterates", *flags)
    found = verdicts(result)
    assert found.pop("theorem1") == "vacuous"
    assert found.pop("regret") in (("holds", "consistent") if flags else ("not-applicable",))
    assert set(found.values()) <= {"holds", "consistent"}


def test_iterates_are_indexed_as_documented(couplet):
    result = couplet.json("somcot", PROBLEM, "--iterations", 2, "--iterates", "--write-samples", "samples.csv")
    x, x_next, y, y_next = map(int, (couplet.folder / "samples.csv").read_text().splitlines()[1].split(","))
    # One step raises α only at the sampled transitions, and V only at the start.
    for i, rows in enumerate(result["alpha_x"]):
        assert [[low(a) > 0 for a in row] for row in rows] == [[(i, j) == (x, x_next)] * 3 for j in range(2)]
    for rows in result["alpha_y"]:
        assert [[low(a) > 0 for a in row] for row in rows] == [
            [(i, j) == (y, y_next) for j in range(3)] for i in range(3)
        ]
    assert [[low(v) > 0 for v in row] for row in result["v"]] == [[False, True, False], [False] * 3]
    assert [len(row) for row in result["lambda_x"] + result["lambda_y"]] == [3, 3, 2, 2, 2]
    assert low(result["occupancy"][1][2][0][1]) > low(result["occupancy"][0][1][1][2])


def test_wrong_constants_change_the_verdict(couplet):
    flags = ("--constant", "somcot.lemma2.coherence=0", "--constant", "somcot.lemma2.flow=0")
    assert verdicts(couplet.json("somcot", PROBLEM, *flags, status=1))["lemma2"] == "refuted"
    zeros = [f"--constant=somcot.theorem1.{name}=0" for name in ("mu", "lambda", "alpha", "v", "confidence")]
    assert verdicts(couplet.json("somcot", PROBLEM, *zeros))["theorem1"] == "exceeded"


@pytest.mark.parametrize("steps, name", [("decaying", "decaying"), ("theorem,beta=1", "constant")])
def test_other_steps_are_outside_the_theorem(couplet, validate, steps, name):
    result = couplet.json("somcot", PROBLEM, "--steps", steps, "--iterations", 20, "--certify-iterates")
    validate(result)
    assert result["steps"]["schedule"] == name
    assert (verdicts(result)["theorem1"], verdicts(result)["lemma1"]) == ("not-applicable", "holds")
    bounds = [check for check in result["checkpoints"][-1]["checks"] if check["check"].startswith("regret of")]
    assert [check["verdict"] for check in bounds].count("holds") == (3 if name == "decaying" else 6)


def test_a_minibatch_is_outside_the_theorem(couplet):
    assert verdicts(couplet.json("somcot", PROBLEM, "--iterations", 20, "--batch", 2))["theorem1"] == "not-applicable"


def test_a_verdict_on_given_samples_says_what_it_assumes(couplet):
    couplet.write("samples.csv", "x,x_next,y,y_next\n0,1,1,1\n0,0,1,2\n")
    zeros = [f"--constant=somcot.theorem1.{name}=0" for name in ("mu", "lambda", "alpha", "v", "confidence")]
    claim = couplet.json("somcot", PROBLEM, "--occupancy-samples", "samples.csv", *zeros)["claims"]["somcot.theorem1"]
    assert claim["verdict"] == "exceeded" and "independent draws" in claim["worst"]["note"]


def test_an_impossible_sample_is_outside_the_theorem(couplet):
    for y_next, verdict in ((1, "vacuous"), (0, "not-applicable")):
        couplet.write("samples.csv", f"x,x_next,y,y_next\n0,1,1,{y_next}\n0,0,1,2\n")
        assert verdicts(couplet.json("somcot", PROBLEM, "--occupancy-samples", "samples.csv"))["theorem1"] == verdict


@pytest.mark.parametrize("problem, flags, words", [
    (PROBLEM, ("--iterations", 0), "--iterations"),
    (PROBLEM, ("--batch", 0), "--batch"),
    (PROBLEM, ("--delta", 1), "--delta"),
    (PROBLEM, ("--checkpoints", "5,10001"), "no round 10001"),
    (PROBLEM, ("--steps", "fast"), "theorem or decaying"),
    (PROBLEM, ("--steps", "theorem,gamma=1"), "eta_x"),
    (PROBLEM, ("--steps", "theorem,eta=-1"), "at least 0"),
    (PROBLEM, ("--steps", "theorem,eta=1,eta=2"), "twice"),
    (PROBLEM, ("--steps", "theorem,eta=1e200"), "1e100"),
    (PROBLEM, ("--constant", "somcot.lemma2.flo=1"), "somcot.lemma2.flo"),
    ({**PROBLEM, "metric": "first-difference", "cost": [[0, 1, 1], [1, 0, 1]]}, (), "first-difference"),
    (KERNEL_FREE, (), "--occupancy-samples"),
    ({**PROBLEM, "x": {**PROBLEM["x"], "start": [0.5, 0.5]}}, (), "x.start"),
])
def test_bad_usage_is_refused(couplet, problem, flags, words):
    assert words in couplet.error("somcot", problem, *flags)


@pytest.mark.parametrize("flags, limit", [
    (("--iterations", 10**15), "--max-operations"),
    (("--iterations", 10**9, "--certify-iterates"), "--max-"),
    (("--batch", 10**14), "--max-memory"),
])
def test_too_much_work_is_refused_at_once(couplet, flags, limit):
    assert limit in couplet.error("somcot", PROBLEM, *flags, status=3)


def random_chains(n, m, successors=None):
    draw = random.Random(n + m)

    def chain(size):
        kept = [set(draw.sample(range(size), min(successors or size, size))) for _ in range(size)]
        return {"transition": [[draw.random() * (j in row) for j in range(size)] for row in kept]}

    return {**PROBLEM, "x": chain(n), "y": chain(m), "cost": [[draw.random() for _ in range(m)] for _ in range(n)]}


def peak_bytes(couplet, *words):
    status, _, used = couplet.measured("somcot", *words, "--json")
    assert status == 0
    return used


@pytest.mark.parametrize("sizes, flags", [
    ((22, 22), ()),
    ((30, 30, 3), ()),
    ((70, 2), ()),
    ((14, 14), ("--digits", 100)),
    ((14, 14), ("--iterates",)),
    ((14, 14), ("--certify-iterates", "--iterates")),
    ((70, 70, 3), ("--no-claims",)),
    ((25, 25, 3), ("--no-claims", "--certify-iterates")),
])
def test_the_memory_estimate_is_at_least_the_peak(couplet, sizes, flags):
    flags = ("--iterations", 9, "--checkpoints", 8, *flags)
    couplet.write("tiny.json", json.dumps(PROBLEM))
    couplet.write("large.json", json.dumps(random_chains(*sizes)))
    used = peak_bytes(couplet, "large.json", *flags) - peak_bytes(couplet, "tiny.json", *flags)
    assert "--max-memory" in couplet.error("somcot", "large.json", *flags, "--max-memory", used, status=3)
