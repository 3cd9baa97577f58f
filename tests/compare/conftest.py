"""Fixtures of the tests of `compare`."""
import numpy as np
import pytest
from graded import CHAINS, plain


@pytest.fixture
def grade(couplet):
    return lambda problem, output, *options, status: couplet.json(
        "compare", problem, plain(output), *options, status=status
    )


@pytest.fixture
def somcot_run(couplet):
    """The plain numbers of a run, whose samples are in samples.csv."""

    def midpoints(node):
        return [midpoints(item) for item in node] if isinstance(node, list) else float(node["lo"])

    run = couplet.json("somcot", CHAINS, "--iterations", 60, "--iterates", "--write-samples", "samples.csv")
    keys = ("estimate", "occupancy", "lambda_x", "lambda_y", "alpha_x", "alpha_y", "v")
    return {key: np.array(midpoints(run[key])) for key in keys}
