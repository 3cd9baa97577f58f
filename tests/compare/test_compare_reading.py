"""What `compare` reads: files, couplet's own results, and outputs that it refuses."""
import json
import re

import numpy as np
import pytest
from graded import BRIDGE, CHAINS, FIRST, OPTIMUM, PAIRS, plain


def test_an_array_file_is_the_optimum(couplet):
    np.save(couplet.folder / "plan.npy", OPTIMUM)
    np.savetxt(couplet.folder / "plan.csv", OPTIMUM, delimiter=",")
    for output in ("plan.npy", "plan.csv", {"optimum": "plan.npy"}):
        assert couplet.json("compare", BRIDGE, output)["entries"] == 9


@pytest.mark.parametrize(
    "shape, command",
    [
        ("bridge-empty-states", ["bridge"]),
        ("bridge-initial-coupling", ["imf", "--iterations", 3, "--iterates"]),
        ("bridge-dense", ["imf", "--iterations", 2, "--sharp-rate"]),
        ("bridge-tied", ["imf", "--exact"]),
        ("distance-start-laws", ["distance", "--all-pairs", "--coupling"]),
        ("distance-independent-starts", ["distance", "--coupling", "--exact"]),
        ("distance-large-cost", ["somcot", "--iterations", 500, "--iterates", "--seed", 3]),
        ("distance-sparse", ["somcot", "--iterations", 30, "--certify-iterates", "--batch", 2]),
        ("distance-dense", ["somcot", "--iterations", 30, "--steps", "decaying,eta=2,decay=0.01"]),
    ],
)
def test_couplet_passes_its_own_output(couplet, shape, command):
    problem = json.loads(couplet("generate", shape, "--states", 3).stdout)
    assert couplet.json("compare", problem, couplet.json(command[0], problem, *command[1:]))["failed"] == 0


def test_every_key_of_the_schema_is_known(couplet, root):
    kinds = json.loads((root / "docs/schemas/result.schema.json").read_text())["$defs"]
    for command, problem in (("imf", BRIDGE), ("bridge", BRIDGE), ("distance", CHAINS), ("somcot", CHAINS)):
        # Keys are checked in order, so the first to be refused is the last.
        output = {**dict.fromkeys(kinds[command]["properties"], 0), "last": 0}
        assert re.search("the key .last. is unknown", couplet.error("compare", problem, output))


def test_a_key_of_our_own_results_is_graded_or_listed(couplet, grade):
    run = couplet.json("somcot", CHAINS, "--iterations", 20)
    assert {"claims", "specimens", "checkpoints[].checks"} <= set(grade(CHAINS, run, status=0)["not_graded"])
    last = run["checkpoints"][-1]
    for node, key in [(run, "cost_scale"), (last, "gap"), (last["bracket"], "upper"), (last["residuals"], "flow")]:
        right, node[key] = node[key], 99
        assert grade(CHAINS, run, status=1)["worst"]["at"].startswith(key)
        node[key], node[key + "s"] = right, right
        assert key + "s" in couplet.error("compare", CHAINS, run)
        del node[key + "s"]


@pytest.mark.parametrize(
    "problem, output, words",
    [
        (BRIDGE, {}, "nothing to grade"),
        (BRIDGE, {"iterates": [{"k": 1}]}, "nothing to grade"),
        (BRIDGE, {"optimum": OPTIMUM, "last_copling": OPTIMUM}, "last_copling"),
        (CHAINS, {"format_version": 1, "command": "distance", "distance": 1, "total_costs": 9}, "total_costs"),
        (CHAINS, {"distance": {"lo": 0, "hi": 1, "exat": 5}}, "exat"),
        (BRIDGE, {"optimum": OPTIMUM[:2]}, "2 by 3"),
        (BRIDGE, {"iterates": [0.1, 0.01]}, "iterates[0]"),
        (BRIDGE, {"distance": 0.1}, "distance"),
        (CHAINS, {"coupling_kernel": {"entries": [[0, 0, 2, 0, 1]]}}, "no state"),
        (FIRST, {"distance": 1, "total_cost": 1}, "first-difference"),
        (CHAINS, {"distance": 1, "discount": 0.5}, "discount"),
        (CHAINS, {"v": PAIRS}, "--occupancy-samples"),
    ],
)
def test_an_output_that_cannot_be_graded_is_refused(couplet, problem, output, words):
    line = couplet.error("compare", problem, plain(output))
    assert words in line and "input2.json" in line
