"""`compare` passes correct programs for distances in doubles, and catches each planted mistake."""
import doubles
import numpy as np
import pytest
from graded import CHAINS, COST, FIRST, INDEPENDENT, KERNEL, PAIRS, X, Y, changed


def test_a_correct_value_iteration_passes(grade):
    output = {"distance": PAIRS[0, 0], "total_cost": PAIRS[0, 0] / 0.6, "pairs": PAIRS, "coupling_kernel": KERNEL}
    result = grade(CHAINS, {**output, "occupancy": doubles.occupancy(KERNEL, 0.4)}, status=0)
    assert result["claims"]["somcot.lemma2"]["verdict"] == "holds"
    grade(CHAINS, {"coupling_kernel": KERNEL.reshape(6, 6)}, status=0)


def of_transposes():
    x, y = (chain.T / chain.T.sum(axis=1, keepdims=True) for chain in (X, Y))
    return doubles.value_iteration(x, y, COST, 0.4, 25)[0][0, 0]


@pytest.mark.parametrize(
    "output, diagnosis",
    [
        ({"distance": PAIRS[0, 0] / 0.6, "pairs": PAIRS / 0.6}, "not scaled by 1 − γ"),
        ({"estimate": PAIRS[0, 0] / 0.6}, "not scaled by 1 − γ"),
        ({"total_cost": PAIRS[0, 0]}, "the total cost is scaled"),
        ({"pairs": PAIRS.T}, "pairs is transposed"),
        ({"distance": of_transposes()}, "kernels are transposed"),
        ({"coupling_kernel": KERNEL.reshape(6, 6).T}, "the coupling kernel is transposed"),
        ({"pairs": PAIRS[::-1, [1, 2, 0]]}, "your rows are the states 1, 0, and your columns are the states 1, 2, 0"),
        ({"coupling_kernel": doubles.occupancy(KERNEL, 0.4)}, "is a joint law"),
        ({"occupancy": KERNEL}, "is a conditional law"),
    ],
)
def test_a_convention_of_the_distance_is_named(grade, output, diagnosis):
    assert diagnosis in grade(CHAINS, output, status=1)["diagnosis"]


@pytest.mark.parametrize(
    "output, culprit",
    [
        ({"distance": doubles.value_iteration(X, Y, COST, 0.4, 8)[0][0, 0]}, "distance"),
        ({"coupling_kernel": INDEPENDENT}, "the cost of coupling_kernel"),
        ({"coupling_kernel": changed(KERNEL, (1, 2), KERNEL[0, 2])}, "from (1, 2)"),
        ({"coupling_kernel": changed(KERNEL, (1, 1), 0)}, "(1, 1)"),
        ({"coupling_kernel": changed(KERNEL, (0, 0), [[0.8, -0.1, 0], [-0.3, 0.6, 0]])}, "negative mass"),
        ({"coupling_kernel": changed(KERNEL, (0, 0, 0, 0), np.nan)}, "the mass of coupling_kernel"),
        ({"occupancy": doubles.occupancy(INDEPENDENT, 0.4)}, "the cost of occupancy"),
        ({"occupancy": doubles.occupancy(KERNEL, 0.5)}, "residual"),
        ({"occupancy": doubles.occupancy(KERNEL, 0.4) / 0.6}, "the mass of occupancy"),
    ],
)
def test_a_mistake_in_the_distance_is_caught(grade, output, culprit):
    assert culprit in grade(CHAINS, output, status=1)["worst"]["at"]


def test_a_start_must_be_independent_if_the_problem_says_so(couplet, grade):
    problem = {**CHAINS, "x": {**CHAINS["x"], "start": [0.5, 0.5]}, "y": {**CHAINS["y"], "start": [0.2, 0.3, 0.5]}}
    independent = {**problem, "start_coupling": "independent"}
    optimal, right = (couplet.json("distance", p, "--coupling")["coupling_kernel"] for p in (problem, independent))
    result = grade(independent, {"coupling_kernel": {**right, "start": optimal["start"]}}, status=1)
    assert "independent" in result["worst"]["at"]
    result = grade(independent, {"coupling_kernel": right}, status=0)
    assert result["measurements"]["excess_cost_of_coupling_kernel"]["exact"] == "0"


@pytest.mark.parametrize("discount", [0.4, 1])
def test_a_first_difference_is_graded(couplet, grade, discount):
    # The chains can agree for ever only once they are both in their last states.
    x, y = [[0.5, 0.3, 0.2], [0.1, 0.6, 0.3], [0, 0, 1]], [[0.2, 0.4, 0.4], [0.3, 0.3, 0.4], [0, 0, 1]]
    problem = {**FIRST, "discount": discount, "x": {"transition": x}, "y": {"transition": y}}
    problem["cost"] = (1 - np.eye(3)).tolist()
    agree = np.minimum(x, y)
    same = np.linalg.solve(np.eye(2) - discount * agree[:2, :2], discount * (1 - agree.sum(axis=1))[:2])
    grade(problem, {"distance": same[0]}, status=0)
    grade(problem, {"distance": same[0] * 1.001}, status=1)
    own = couplet.json("distance", problem, "--coupling", "--all-pairs", "--exact")
    assert grade(problem, own, status=0)["measurements"]["excess_cost_of_coupling_kernel"]["exact"] == "0"
    assert "cost" in grade(problem, {"coupling_kernel": np.einsum("ac,bd->abcd", x, y)}, status=1)["worst"]["at"]


def test_the_other_metric_is_named(couplet, grade):
    for given, other in ((FIRST, "discounted-sum"), ({**FIRST, "metric": "discounted-sum"}, "first-difference")):
        yours = couplet.json("distance", {**given, "metric": other})
        assert other in grade(given, {"distance": yours["distance"]["lo"]}, status=1)["diagnosis"]
        assert "metric" in couplet.error("compare", given, yours)


def test_a_confidence_interval_must_hold_the_distance(grade):
    d = PAIRS[0, 0]
    assert grade(CHAINS, {"confidence_interval": {"lo": 0, "hi": 1}}, status=0)["verdict"] == "consistent"
    assert grade(CHAINS, {"distance": d, "confidence_interval": {"lo": 0, "hi": 1}}, status=0)["verdict"] == "pass"
    grade(CHAINS, {"distance": d, "confidence_interval": {"lo": d + 1e-9, "hi": 1}}, status=1)
