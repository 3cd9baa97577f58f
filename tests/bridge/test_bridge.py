"""The bridge command on what people bring: point clouds, grids, forbidden moves, huge costs and arrays."""
import json
from decimal import Decimal
from fractions import Fraction

import doubles
import numpy as np
import pytest


def bridge(reference, **more):
    return {"problem": "bridge", "normalize": True, "reference": reference, **more}


def lower_ends(matrix):
    return np.array([[float(x["lo"]) for x in row] for row in matrix])


def clouds(points, gap=0):
    x, y = np.random.default_rng(points).random((2, points, 2)) + gap * (np.arange(points) % 2)[:, None]
    return x, y, ((x[:, None] - y) ** 2).sum(axis=2)


def test_a_cost_in_doubles_means_its_shortest_decimals(couplet):
    cost = clouds(9)[2] * np.logspace(-14, 0, 9) - 0.1
    cost[0, 1] = cost[4, 4] = np.inf
    np.save(couplet.folder / "cost.npy", cost)
    laws = {"mu": [1] * 9, "nu": list(range(1, 10))}
    results = [couplet.json("bridge", bridge({"cost": given, "epsilon": 0.05}, **laws), "--digits=12")
               for given in ("cost.npy", [[c if c == np.inf else str(Fraction(repr(c))) for c in row]
                                          for row in cost.tolist()])]
    assert results[0] == results[1] and results[0]["optimum"][0][1]["exact"] == "0"


def test_arrays_hold_the_printed_enclosures_for_any_number_of_threads(couplet, validate):
    x, y, cost = clouds(150)
    problem = bridge({"cost": {"x": x.tolist(), "y": y.tolist()}, "epsilon": 0.02})
    printed = couplet.json("bridge", problem, "--digits=25")
    for threads in (1, 3):
        result = couplet.json("bridge", problem, "--digits=12", "--arrays", f"out/{threads}", "--threads", threads)
        validate(result)
    assert result["optimum"] == "out/3/optimum.npy"
    assert (couplet.folder / "out/1/optimum.npy").read_bytes() == (couplet.folder / result["optimum"]).read_bytes()
    lower, upper = np.load(couplet.folder / result["optimum"])
    assert (upper - lower <= 1e-12 * lower).all()
    assert all(Decimal(lo) <= Decimal(x["lo"]) and Decimal(x["hi"]) <= Decimal(hi)
               for row in zip(lower, upper, printed["optimum"]) for lo, hi, x in zip(*row))
    plan = doubles.sinkhorn(np.exp(-cost / 0.02), *np.full((2, 150), 1 / 150))
    assert np.allclose(lower, plan, rtol=1e-10, atol=0)
    assert float(result["transport_cost"]["lo"]) == pytest.approx((plan * cost).sum(), rel=1e-10)


def test_a_large_matrix_in_python_makes_its_rows_on_demand():
    import couplet

    x, y, cost = clouds(130)
    problem = bridge({"cost": {"x": x, "y": y}, "epsilon": 0.1})
    matrix = couplet.bridge(problem)["optimum"]
    lower, upper = np.asarray(matrix.bounds())
    assert isinstance(matrix, couplet.Matrix) and (len(matrix), len(matrix[-1])) == lower.shape == (130, 130)
    assert Decimal(lower[-1, 7]) <= matrix[-1][7].lo <= matrix[-1][7].hi <= Decimal(upper[-1, 7])
    plan = doubles.sinkhorn(np.exp(-cost / 0.1), *np.full((2, 130), 1 / 130), sweeps=500)
    assert np.allclose(couplet.to_numpy(matrix), plan, rtol=1e-12, atol=0)
    forbidding = bridge({"cost": [[0, np.inf], [1, 2]], "epsilon": 1}, mu=[1, 1], nu=[2, 1])
    assert couplet.to_numpy(forbidding)["cost"][0, 1] == np.inf


def test_arrays_name_a_matrix_by_its_place(couplet):
    problem = bridge({"family": "uniform", "alpha": 0.25, "interior_times": 1}, mu=[1, 2], nu=[3, 1])
    result = couplet.json("imf", problem, "--iterations=1", "--iterates", "--arrays=out")
    assert result["iterates"][0]["coupling"] == "out/iterates.0.coupling.npy"
    lower, upper = np.load(couplet.folder / "out/iterates.0.coupling.npy")
    assert Fraction(lower[1, 1]) < Fraction(1, 6) < Fraction(upper[1, 1]) < Fraction(1, 6) + 1e-16


def test_arrays_do_not_replace_an_input(couplet):
    np.save(couplet.folder / "optimum.npy", np.eye(2))
    before = (couplet.folder / "optimum.npy").read_bytes()
    problem = bridge({"cost": "optimum.npy", "epsilon": 1}, mu=[1, 2], nu=[3, 1])
    assert "an input" in couplet.error("bridge", problem, "--arrays=.")
    assert (couplet.folder / "optimum.npy").read_bytes() == before


@pytest.mark.parametrize("kernel, words", [
    ([[1, 0, 0], [1, 1, 1], [1, 1, 1]], 'row "a" (mass 1/2) can reach only column "x" (mass 1/3)'),
    ([[1, 1, 0], [1, 1, 1], [1, 1, 0]], 'column "z" (mass 1/3) can be reached only from row "b" (mass 1/4)'),
    ([[1, 1, 0], [1, 1, 0], [1, 1, 0]], 'column "z" (mass 1/3) can be reached from no row'),
])
def test_an_infeasible_problem_names_the_states_that_show_it(couplet, kernel, words):
    names = {"rows": list("abc"), "columns": list("xyz")}
    problem = bridge({"kernel": kernel}, mu=[2, 1, 1], nu=[1, 1, 1], states=names)
    message = couplet.error("bridge", problem)
    assert "no coupling" in message and words in message


@pytest.mark.parametrize("reference", [
    {"cost": [[1, 2, "1e32"], [4, 1, "1e32"], ["1e40", "1e32", 0]], "epsilon": 1},
    {"cost": [[1, 2, 3], [4, 1, 1], ["1e32", "1e32", 0]], "epsilon": 1},
    {"cost": [[1, 2, "1e300"], ["1e300", "1e300", "1e300"], [1, 3, "3e300"]], "epsilon": 1},
    {"cost": [[0, 10**15 + 1, 10**15 - 1], [10**15 - 2, 0, 10**15 + 3], [10**15 + 2, 10**15 - 1, 0]],
     "epsilon": 1},
    {"cost": [[1, 2, "inf"], [4, -1, 7], ["inf", 3, 2]], "epsilon": "1e-20"},
    {"cost": [[1, 2, "inf"], ["inf", 5, 7], ["inf", "inf", 2]], "epsilon": 1},
    {"cost": [[1, 2, "inf"], ["inf", 3, 4], [2, "inf", 4]], "epsilon": 1},
    {"cost": [[-1, 1, 0], [1, -1, 0], [0, 0, 0]], "epsilon": "1e9"},
    {"cost": {"x": [0, 1, 100], "y": [0.5, 2, 101]}, "epsilon": 0.01},
])
def test_hard_costs_are_certified(couplet, couplet_check, reference):
    problem = bridge(reference, mu=[1, 1, 1], nu=[1, 1, 1])
    plan = lower_ends(couplet.json("bridge", problem, "--certificate=c.json")["optimum"])
    assert np.allclose([plan.sum(axis=0), plan.sum(axis=1)], 1 / 3, rtol=1e-14)
    assert "regularized_cost" in couplet_check(json.loads((couplet.folder / "c.json").read_text()), problem).stdout


@pytest.mark.parametrize("gap, epsilon", [(10, 1e-2), (0, 1e-6)])
def test_clusters_need_no_long_numbers(couplet, couplet_check, gap, epsilon):
    problem = bridge({"cost": clouds(24, gap)[2].tolist(), "epsilon": epsilon}, mu=[1] * 24, nu=[1] * 24)
    couplet.json("bridge", problem, "--max-precision=200", "--certificate=c.json")
    couplet_check(json.loads((couplet.folder / "c.json").read_text()), problem)


@pytest.mark.parametrize("steps", [{"family": "gaussian", "alpha": 0.9},
                                   {"transition": [[2, 1, 0], [1, 2, 1], [0, 1, 2]]}])
def test_dimensions_are_the_kronecker_power(couplet, steps):
    step = np.array(steps["transition"]) if "transition" in steps else doubles.gaussian_step(3, 0.9, 1)
    step = np.linalg.matrix_power(step / step.sum(axis=1, keepdims=True), 2)
    mu, nu = np.random.default_rng(1).integers(1, 9, (2, 27))
    problem = bridge({**steps, "interior_times": 1, "dimensions": 3}, mu=mu.tolist(), nu=nu.tolist())
    plan = doubles.sinkhorn(np.kron(np.kron(step, step), step), mu / mu.sum(), nu / nu.sum())
    assert np.allclose(lower_ends(couplet.json("bridge", problem)["optimum"]), plan, rtol=1e-12, atol=0)
    problem["reference"]["dimensions"] = 2
    assert "2 dimensions" in couplet.error("bridge", problem)


@pytest.mark.parametrize("key, gap, flags", [
    ("cost", 0, ["--arrays", "out"]),
    ("cost", 0, ["--json"]),
    ("cost", 0, ["--digits=60", "--arrays", "out"]),
    ("cost", 0, ["--certificate", "certificate.json"]),
    ("cost", 10, ["--arrays", "out"]),
    ("cost", 10**10, ["--arrays", "out"]),
    ("kernel", 0, ["--arrays", "out"]),
    ("cost", 0, ["--report", "report.html"]),
])
def test_a_limit_below_the_peak_is_kept(couplet, key, gap, flags):
    at_rest = couplet.measured("bridge", bridge({"kernel": [[1, 2], [3, 4]]}, mu=[1, 1], nu=[1, 1]), *flags)[2]
    np.save(couplet.folder / "given.npy", clouds(300, gap)[2])
    problem = bridge({key: "given.npy", **({"epsilon": 0.05} if key == "cost" else {})}, mu=[1] * 300, nu=[1] * 300)
    status, _, peak = couplet.measured("bridge", problem, *flags)
    assert status == 0 and peak - at_rest > 2e6
    assert couplet.measured("bridge", problem, *flags, "--max-memory", peak - at_rest)[0] == 3, peak - at_rest
