"""Users' own claims and solvers in Python: falsify, arithmetic on Enclosure, the strategies and to_numpy."""
import json
import math
import operator
import random
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings

import couplet
from couplet import Enclosure, UndecidedError

QUICK = settings(deadline=None, derandomize=True, database=None)


def doeblin(factor):
    def claim(problem, result):
        rate = factor * result["constants"]["kappa"]
        return [(step["kl_half_step"], (1 - rate) * step["kl"]) for step in result["iterates"][:-1]]

    return claim


def perturbation(bound):
    def claim(problem, result):
        x, y = problem["x"], problem["y"]
        states = range(len(x["transition"]))
        if problem["cost"] != [[i != j for j in states] for i in states] or (x["start"], y["start"]) != (0, 0):
            return None
        delta = max(0.5 * sum(abs(a - b) for a, b in zip(p, q)) for p, q in zip(x["transition"], y["transition"]))
        return result["distance"], bound(problem["discount"], delta)

    return claim


@pytest.mark.parametrize("seed", [0, 1, 2**64 - 1])
def test_a_rate_above_kappa_is_refuted_by_a_witness_that_stands_alone(seed):
    found = couplet.falsify(doeblin(1.01), seed=seed)
    assert (found["verdict"], found.status) == ("refuted", 1) and len(found["instance"]["mu"]) <= 3
    saved = json.loads(json.dumps(found["instance"], default=str))
    left, right = doeblin(1.01)(saved, couplet.imf(saved, iterations=3, digits=60))[found["index"]]
    assert left > right and left in found["left"] and right in found["right"]
    assert couplet.falsify(doeblin(1.01), seed=seed) == found


def test_a_rate_below_kappa_stands_and_its_tightest_case_is_shown():
    found = couplet.falsify(doeblin(0.99), effort=0.2)
    assert (found["verdict"], found.status, found["undecided"]) == ("no-counterexample", 0, 0)
    assert 0.999 * found["right"] < found["left"] < found["right"]


def test_the_climb_finds_what_the_shapes_miss():
    def away_from_one(problem, result):
        return doeblin(1.5)(problem, result) if result["constants"]["kappa"] < 0.3 else []

    assert couplet.falsify(away_from_one)["verdict"] == "refuted"


def test_the_perturbation_bound_is_found_to_four_digits():
    def verdict(bound):
        return couplet.falsify(perturbation(bound), about="distance")["verdict"]

    assert verdict(lambda g, d: g * d) == "refuted"
    assert verdict(lambda g, d: 0.9999 * g * d / (1 - g + g * d)) == "refuted"
    assert verdict(lambda g, d: 1.0 * g * d / (1 - g + g * d)) == "no-counterexample"


def test_a_tie_is_no_refutation_but_a_hair_beyond_it_is():
    def claim(excess):
        return lambda problem, result: (sum(result["optimum"][0]) * (1 + excess), problem["mu"][0])

    tied = couplet.falsify(claim(0), about="bridge", effort=0.05)
    assert tied["verdict"] == "no-counterexample" and tied["ties"] > 0
    assert couplet.falsify(claim(Fraction(1, 10**300)), about="bridge")["verdict"] == "refuted"


def test_precision_rises_for_a_comparison_inside_the_claim():
    def claim(problem, result):
        return (1, 0) if couplet.log(2 + Fraction(1, 10**70)) > couplet.log(2) else None

    assert couplet.falsify(claim, about="somcot", iterations=2)["verdict"] == "refuted"


def test_an_exception_comes_with_its_instance():
    with pytest.raises(IndexError) as caught:
        couplet.falsify(lambda problem, result: (problem["mu"][2], 1))
    assert len(caught.value.instance["mu"]) < 3 and '"mu"' in caught.value.__notes__[0]


@pytest.mark.parametrize("claim, options, error, words", [
    (lambda p, r: None, {}, couplet.LimitError, "no inequality"),
    (lambda p, r: (Enclosure("0", "2"), 1), {}, couplet.LimitError, "undecided"),
    (lambda p, r: True, {}, TypeError, "left, right"),
    (lambda p, r: (0, math.log(2)), {}, TypeError, "rounded float"),
    (lambda p, r: (0, 1), {"about": "sinkhorn"}, ValueError, "about"),
    (lambda p, r: (0, 1), {"about": "imf", "iterations": "many"}, ValueError, "iterations"),
    (lambda p, r: (0, 1), {"effort": 0}, ValueError, "effort"),
])
def test_what_tests_nothing_does_not_pass(claim, options, error, words):
    with pytest.raises(error, match=words):
        couplet.falsify(claim, **{"about": "distance", "effort": 0.01, **options})


def test_arithmetic_holds_every_true_value_and_is_narrow():
    rng = random.Random(1)
    binary = [operator.add, operator.sub, operator.mul, operator.truediv]
    pairs = [*zip(binary, binary), (couplet.min, min), (couplet.max, max), (lambda x, y: abs(x) ** y,) * 2,
             (lambda x, y: x ** -3,) * 2, (lambda x, y: -x,) * 2,
             *[(lambda x, y, name=name: getattr(abs(x), name)(), lambda x, y, name=own: getattr(abs(x), name)())
               for name, own in [("exp", "exp"), ("log", "ln"), ("sqrt", "sqrt")]]]
    for _ in range(50):
        x, y = (Decimal(rng.choice([-1, 1]) * rng.randrange(10**30, 10**31)).scaleb(-30) for _ in range(2))
        around_x, around_y = (Enclosure(str(z - Decimal("1e-31")), str(z + Decimal("3e-31"))) for z in (x, y))
        for ours, true in pairs:
            for result in (ours(around_x, around_y), ours(around_x, y), ours(around_x, Fraction(y))):
                assert true(x, y) in result and result.hi - result.lo < Decimal("1e-25") * max(1, abs(result.hi))
        assert x - y in x - around_y and abs(x) ** y in abs(x) ** around_y


def test_exact_values_stay_exact_and_tiny_ones_do_not_vanish():
    third = Enclosure("0.33", "0.34", "1/3")
    assert (0.1 * third + Fraction(1, 2) - "1/30").exact == Fraction(1, 2) and (np.float64(3) * third).exact == 1
    assert third <= Fraction(1, 3) <= third and not third < Fraction(1, 3) and ((-third) ** -3).exact == -27
    tiny = Enclosure("1e-27600", "2e-27600")
    assert 0 < tiny**3 < "1e-82799" and tiny.log() < -63550
    assert (1 / Enclosure("-1", "1")).hi.is_infinite()
    assert -8 in Enclosure("-2", "1") ** Enclosure("2.5", "3.5")


@pytest.mark.parametrize("undecided", [
    lambda x: x < 1.5, lambda x: x >= x, lambda x: x <= 1, lambda x: max(x, 1.5), lambda x: (-x).sqrt(),
    lambda x: (0 * x).log(), lambda x: (-x) ** 0.5, lambda x: x / 0,
])
def test_what_the_ends_cannot_decide_raises(undecided):
    with pytest.raises(UndecidedError):
        undecided(Enclosure("1", "2"))


def test_the_strategies_shrink_an_underflow_to_a_small_plain_problem():
    tried = []

    @settings(QUICK, max_examples=1000)
    @given(couplet.strategies.bridge_problems(max_states=6))
    def sinkhorn_stays_finite(problem):
        tried.append(problem)
        p = couplet.to_numpy(problem)
        assert "cost" not in p or np.isfinite(p["mu"] / p["kernel"].sum(axis=1)).all()

    with np.errstate(all="ignore"), pytest.raises(AssertionError):
        sinkhorn_stays_finite()
    assert max(len(problem["mu"]) for problem in tried) > 2
    assert len(tried[-1]["mu"]) <= 2 and len(tried[-1]["nu"]) <= 2 and len(str(tried[-1])) < 200


@settings(QUICK, max_examples=60)
@given(couplet.strategies.imf_problems(), couplet.strategies.bridge_problems(), couplet.strategies.distance_problems())
def test_every_drawn_problem_is_solved_and_its_arrays_fit(markov, bridge, chains):
    assert couplet.imf(markov, iterations=1).status == 0
    p = couplet.to_numpy(markov)
    np.testing.assert_allclose(np.linalg.multi_dot(list(p["transitions"])), p["kernel"], rtol=1e-12, atol=1e-300)
    plan = couplet.to_numpy(couplet.bridge(bridge)["optimum"])
    np.testing.assert_allclose(plan.sum(axis=0), couplet.to_numpy(bridge)["nu"], rtol=1e-12, atol=1e-300)
    same = {**chains, **couplet.to_numpy(chains)}
    assert float(couplet.distance(same)["distance"]) == pytest.approx(
        float(couplet.distance(chains)["distance"]), rel=1e-6, abs=1e-9)


def test_to_numpy_gives_the_nearest_doubles(example):
    problem = {"problem": "bridge", "mu": [0.1, 0.9], "nu": ["1/3", "2/3"],
               "reference": {"cost": [[0, 0.7], [2000, 0]], "epsilon": 0.7}}
    p = couplet.to_numpy(problem)
    assert (p["mu"].tolist(), p["nu"].tolist(), p["epsilon"]) == ([0.1, 0.9], [1 / 3, 2 / 3], 0.7)
    assert p["kernel"].tolist() == [[1, math.exp(-1)], [0, 1]] and p["cost"].tolist() == [[0, 0.7], [2000, 0]]
    assert couplet.to_numpy(example("two-chains"))["x"]["start"].tolist() == [1, 0]
    with pytest.raises(ValueError, match="mu"):
        couplet.to_numpy({**problem, "mu": [2, 1]})


def test_numpy_and_hypothesis_are_optional(build):
    program = ("import sys; sys.modules['numpy'] = sys.modules['hypothesis'] = None; import couplet\n"
               "assert couplet.falsify(lambda p, r: (r['distance'], 0), about='distance').status == 1")
    subprocess.run([sys.executable, "-c", program], cwd=build / "app/python", check=True)
