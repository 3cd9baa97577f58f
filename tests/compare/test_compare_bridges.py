"""`compare` passes correct programs for bridges and for IMF in doubles, and catches each planted mistake."""
import json

import doubles
import numpy as np
import pytest
from graded import BRIDGE, COUPLINGS, MU, NU, OPTIMUM, STEP, changed, plain, trace


def test_a_correct_imf_passes_with_the_digits_of_doubles(grade):
    iterates = [{"k": k, "coupling": COUPLINGS[k], "kl": doubles.kl(COUPLINGS[k], OPTIMUM)} for k in (2, 0)]
    result = grade(BRIDGE, {"optimum": OPTIMUM, "iterates": iterates, "last_coupling": COUPLINGS[2]}, status=0)
    assert (result["verdict"], result["entries"], result["failed"]) == ("pass", 38, 0)
    assert 9 <= result["correct_digits"] <= 16


@pytest.mark.parametrize(
    "output, diagnosis",
    [
        (trace(COUPLINGS[:4], lambda a, b: doubles.kl(b, a)), "KL is reversed, as"),
        (trace(COUPLINGS[:4], lambda a, b: doubles.kl(a, b) / 3), "KL is divided by the number"),
        (trace(COUPLINGS[:4], lambda a, b: doubles.kl(a, b) / np.log(2)), "KL is in bits"),
        (trace(COUPLINGS[::2]), "two iterations are counted as one"),
        (trace(COUPLINGS[::2], lambda a, b: doubles.kl(b, a) / 3), "counted as one, and KL is reversed, and divided"),
        (trace(COUPLINGS[1:4]), "after the first iteration"),
        ({"optimum": OPTIMUM.T}, "the coupling is transposed"),
        ({"optimum": doubles.sinkhorn((STEP @ STEP).T, MU, NU, 200)}, "the kernel is transposed"),
        ({"last_coupling": doubles.imf([STEP.T] * 2, MU, NU, 2)[2], "iterations": 2}, "the kernel is transposed"),
        ({"optimum": doubles.sinkhorn(STEP @ STEP, NU, MU, 200)}, "mu and nu are swapped"),
        ({"optimum": OPTIMUM.T.astype(np.float32) * np.float32(1.00001)}, "the coupling is transposed"),
        ({"optimum": OPTIMUM / MU[:, None]}, "each row is divided by mu"),
        ({"optimum": OPTIMUM / NU}, "each column is divided by nu"),
        ({"optimum": OPTIMUM[[2, 0, 1]][:, [2, 0, 1]]}, "your rows and columns are the states 2, 0, 1"),
        ({"iterates": [{"coupling": pi[:, ::-1]} for pi in COUPLINGS]}, "your columns are the states 2, 1, 0"),
    ],
)
def test_a_convention_of_imf_is_named(grade, output, diagnosis):
    assert diagnosis in grade(BRIDGE, output, status=1)["diagnosis"]


def test_early_stopping_fails_without_a_diagnosis(grade):
    result = grade(BRIDGE, {"optimum": doubles.sinkhorn(STEP @ STEP, MU, NU, 3)}, status=1)
    assert "diagnosis" not in result and result["correct_digits"] < 6


def test_the_first_iterate_to_depart_and_the_worst_entry_are_named(couplet):
    couplings = np.array(COUPLINGS)
    couplings[3, 0, 0] *= 1.001
    couplings[5, 1, 2] *= 1.1
    output = plain({"iterates": [{"coupling": pi} for pi in couplings]})
    done = couplet("compare", BRIDGE, output, "--json", status=1)
    result = json.loads(done.stdout)
    assert (result["first_departure"], result["failed"], result["worst"]["at"]) == (3, 2, "coupling[1][2] at k = 5")
    assert "coupling[1][2] at k = 5" in done.stderr and "k = 3" in done.stderr


def test_an_epsilon_inside_a_logarithm_is_caught_on_the_gaussian_kernel(couplet, grade):
    problem = json.loads(couplet("generate", "csbm-gaussian", "--alpha", "0.02").stdout)
    steps = [doubles.gaussian_step(50, 0.02, 10)] * 11
    mu, nu = np.full(50, 1 / 50), np.arange(1, 51) / 1275
    grade(problem, {"last_coupling": doubles.imf(steps, mu, nu, 2)[2]}, "--iterations", 2, status=0)
    floored = [{"coupling": pi} for pi in doubles.imf(steps, mu, nu, 2, floor=1e-20)]
    assert grade(problem, {"iterates": floored}, status=1)["first_departure"] == 1


def test_a_kernel_that_underflows_fails(grade):
    cost, half = np.array([[8, 9], [9, 8]]), np.array([0.5, 0.5])
    problem = {"problem": "bridge", "mu": list(half), "nu": list(half)}
    problem["reference"] = {"cost": cost.tolist(), "epsilon": 0.01}
    result = grade(problem, {"optimum": doubles.sinkhorn(np.exp(-cost / 0.01), half, half, 5)}, status=1)
    assert (result["failed"], result["worst"]["yours"]) == (4, "nan")
    assert grade(problem, {"optimum": np.eye(2) / 2}, status=0)["passed_by_atol"] == 2
    assert grade(problem, {"optimum": np.eye(2) / 2}, "--atol", 0, status=1)["failed"] == 2


def test_an_infinite_divergence_is_matched_only_by_infinity(grade):
    problem = {**BRIDGE, "nu": list(MU), "initial_coupling": np.diag(MU).tolist()}
    grade(problem, {"iterates": [{"kl_reverse": float("inf")}]}, status=0)
    grade(problem, {"iterates": [{"kl_reverse": 46.0}]}, status=1)
    grade(BRIDGE, {"iterates": [{"kl_reverse": float("inf")}]}, status=1)


def test_transitions_are_graded_wherever_there_is_mass(grade):
    laws = np.array(doubles.joint_laws([STEP] * 2, COUPLINGS[1]))
    steps = laws / laws.sum(axis=2, keepdims=True)
    assert grade(BRIDGE, {"iterates": [{"k": 1, "transitions": steps}]}, status=0)["entries"] == 18
    for yours, k, diagnosis in ((laws, 1, "joint laws"), (steps, 0, "after the first iteration")):
        assert diagnosis in grade(BRIDGE, {"iterates": [{"k": k, "transitions": yours}]}, status=1)["diagnosis"]
    wrong = grade(BRIDGE, {"iterates": [{"k": 1, "transitions": changed(steps, (1, 2, 0), 0.5)}]}, status=1)
    assert wrong["worst"]["at"] == "transitions[1][2][0] at k = 1"
    mu = np.array([0.5, 0.5, 0])
    laws = np.array(doubles.joint_laws([STEP] * 2, np.outer(mu, NU)))
    with np.errstate(invalid="ignore"):
        output = {"iterates": [{"transitions": laws / laws.sum(axis=2, keepdims=True)}]}
    assert grade({**BRIDGE, "mu": list(mu)}, output, status=0)["entries"] == 15


def test_the_sharp_rate_is_graded(grade):
    errors = [np.abs(pi - OPTIMUM).max() for pi in COUPLINGS]
    observed = errors[5] / errors[4]
    result = grade(BRIDGE, {"sharp_rate": {"eigenvalue": observed, "proved_decrement": 1}}, "--rtol", 0.05, status=0)
    assert result["not_graded"] == ["sharp_rate.proved_decrement"]
    for wrong in ({"eigenvalue": 2 * observed}, {"limit_decrement": {"lo": 0, "hi": 0.1}}):
        grade(BRIDGE, {"sharp_rate": wrong}, "--rtol", 0.05, status=1)


def test_an_optimum_in_counts_is_graded_on_their_scale(grade):
    counts = {**BRIDGE, "mu": [150, 90, 60], "nu": [30, 60, 210], "normalize": True}
    for scale, status in ((1, 0), (300, 0), (300.1, 1), (100, 1)):
        grade(counts, {"optimum": scale * OPTIMUM}, status=status)


def test_a_bridge_with_forbidden_moves_is_graded_with_its_costs(couplet, grade):
    cost = np.array([[0, 1, np.inf], [2, 0.5, 1], [np.inf, 3, 0]])
    nu = np.array([0.3, 0.3, 0.4])
    problem = {**BRIDGE, "nu": list(nu), "reference": {"cost": cost.tolist(), "epsilon": 2}}
    plan = doubles.sinkhorn(np.exp(-cost / 2), MU, nu)
    used = plan > 0
    transport = plan[used] @ cost[used]
    regularized = transport + 2 * plan[used] @ np.log(plan[used] / np.outer(MU, nu)[used])
    right = {"optimum": plan, "transport_cost": transport, "regularized_cost": regularized}
    assert grade(problem, right, status=0)["correct_digits"] >= 12
    for key, value in (("transport_cost", regularized), ("regularized_cost", transport)):
        assert grade(problem, {**right, key: value}, status=1)["worst"]["at"] == key
    floored = doubles.sinkhorn(np.exp(-cost / 2) + 1e-10, MU, nu)
    assert grade(problem, {"optimum": floored}, status=1)["failed"] == 2
    assert couplet.json("compare", problem, couplet.json("bridge", problem, "--arrays", "out"))["entries"] == 11
    assert "no cost" in couplet.error("compare", BRIDGE, {"transport_cost": 1})
