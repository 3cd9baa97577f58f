"""Files that NumPy itself writes, standard input, and the page and the schema on problems."""
import json
from fractions import Fraction

import numpy as np
import pytest

CHAINS = {"problem": "distance", "discount": 0.9, "x": {"states": 2}, "y": {"transition": [[1]]},
          "cost": {"x": [0, 1], "y": [0]}}


def costs_read(couplet, name, states):
    """Against one state, a chain that never moves is at the distance of its own cost."""
    problem = {**CHAINS, "x": {"transition": np.eye(states).tolist()}, "cost": {"x": name, "y": [0]}}
    return [Fraction(row[0]["exact"]) for row in couplet.json("distance", problem, "--exact", "--all-pairs")["pairs"]]


@pytest.mark.parametrize("dtype", ["<f8", ">f8", "<f4", "i1", "<i2", ">i4", "<i8", "u1", "<u8", "?"])
def test_an_npy_entry_is_what_its_json_dump_says(couplet, dtype):
    kind = np.dtype(dtype).kind
    if kind == "f":
        values = [0.1, -1 / 3, 1e23, np.finfo(dtype).max, np.finfo(dtype).smallest_subnormal, -0.0]
    else:
        values = [0, 1] if kind == "b" else [np.iinfo(dtype).min, np.iinfo(dtype).max, 3]
    array = np.array(values, dtype)
    np.save(couplet.folder / "r.npy", array)
    expected = [abs(Fraction(repr(x) if kind == "f" else int(x))) for x in array.tolist()]
    assert costs_read(couplet, "r.npy", len(values)) == expected


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_stacked_steps_in_either_order(couplet, order, version):
    steps = np.arange(1.0, 19).reshape(2, 3, 3)
    with open(couplet.folder / "steps.NPY", "wb") as file:
        np.lib.format.write_array(file, np.array(steps, order=order), version)
    problem = {"problem": "bridge", "normalize": True, "mu": [1, 2, 3], "nu": [3, 1, 1]}
    from_file = couplet.json("bridge", {**problem, "reference": {"transitions": "steps.NPY"}})
    assert from_file == couplet.json("bridge", {**problem, "reference": {"transitions": steps.tolist()}})


@pytest.mark.parametrize("array, cut, says", [
    (np.array([0, np.nan]), 0, 'r.npy: entry [1]: "nan" is not a finite number'),
    (np.zeros(2, complex), 0, "convert them to float64"),
    (np.zeros(2, "f2"), 0, "convert them to float64"),
    (np.array([0, None]), 0, "convert them to float64"),
    (np.zeros(0), 0, "no numbers"),
    (np.zeros(2), 1, "announces a vector of 2, but 15 bytes follow"),
    (np.zeros(2), 30, "cut short"),
    (np.zeros(2), 140, "does not start as a .npy file does"),
])
def test_bad_npy_files(couplet, array, cut, says):
    path = couplet.folder / "r.npy"
    np.save(path, array)
    path.write_bytes(path.read_bytes()[: -cut or None])
    assert says in couplet.error("distance", {**CHAINS, "cost": {"x": "r.npy", "y": [0]}})


@pytest.mark.parametrize("options", [{}, {"delimiter": ",", "header": "reward"}, {"newline": ";", "fmt": "%g"}])
def test_savetxt(couplet, options):
    np.savetxt(couplet.folder / "r.txt", [0, 0.125, 3], **options)
    assert costs_read(couplet, "r.txt", 3) == [0, Fraction(1, 8), 3]


def test_files_are_beside_the_problem_or_for_standard_input_in_the_working_directory(couplet):
    (couplet.folder / "models").mkdir()
    problem = {**CHAINS, "x": {"transition": [[1]]}, "cost": "c.csv"}
    couplet.write("c.csv", "2")
    couplet.write("models/c.csv", "3")
    couplet.write("models/p.json", problem)
    assert couplet.json("distance", "models/p.json", "--exact")["distance"]["exact"] == "3"
    assert couplet.json("distance", "-", "--exact", stdin=json.dumps(problem))["distance"]["exact"] == "2"
    assert "standard input: line 1, column 2" in couplet("distance", "-", stdin="{", status=2).stderr


def test_a_file_may_be_written_to_a_pipe(couplet):
    problem = {**CHAINS, "x": {"transition": [[0, 1], [0, 1]], "start": 1}}
    done = couplet("somcot", problem, "--iterations", 2, "--write-samples", "/dev/stdout")
    assert "x,x_next,y,y_next\n1,1,0,0\n1,1,0,0\n" in done.stdout


@pytest.mark.parametrize("kind, part", [("bridge", None), ("distance", None), ("chain", "x")])
def test_the_schema_and_the_reader_know_the_same_keys(couplet, problem_schema, kind, part):
    problem = {"problem": kind, "typo": 0} if part is None else {**CHAINS, part: {"typo": 0}}
    assert not problem_schema.is_valid(problem)
    known = couplet.error(problem["problem"], problem).split("use only ")[1].split(", ")
    assert set(known) == set(problem_schema.schema["$defs"][kind]["properties"])


def test_a_long_table_may_repeat_a_header_of_any_words(couplet):
    couplet.write("joined.csv", "u,v,w\na,a,0.5\na,b,0.5\nu,v,w\nb,a,0.25\nb,b,0.75\n")
    rest = {"problem": "distance", "discount": 0.5, "cost": [[0, 1], [1, 0]], "y": {"transition": [[0.5, 0.5]] * 2}}
    joined, plain = (couplet.json("distance", {**rest, "x": {"transition": x}}, "--exact")
                     for x in ("joined.csv", [[0.5, 0.5], [0.25, 0.75]]))
    assert joined["distance"] == plain["distance"]
    assert "x.transition: line 4 was skipped, as the header again" in joined["adjustments"]
