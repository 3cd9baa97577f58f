"""What passes `compare`: tolerances, enclosures, rounding, and what a pass cannot show."""
from fractions import Fraction

import doubles
import numpy as np
from graded import BRIDGE, CHAINS, COST, COUPLINGS, INDEPENDENT, KERNEL, MU, NU, OPTIMUM, PAIRS, STEP, changed, trace


def test_the_edge_of_the_tolerance_is_decided(couplet, grade):
    exact = couplet.json("distance", CHAINS, "--exact")["distance"]["exact"]
    p, q = map(int, exact.split("/"))
    for excess, status in ((-1, 0), (0, 0), (1, 1)):
        yours = f"{p * (1001 * 10**60 + excess)}/{q * 10**63}"
        grade(CHAINS, {"distance": yours}, "--rtol", "0.001", "--atol", 0, status=status)


def test_a_tie_that_enclosures_cannot_decide_is_no_pass(grade):
    # By symmetry the middle column of this irrational optimum is 1/4.
    reference = {"cost": [[0, 1, 2], [2, 1, 0]], "epsilon": 1}
    problem = {"problem": "bridge", "mu": [0.5, 0.5], "nu": [0.25, 0.5, 0.25], "reference": reference}
    output = {"optimum": [[0.22, 0.26, 0.03], [0.03, 0.25, 0.22]]}
    assert grade(problem, output, "--rtol", 0, "--atol", 0.01, status=3)["verdict"] == "undecided"


def test_an_enclosure_or_an_exact_value_that_misses_fails(couplet, grade):
    d = Fraction(couplet.json("distance", CHAINS, "--exact")["distance"]["exact"])
    for tiny in (Fraction(1, 10**9), Fraction(1, 10**40), Fraction(1, 10**900)):
        below, above = d - tiny, d + tiny
        for ends, status in [
            ((below, above), 0), ((d, above), 0), ((d, d), 0), ((0, 1, d), 0),
            ((above, above + tiny), 1), ((above, above), 1), ((above, below), 1),
            ((0, 1, above), 1), ((below, above, Fraction(5, 7)), 1), ((5, 6, d), 1),
        ]:
            grade(CHAINS, {"distance": dict(zip(("lo", "hi", "exact"), map(str, ends)))}, status=status)


def test_only_the_enclosures_of_an_array_must_hold_the_truth(grade):
    mixed = OPTIMUM.tolist()
    for width, status in ((1e-9, 0), (0, 1)):
        mixed[1][1] = {"lo": OPTIMUM[1, 1] - width, "hi": OPTIMUM[1, 1] + width}
        grade(BRIDGE, {"optimum": mixed}, status=status)


def test_an_array_of_lower_and_upper_ends_is_an_enclosure(grade):
    grade(BRIDGE, {"optimum": [OPTIMUM - 1e-9, OPTIMUM + 1e-9]}, status=0)
    grade(BRIDGE, {"optimum": [OPTIMUM + 1e-9, OPTIMUM + 2e-9]}, status=1)


def test_no_tolerance_admits_a_negative_mass(grade, somcot_run):
    problem = {**BRIDGE, "nu": list(MU), "initial_coupling": np.diag(MU).tolist()}
    occupancy = doubles.occupancy(KERNEL, 0.4)
    for given, output in [
        (problem, {"iterates": [{"coupling": changed(np.diag(MU), (0, 1), -1e-30)}]}),
        (CHAINS, {"coupling_kernel": changed(KERNEL, (0, 0, 0, 2), -1e-30)}),
        (CHAINS, {"occupancy": changed(occupancy, (0, 0, 0, 2), -1e-30)}),
        (CHAINS, {**somcot_run, "lambda_x": [[1, 0, -1e-30], [1, 0, 0]]}),
    ]:
        result = grade(given, output, "--atol", 1, status=1)
        assert float(result["worst"]["yours"]) == -1e-30


def test_the_default_atol_follows_the_scale(grade):
    small = {**CHAINS, "cost": (COST * 1e-21).tolist()}
    grade(small, {"distance": PAIRS[0, 0] * 1e-21, "pairs": PAIRS * 1e-21}, status=0)
    for output in ({"distance": 0}, {"estimate": 0}, {"pairs": 0 * PAIRS}, {"coupling_kernel": INDEPENDENT}):
        grade(small, output, status=1)
    grade(small, {"distance": PAIRS[0, 0] * 1.0001e-21}, status=1)
    grade(small, {"distance": 0}, "--atol", "1e-14", status=0)
    rare = {**CHAINS, "x": {"transition": [[1, 1e-21], [1, 0]]}, "y": {"transition": [[1]]}, "cost": [[0], [1]]}
    grade(rare, {"distance": 4e-22}, status=0)
    grade(rare, {"distance": 0}, status=1)
    peaked = {**BRIDGE, "reference": {"family": "uniform", "alpha": 1e-20, "interior_times": 1}}
    grade(peaked, {"constants": {"m": 0}}, status=1)


def test_rounding_in_float32_is_told_from_a_bug(grade):
    def output(step):
        steps, mu, nu = [step.astype(np.float32)] * 2, MU.astype(np.float32), NU.astype(np.float32)
        optimum = doubles.sinkhorn(STEP @ STEP, mu, nu, 200).astype(np.float32)
        couplings = [pi.astype(np.float32) for pi in doubles.imf(steps, mu, nu, 12)]
        return {"iterates": [{"coupling": pi, "kl": doubles.kl(pi, optimum)} for pi in couplings]}

    rounded = grade(BRIDGE, output(STEP), status=1)
    assert rounded["diagnosis"] == "rounding in float32" and 4 <= rounded["correct_digits"] <= 7
    grade(BRIDGE, output(STEP), "--rtol", "1e-4", "--atol", "1e-6", status=0)
    wrong = grade(BRIDGE, output(changed(STEP, (0, 0), 0.61)), status=1)
    assert "diagnosis" not in wrong and wrong["correct_digits"] <= 1 and "does not explain" in wrong["notes"][0]
    early = grade(BRIDGE, {"optimum": OPTIMUM * (1 + 1e-5)}, status=1)
    assert "diagnosis" not in early and "stop early" in early["notes"][0]


def test_a_pass_says_which_mistakes_would_pass_too(grade):
    def notes(problem, output):
        return " ".join(grade(problem, output, status=0)["notes"])

    assert notes({**BRIDGE, "reference": {"kernel": (STEP @ STEP).tolist()}}, {"optimum": OPTIMUM}) == ""
    early = notes(BRIDGE, trace(COUPLINGS[:3]))
    assert "steps are equal" in early and "symmetric" not in early and "neighbouring" not in early
    assert "neighbouring" in notes(BRIDGE, {"last_coupling": OPTIMUM, "iterations": 60})
    kernel = STEP + STEP.T
    same = {**BRIDGE, "nu": list(MU), "reference": {"kernel": kernel.tolist()}}
    both = notes(same, {"optimum": doubles.sinkhorn(kernel, MU, MU, 200)})
    assert "a transposed kernel" in both and "mu and nu swapped" in both
    twins = notes({**CHAINS, "y": CHAINS["x"], "cost": [[0, 1], [1, 0]]}, {"distance": 0})
    assert "the distance is 0" in twins and "move alike" in twins


def test_a_wide_enclosure_has_only_the_digits_of_its_ends(couplet, example):
    wide = {"distance": {"lo": "119/527", "hi": "121/527"}}
    assert couplet.json("compare", example("two-chains"), wide)["correct_digits"] == 2
