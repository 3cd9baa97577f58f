"""`compare` passes correct programs for SOMCOT in doubles, and catches each planted mistake."""
import pytest
from graded import CHAINS, PAIRS


def test_a_somcot_state_is_checked_by_the_lemmas(grade, somcot_run):
    result = grade(CHAINS, somcot_run, status=0)
    assert result["verdict"] == "consistent" and "correct_digits" not in result
    assert "opposite sign" not in " ".join(result["notes"])
    reversed_alpha = {**somcot_run, "alpha_x": -somcot_run["alpha_x"], "alpha_y": -somcot_run["alpha_y"]}
    assert "opposite sign of α" in " ".join(grade(CHAINS, reversed_alpha, status=0)["notes"])
    assert {result["claims"][f"somcot.lemma{k}"]["verdict"] for k in (1, 2)} == {"holds"}
    for key, factor in (("estimate", 1.01), ("lambda_y", 1.01), ("v", 1e6), ("occupancy", 0)):
        assert key in grade(CHAINS, {**somcot_run, key: somcot_run[key] * factor}, status=1)["worst"]["at"]


def test_a_somcot_run_is_graded_on_its_samples(grade, somcot_run):
    given = ("--occupancy-samples", "samples.csv")
    assert grade(CHAINS, somcot_run, *given, status=0)["correct_digits"] >= 8
    grade(CHAINS, {"estimate": somcot_run["estimate"]}, "--seed", 0, "--iterations", 60, status=0)
    grade(CHAINS, {"estimate": somcot_run["estimate"]}, "--seed", 1, "--iterations", 60, status=1)
    reversed_x = {**somcot_run, "alpha_x": -somcot_run["alpha_x"]}
    assert "diagnosis" not in grade(CHAINS, reversed_x, *given, status=1)
    result = grade(CHAINS, {**reversed_x, "alpha_y": -somcot_run["alpha_y"]}, *given, status=1)
    assert result["diagnosis"] == "α has the opposite sign"
    grade(CHAINS, somcot_run, *given, "--steps", "decaying", status=1)


@pytest.mark.parametrize(
    "steps", ["theorem", "theorem,eta=0.5", "theorem,decay=1", "theorem,beta=0", "decaying,eta=0", "decaying,decay=0"]
)
def test_a_run_is_repeated_with_its_own_steps(couplet, steps):
    # Here the theorem's β = √(nm/K)/(1 − γ) is exactly 1, and β_X is irrational.
    problem = {**CHAINS, "discount": 0.5, "y": CHAINS["x"], "cost": [[0.1, 1], [0.9, 0]]}
    run = couplet.json("somcot", problem, "--iterations", 16, "--iterates", "--steps", steps)
    assert couplet.json("compare", problem, run)["correct_digits"] >= 18


def test_a_checkpoint_that_is_nan_fails_without_samples_too(grade):
    for estimate, status in ((0.9, 0), (float("nan"), 1)):
        grade(CHAINS, {"estimate": PAIRS[0, 0], "checkpoints": [{"k": 1, "estimate": estimate}]}, status=status)
