"""The Python package, as the build lays it out."""
import array
import ast
import inspect
import json
import os
import pickle
import random
import re
import signal
import struct
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

import numpy as np
import ot
import pytest
import scipy.sparse

import couplet as package
from couplet import Enclosure

MATRIX = [[0.75, 0.25], [0.125, 0.875]]


def chains(transition=MATRIX, **changes):
    x, y = {"transition": transition}, {"transition": [[0.5, 0.5], [0, 1]]}
    return {"problem": "distance", "discount": 0.9, "x": x, "y": y, "cost": {"x": [0, 1], "y": [0, 1]}, **changes}


def as_json(result):
    return json.loads(json.dumps(result, default=Enclosure.to_json))


@pytest.mark.parametrize(
    "command, name, options, words",
    [
        ("imf", "two-state-bridge", {"iterations": 3, "iterates": True}, "--iterations 3 --iterates"),
        ("bridge", "two-state-bridge", {"digits": 40, "threads": None}, "--digits 40"),
        ("distance", "two-chains", {"all_pairs": True, "exact": False}, "--all-pairs"),
        ("somcot", "two-chains", {"iterations": 1e2, "checkpoints": range(1, 3)}, "--iterations 100 --checkpoints 1,2"),
    ],
)
def test_a_function_gives_what_its_command_prints(command, name, options, words, couplet, example):
    function, path = getattr(package, command), example(name)
    result = function(path, **options)
    assert as_json(result) == couplet.json(command, path, *words.split())
    assert f"{result}\n" == couplet(command, path, *words.split()).stdout
    assert function(json.loads(path.read_text()), **options) == result


class Listable:
    def tolist(self):
        return MATRIX


@pytest.mark.parametrize(
    "matrix",
    [
        tuple(map(tuple, MATRIX)),
        [[Fraction(3, 4), Decimal("0.25")], ["1/8", np.float32(0.875)]],
        np.array(MATRIX),
        np.array(MATRIX, dtype=np.float32, order="F"),
        np.array(MATRIX, dtype=np.float16),
        np.array(MATRIX, dtype=np.longdouble),
        np.array(MATRIX, dtype=">f8"),
        np.array(MATRIX, dtype=object),
        np.array(MATRIX)[::-1, ::-1].copy()[::-1, ::-1],
        np.array([[6, 0, 2], [1, 0, 7]])[:, ::2],
        np.array([[6, 2], [1, 7]], dtype=np.uint8),
        [array.array("d", MATRIX[0]), np.array(MATRIX[1])],
        [[3 * 10**5000, 10**5000], [np.int32(1), np.uint64(7)]],
        Listable(),
        scipy.sparse.coo_matrix(([4, 2, 2, 1, 7], ([0, 0, 0, 1, 1], [0, 0, 1, 0, 1]))),
        scipy.sparse.dok_matrix(np.array(MATRIX)),
        [[Decimal("3E-9"), Decimal("1E-9")], [Decimal("1E+9"), Decimal("7E+9")]],
    ],
    ids=lambda matrix: type(matrix).__name__,
)
def test_every_form_of_a_matrix_means_the_same(matrix):
    expected = package.distance(chains(), exact=True)["distance"].exact
    assert package.distance(chains(matrix, normalize=True), exact=True)["distance"].exact == expected


def test_a_float_is_its_shortest_decimal():
    rng = random.Random(1)
    doubles = [struct.unpack("d", struct.pack("Q", rng.getrandbits(62) * 2))[0] for _ in range(200)]
    for cost in [0.1, 1e23, 2.0**70, 123456789012345680.0, 5e-324, 100000.0, np.float32(0.1), *doubles]:
        problem = chains([[1]], y={"transition": [[1]]}, cost=np.array([[cost]]))
        assert package.distance(problem, exact=True)["distance"].exact == Fraction(repr(float(cost)))


def circular():
    nested = []
    nested.append(nested)
    return nested


@pytest.mark.parametrize(
    "problem, options, says",
    [
        (chains([[0.5, 0.4], [0, 1]]), {}, "row 0"),
        (chains([[float("nan"), 1], [0, 1]]), {}, "nan"),
        (chains(np.array([[np.inf, 1], [0, 1]])), {}, "inf"),
        (chains(np.ma.array(MATRIX, mask=[[0, 1], [0, 0]])), {}, "transition"),
        (chains(np.zeros((0, 0))), {}, "transition"),
        (chains(np.array(MATRIX) * 1j), {}, r"\['x'\]\['transition'\]: a complex"),
        (chains({1: 2}), {}, "key 1"),
        (chains(circular()), {}, "contain itself"),
        (chains(discount=object()), {}, "object"),
        (chains(discount="\ud800"), {}, "surrogate"),
        ("missing.json", {}, "missing.json"),
        (None, {}, "problem"),
        (chains(), {"digits": 0}, "digits"),
        (chains(), {"exact": "no"}, "True or False"),
    ],
)
def test_bad_input_raises_value_error(problem, options, says):
    with pytest.raises(ValueError, match=f"(?i){says}"):
        package.distance(problem, **options)


def test_an_unknown_option_is_not_ignored():
    with pytest.raises(TypeError, match="digit"):
        package.distance(chains(), digit=5)


def test_a_limit_raises_limit_error():
    with pytest.raises(package.LimitError, match="with max_pairs"):
        package.distance(chains(), max_pairs=1)


def test_a_refuted_claim_is_a_result(example):
    result = package.imf(example("two-state-bridge"), constant={"imf.doeblin.factor": Fraction(100)})
    assert result.status == 1 and "imf.doeblin" in result.message
    assert result["claims"]["imf.doeblin"]["verdict"] == "refuted"


def test_files_are_written_as_the_command_writes_them(couplet_check, tmp_path):
    package.distance(chains(), certificate=tmp_path / "c.json", report=tmp_path / "r.html")
    couplet_check("c.json")
    assert "<svg" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_a_result_can_be_given_back():
    problem = package.generate("distance-dense", seed=3)
    result = package.distance(problem, all_pairs=True)
    package.assert_close(problem, result, rtol=1e-18, atol=0)
    with pytest.raises(AssertionError, match="distance"):
        package.assert_close(problem, {"distance": result["total_cost"]})


def test_a_capped_interpreter_gets_a_limit_error(build):
    if "-fsanitize" in (build / "build.ninja").read_text():
        pytest.skip("a sanitizer cannot run under a cap on memory")
    script = """
import resource, couplet
couplet.generate("wheels")
resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))
law, kernel = [0.01] * 100, [["1e99999"] * 100] * 100
couplet.bridge({"problem": "bridge", "mu": law, "nu": law, "reference": {"kernel": kernel}})
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=build / "app" / "python", capture_output=True, text=True)
    assert done.returncode == 1 and re.search(r"LimitError: .* max_memory$", done.stderr), done.stderr


def test_logs_and_samples_may_be_arrays(tmp_path):
    log = np.array([[0, 0]] * 3 + [[0, 1], [1, 0]] + [[1, 1]] * 7)
    expected = package.distance(chains(), exact=True)["distance"].exact
    names = ['a "b", c', "#2"]
    for x in [{"observed": log}, {"observed": log.astype(float)}, {"observed": np.array(names)[log], "states": names}]:
        result = package.distance(chains(x=x), exact=True)
        assert result["distance"].exact == expected and result["model"] == "empirical"
    run = package.somcot(chains(), iterations=30, certify_iterates=True, write_samples=tmp_path / "s.csv")
    samples = np.loadtxt(tmp_path / "s.csv", delimiter=",", skiprows=1, dtype=int)
    assert package.somcot(chains(), occupancy_samples=samples, certify_iterates=True)["estimate"] == run["estimate"]
    package.assert_close(chains(), {"estimate": run["estimate"]}, occupancy_samples=samples)


@pytest.mark.parametrize(
    "samples, says",
    [([], "rows .x, x_next, y, y_next"), ([0, 1, 0, 1], r"\[0\]: found the number 0"), ([[0, 1, 0]], "array of 3"),
     ([[0, 1, 0, None]], 'row 0, column "y_next"'), ([[" "] * 4], "the state is missing"),
     ([[0, 1, 0, 1], [0, 2, 0, 1]], 'row 1, column "x_next"')],
)
def test_bad_rows_of_samples_are_named(samples, says):
    with pytest.raises(ValueError, match=f"occupancy_samples.*{says}"):
        package.somcot(chains(), occupancy_samples=samples)


def test_results_can_be_pickled():
    result = package.distance(chains())
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result and str(copy) == str(result)


def test_an_enclosure_decides_membership_exactly():
    third = Enclosure("0.3333", "0.3334", "1/3")
    assert (third.lo, third.hi, third.exact) == (Decimal("0.3333"), Decimal("0.3334"), Fraction(1, 3))
    assert all(x in third for x in [1 / 3, "1/3", Fraction(1, 3), 0.3333, Decimal("0.3334"), np.float32(1 / 3), third])
    assert not any(x in third for x in [0, "0.33340000000000000000000000000000001", float("nan"), Enclosure("0", "1")])
    assert float(third) == 1 / 3
    tiny = Enclosure("1.5e-27600", "1.6e-27600")
    assert float(tiny) == 0 and 0 not in tiny and "1.55e-27600" in tiny and tiny.exact is None


@pytest.mark.parametrize(
    "ends, digits, shown",
    [
        (("0.123449", "0.123451"), 4, "0.123[4,5]"),
        (("1.2999e-27600", "1.29991e-27600"), 3, "1.[29,30]e-27600"),
        (("-2.5001", "-2.4999"), 3, "-2.[51,49]"),
        (("0.99999", "1.00001"), 3, "[0.999, 1.01]"),
        (("99991", "99992"), 4, "[9.999e4, 1e5]"),
        (("1234.5", "1234.6"), 4, "[1234, 1235]"),
        (("-1e-30", "2e-30"), 4, "[-1e-30, 2e-30]"),
        (("0", "inf"), 4, "[0, inf]"),
        (("0.25", "0.25", "1/4"), 4, "0.25"),
        (("1200", "1200", "1200"), 6, "1200"),
        (("0.333333", "0.333334", "1/3"), 4, "1/3"),
    ],
)
def test_an_enclosure_prints_its_common_digits_once(ends, digits, shown):
    assert f"{Enclosure(*ends):.{digits}}" == shown


def test_shortening_rounds_each_end_outward_and_no_further():
    rng = random.Random(2)
    for _ in range(5000):
        start = "".join(rng.choices("0199", k=rng.randrange(8)))
        exponent = rng.choice([-3000, 40, *range(-14, 4)])
        lo, hi = sorted(Decimal(f"{rng.choice('+++-')}{start}{rng.randrange(1000)}e{exponent}") + 0 for _ in range(2))
        digits = rng.randrange(1, 12)
        shown = format(Enclosure(f"{lo:e}", f"{hi:e}"), f".{digits}")
        common, _, rest = shown.partition("[")
        tails, _, suffix = rest.partition("]")
        ends = [Decimal(common + tail + suffix) for tail in (tails or ",").split(",")]
        assert ends == [Context(digits, ROUND_FLOOR).plus(lo), Context(digits, ROUND_CEILING).plus(hi)], shown


def test_ctrl_c_stops_a_call_during_which_other_threads_run():
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))  # it needs the interpreter's lock
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            package.somcot(chains(), iterations=10**9, no_claims=True)
        assert package.distance(chains()).status == 0
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)


def test_calls_from_several_threads_do_not_disturb_each_other():
    def run(seed):
        return package.somcot(chains(), iterations=300, seed=seed, digits=10 + seed)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, range(12))) == list(map(run, range(12)))


def sinkhorn(cost, epsilon):
    half = np.array([0.5, 0.5])
    problem = {"problem": "bridge", "mu": half, "nu": half, "reference": {"cost": cost, "epsilon": epsilon}}
    return problem, {"optimum": ot.sinkhorn(half, half, cost, epsilon)}


def test_pots_sinkhorn_passes_on_its_documented_example():
    package.assert_close(*sinkhorn(np.array([[0.0, 1.0], [1.0, 0.0]]), 1))


@pytest.mark.filterwarnings("ignore")
def test_pots_sinkhorn_fails_where_its_kernel_underflows():
    with pytest.raises(AssertionError, match="optimum"):
        package.assert_close(*sinkhorn(np.array([[800.0, 801.0], [801.0, 800.0]]), 1))


def test_the_stubs_list_each_functions_parameters(root):
    stubs = ast.parse((root / "app/python/couplet/__init__.pyi").read_text(encoding="utf-8"))
    declared = {node.name: node.args for node in stubs.body if isinstance(node, ast.FunctionDef)}
    imported = {alias.name for node in stubs.body if isinstance(node, ast.ImportFrom) for alias in node.names}
    assert set(declared) == {name for name in package.__all__ if inspect.isfunction(getattr(package, name))} - imported
    for name, arguments in declared.items():
        actual = [key for key in inspect.signature(getattr(package, name)).parameters if not key.startswith("max_")]
        assert [argument.arg for argument in arguments.args + arguments.kwonlyargs] == actual


def test_the_package_and_a_use_of_it_pass_mypy(root, tmp_path):
    (tmp_path / "use.py").write_text(
        "import couplet\n"
        "x: couplet.Enclosure = couplet.distance({}, exact=True, max_pairs=1e7)['distance']\n"
        "couplet.imf('problem.json', iterations='many')\n"
    )
    words = [sys.executable, "-m", "mypy", "--strict", "use.py", root / "app/python/couplet"]
    errors = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True).stdout.splitlines()
    assert len(errors) == 2 and errors[0].startswith('use.py:3: error: Argument "iterations"'), errors
