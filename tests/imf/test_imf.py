"""IMF from the command line: zeros in the steps, product references, transitions, and the estimate of its memory."""
import json
import random
import subprocess
from fractions import Fraction

import pytest

STAY = [[1, 0], [0, 1]]
MIX = [[3, 1], [1, 3]]
MASK = [[4, 0, 1], [0, 4, 1], [0, 0, 1]]
RING = [[2, 1, 0, 1], [1, 2, 1, 0], [0, 1, 2, 1], [1, 0, 1, 2]]


def problem(mu, nu, start=None, **reference):
    given = {} if start is None else {"initial_coupling": start}
    return {"problem": "bridge", "normalize": True, "mu": mu, "nu": nu, "reference": reference, **given}


def shares(rows):
    return [[f"{entry}/{sum(map(sum, rows))}" for entry in row] for row in rows]


def starting_at(rows, **reference):
    return problem([sum(row) for row in rows], [sum(column) for column in zip(*rows)], shares(rows), **reference)


def run(couplet, document, *flags):
    couplet.write("p.json", document)
    return couplet.json("imf", "p.json", *flags)


def value(number):
    return float(number["hi"])


WITH_ZEROS = {
    "nearest neighbours": problem([1, 2, 3, 4], [4, 1, 1, 2], transition=RING, interior_times=2),
    "masking": starting_at([[1, 0, 2], [0, 2, 1], [0, 0, 1]], transition=MASK, interior_times=2),
    "an empty end": problem([1, 2, 0], [0, 0, 1], transition=MASK, interior_times=1),
    "a still first step": problem([1, 1], [1, 3], transitions=[STAY, MIX]),
    "two blocks": starting_at(
        [[1, 1, 0, 0], [1, 2, 0, 0], [0, 0, 3, 1], [0, 0, 1, 1]],
        transition=[[3, 1, 1, 0], [1, 2, 0, 1], [0, 0, 1, 2], [0, 0, 5, 1]],
        interior_times=1,
    ),
    "two coordinates": problem([1, 2, 3, 4], [4, 1, 1, 2], transition=MIX, interior_times=1, dimensions=2),
}


@pytest.mark.parametrize(
    "flags", [("--iterations", 4, "--iterates", "--sharp-rate"), ("--exact",)], ids=["enclosed", "exact"]
)
@pytest.mark.parametrize("name", WITH_ZEROS)
def test_zeros_and_products_are_certified(couplet, couplet_check, validate, name, flags):
    result = run(couplet, WITH_ZEROS[name], *flags, "--certificate", "c.json")
    validate(result)
    couplet_check("c.json", "p.json")
    assert result["claims"]["imf.lemma1"]["verdict"] in ("holds", "consistent")
    assert result["claims"]["imf.theorem1"]["verdict"] == ("holds" if name == "two coordinates" else "not-applicable")
    assert ("stall" in result) == (name == "a still first step")


def test_the_sharp_rate_is_the_limit_of_a_run_with_zeros(couplet):
    result = run(couplet, WITH_ZEROS["two blocks"], "--iterations", 60, "--sharp-rate")
    *_, before, last = (value(iterate["kl"]) for iterate in result["iterates"])
    assert value(result["sharp_rate"]["eigenvalue"]) ** 2 == pytest.approx(last / before, rel=1e-5)
    assert result["claims"]["imf.doeblin"]["verdict"] == "not-applicable"
    assert result["claims"]["imf.sharp-rate"]["verdict"] == "holds"


def test_a_product_reference_is_its_kronecker_power(couplet):
    power = [[a * b for a in row for b in other] for row in MIX for other in MIX]
    spelt_out = run(couplet, problem([1, 2, 3, 4], [4, 1, 1, 2], transition=power, interior_times=1), "--exact")
    assert run(couplet, WITH_ZEROS["two coordinates"], "--exact")["last_coupling"] == spelt_out["last_coupling"]


def test_a_run_that_stalls_says_so(couplet):
    still = run(couplet, WITH_ZEROS["a still first step"], "--sharp-rate")
    assert (still["stall"]["k"], still["stall"]["proved"]) == (0, True)
    assert "iterations_to_tolerance" not in still["sharp_rate"]
    assert "stalls short of the optimum" in " ".join(couplet("imf", "p.json").stdout.split())

    # The first step hides which of the first two states a path began in, and gives the third away.
    hiding = [[[1, 1, 0], [1, 2, 0], [0, 0, 1]], [[3, 1, 1], [1, 3, 1], [1, 1, 3]]]
    lacking = run(couplet, starting_at([[1, 1, 1], [1, 1, 2], [0, 1, 1]], transitions=hiding))
    assert lacking["stall"]["proved"] and "is 0 at" in lacking["stall"]["reason"]
    slowing = run(couplet, starting_at([[1, 1, 1], [1, 1, 2], [5, 1, 1]], transitions=hiding))
    assert not slowing["stall"]["proved"] and value(slowing["iterates"][-1]["kl"]) > 0.01


def test_a_start_that_the_reference_forbids_is_named(couplet):
    couplet.write("p.json", starting_at([[1, 1, 2], [1, 1, 2], [0, 0, 1]], transition=MASK, interior_times=1))
    assert "from state 0 to state 1" in couplet("imf", "p.json", status=2).stderr


def test_the_transitions_carry_mu_to_the_next_coupling(couplet):
    first, second, last = run(couplet, WITH_ZEROS["nearest neighbours"], "--exact", "--iterates")["iterates"]
    assert len(last["transitions"]) == 3
    coupling = [[Fraction(i + 1, 10) * (i == j) for j in range(4)] for i in range(4)]
    for step in first["transitions"]:
        columns = [[Fraction(entry["exact"]) for entry in column] for column in zip(*step)]
        coupling = [[sum(a * b for a, b in zip(row, column)) for column in columns] for row in coupling]
    assert coupling == [[Fraction(entry["exact"]) for entry in row] for row in second["coupling"]]


@pytest.mark.parametrize("states, interior_times, flags", [
    (70, 1, ("--iterations", 2)),
    (20, 25, ("--iterations", 2)),
    (20, 2, ("--iterations", 8, "--iterates")),
    (20, 2, ("--iterations", 2, "--digits", 500)),
    (2, 1, ("--iterations", 500)),
    (34, 1, ("--iterations", 1, "--sharp-rate")),
])
def test_the_memory_estimate_is_at_least_the_peak(couplet, states, interior_times, flags):
    draw = random.Random(states)

    def weights():
        return [draw.randint(1, 99) for _ in range(states)]

    def peak(*words):
        status, _, used = couplet.measured("imf", "p.json", "--json", *words)
        return status, used

    couplet.write("p.json", WITH_ZEROS["two coordinates"])
    _, idle = peak("--iterations", 1)
    steps = [[weights() for _ in range(states)] for _ in range(interior_times + 1)]
    couplet.write("p.json", problem(weights(), weights(), transitions=steps))
    status, used = peak(*flags)
    assert status == 0
    # Allowed a little less than it used, it must refuse or make do with less.
    allowed = int(0.9 * (used - idle))
    status, used = peak(*flags, "--max-memory", allowed)
    assert status == 3 or (status == 0 and used - idle <= allowed)


def test_the_checker_rejects_a_start_that_the_reference_forbids(couplet, build):
    run(couplet, WITH_ZEROS["masking"], "--iterations", 1, "--certificate", "c.json")
    certificate = json.loads((couplet.folder / "c.json").read_text(encoding="utf-8"))
    del certificate["problem"]["initial_coupling"]
    couplet.write("c.json", certificate)
    done = subprocess.run([build / "couplet-check", "c.json"], cwd=couplet.folder, capture_output=True, text=True)
    assert done.returncode == 1 and "claim-finite" in done.stderr
