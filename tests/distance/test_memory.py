"""A run that needs more memory than --max-memory allows is refused: each estimate is at least the measured peak."""
import pytest
from test_distance import LEAVING, far_goal, seeded

QUIET = ["--json", "--threads=1"]


def logged(states):
    problem = seeded(states, 4, "0.5")
    for side in "xy":
        entries = problem[side]["transition"]["entries"]
        problem[side].update(empirical=True, visits=[
            100 * sum(weight for x, _, weight in entries if x == state) for state in range(states)])
    return problem


@pytest.mark.parametrize("problem, flags", [
    (seeded(150, 3), []),
    (seeded(40, 40), []),
    (far_goal(150), []),
    (seeded(100, 3), ["--all-pairs"]),
    (seeded(60, 3), ["--coupling"]),
    (seeded(80, 4), ["--certificate", "certificate.json"]),
    (seeded(30, 3), ["--exact"]),
    (logged(50), ["--certificate", "certificate.json"]),
], ids=["sparse", "dense", "far-goal", "all-pairs", "coupling", "certificate", "exact", "confidence"])
def test_a_limit_below_the_peak_is_kept(couplet, problem, flags):
    at_rest = couplet.measured("distance", LEAVING, *QUIET)[2]
    status, output, peak = couplet.measured("distance", problem, *flags, *QUIET)
    assert status == 0 and peak - at_rest > 3e6
    status, limited, _ = couplet.measured("distance", problem, *flags, "--max-memory", peak - at_rest, *QUIET)
    assert status == 3 or "max-memory" in limited, peak - at_rest
