"""couplet-check's PROBLEM means what it means to couplet, and must equal the certificate's problem exactly."""
import json
import resource
import subprocess
from fractions import Fraction

import pytest

BRIDGE = {
    "problem": "bridge",
    "mu": [0.5, 0.5],
    "nu": [0.25, 0.75],
    "reference": {"transition": [[0.75, 0.25], [0.25, 0.75]], "interior_times": 1},
}
ROWS = [[0.5, 0.5, 0], [0, 0.25, 0.75], [1, 0, 0]]
NAMES = ["dry", "wet", "snow"]


def sparse(*entries, states=2):
    return {"states": states, "entries": list(entries)}


def bridge(**reference):
    return {**BRIDGE, "reference": reference}


def chains(cost=None, **x):
    y = {"transition": ROWS[::-1], "labels": {"a": [0], "c": [0, 2]}}
    cost = cost or {"x": [0, 1, 2], "y": [0, 1, 2]}
    return {"problem": "distance", "discount": 0.9, "x": {"transition": ROWS, **x}, "y": y, "cost": cost}


# Each makes a problem of 0 and a different one of 1.
FORMS = {
    "a start by name": lambda k: chains(states=NAMES, start=NAMES[1 + k]),
    "numbers as names": lambda k: chains(states=[30, 20, 10], start=[10, 20][k]),
    "a numeral that is a name": lambda k: chains(states=["1", "2", "3"], start=["1", "2"][k]),
    "a start by number beside names": lambda k: chains(states=NAMES, start=1 + k),
    "an initial label": lambda k: chains(states=NAMES, labels={"init": [NAMES[1 + k]]}),
    "a cost from labels": lambda k: chains({"labels": ["a", ["b", "c"]]}, labels={"a": [1, 1], "b": [1, 2 * k]}),
    "classes": lambda k: chains({"x": [7, 3, 7], "y": [3, 3, [7, 8][k]], "discrete": True}),
    "a sparse cost": lambda k: chains(sparse([0, 1 + k, "1/3"], states=3)),
    "a state never seen": lambda k: chains(transition=[[k, 1 - k, 0], [1, 0, 0], [0, 0, 0]], empirical=True),
    "a sparse step": lambda k: bridge(transition=sparse([0, 1, 1], [1, 0, 0.5], [1, 1, 0.5]), interior_times=1 + k),
    "a sparse static cost": lambda k: bridge(cost=sparse([k, 1 - k, -2]), epsilon=1),
    "a count with a point": lambda k: bridge(family="uniform", alpha=0.5, interior_times=1.0, repeat=2.0 + k),
    "a sparse start": lambda k: {**BRIDGE, "initial_coupling": sparse([k, 0, 0.25], [k, 1, 0.25], [1 - k, 1, 0.5])},
    "a rounded start": lambda k: {
        **BRIDGE,
        "initial_coupling": [[0.1 + 0.2 - 0.1 + k * 1e-9, 0.3 - k * 1e-9], [0.05 - k * 1e-9, 0.45 + k * 1e-9]],
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_the_same_problem_is_accepted_and_another_is_rejected(form, couplet, couplet_check):
    problem = FORMS[form](0)
    couplet(problem["problem"], problem, "--certificate", "c.json")
    said = couplet_check("c.json", problem).stdout
    assert "is about the problem in problem.json" in said
    assert ("Adjusted in reading it" in said) == (form in ("a rounded start", "a sparse static cost"))
    assert "same-problem" in couplet_check.error("c.json", FORMS[form](1), status=1)


def test_tables_and_model_files_are_read(couplet, couplet_check):
    couplet.write("x.tra", "2 3\n0 0 0.5\n0 1 0.5\n1 1 1\n")
    couplet.write("y.csv", "0.25;0.75\n0;1\n")
    problem = {**chains({"x": [0, 1], "y": [0, 1]}), "x": {"transition": "x.tra"}, "y": {"transition": "y.csv"}}
    couplet("distance", problem, "--certificate", "c.json")
    couplet_check("c.json", problem)
    couplet.write("y.csv", "0.75;0.25\n0;1\n")
    assert "same-problem at y.transition[0][0]" in couplet_check.error("c.json", problem, status=1)


def test_a_bad_problem_gets_the_readers_message(couplet, couplet_check):
    couplet("distance", chains(), "--certificate", "c.json")
    bad = chains(states=NAMES, start="fog")
    assert couplet_check.error("c.json", bad).split(": ", 1)[1] == couplet.error("distance", bad).split(": ", 1)[1]


def test_a_name_is_not_taken_for_an_index(couplet, couplet_check):
    def problem(**x):
        return {
            **chains({"x": [1, 2, 3], "y": [0]}, transition=[[1, 0, 0], [0, 1, 0], [0, 0, 1]], **x),
            "y": {"transition": [[1]]},
        }

    named = problem(states=[1.0, 2.0, 3.0], start="1")
    for index, status in enumerate([0, 1]):
        result = couplet.json("distance", problem(start=index), "--exact", "--certificate", "c.json")
        assert result["distance"]["exact"] == str(index + 1)
        couplet_check("c.json", named, status=status)


def test_a_certificate_may_not_name_its_states(couplet, couplet_check):
    couplet("distance", chains(start=1), "--certificate", "c.json")
    certificate = json.loads((couplet.folder / "c.json").read_text())
    certificate["problem"]["x"]["states"] = [1, 2, 3]
    assert 'no key "states"' in couplet_check.error(certificate)


def test_a_rounded_start_leaves_no_allowance(couplet, couplet_check):
    rounded = {**BRIDGE, "initial_coupling": [[0.2000001, 0.3], [0.05, 0.45]]}
    couplet("imf", rounded, "--iterations", 1, "--certificate", "c.json")
    couplet_check("c.json", rounded)
    mended = json.loads((couplet.folder / "c.json").read_text())["problem"]["initial_coupling"]
    moved = [
        [str(Fraction(x) + Fraction((-1) ** (i + j), 10**30)) for j, x in enumerate(row)]
        for i, row in enumerate(mended)
    ]
    couplet("imf", {**BRIDGE, "initial_coupling": moved}, "--iterations", 1, "--certificate", "c.json")
    assert "same-problem at initial_coupling" in couplet_check.error("c.json", rounded, status=1)


def test_a_full_standard_output_is_no_verdict(couplet, couplet_check):
    couplet("distance", chains(), "--certificate", "c.json")
    with open("/dev/full", "w") as full:
        done = subprocess.run(couplet_check.command("c.json"), cwd=couplet.folder, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2 and b"standard output" in done.stderr


@pytest.mark.parametrize("hunger", ["numbers", "document"])
def test_a_memory_cap_is_a_limit(hunger, couplet, couplet_check):
    couplet("bridge", BRIDGE, "--certificate", "c.json")
    certificate = json.loads((couplet.folder / "c.json").read_text())
    certificate["problem"]["mu"] = ["1e-99999"] * 2000 if hunger == "numbers" else [[[]]] * 10**6
    done = subprocess.run(
        couplet_check.command(certificate),
        cwd=couplet.folder,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**25, 2**25)),
    )
    assert done.returncode == 3 and b"memory" in done.stderr
