"""The confidence interval of a logged chain, as a user meets it."""
import json
from fractions import Fraction

import pytest
from test_distance import bounds

COUNTS = {"x": [(300, 150, 50), (100, 300, 100), (0, 200, 300)], "y": [(200, 200, 100), (50, 250, 200), (0, 100, 400)]}


@pytest.fixture
def problem(couplet):
    for side, counts in COUNTS.items():
        lines = [f"{x},{to}\n" * count for x, row in enumerate(counts) for to, count in enumerate(row)]
        couplet.write(f"{side}.csv", "from,to\n" + "".join(lines))
    logs = {side: {"observed": f"{side}.csv"} for side in COUNTS}
    return {"problem": "distance", "discount": "0.8", **logs, "cost": {"x": [0, 0, 1], "y": [0, 0, 1]}}


def width(result):
    lo, hi = bounds(result["confidence_interval"])
    return hi - lo


@pytest.mark.parametrize("more", [{}, {"metric": "first-difference"}, {"start_coupling": "independent"}])
def test_it_leads_the_output_and_is_certified(couplet, couplet_check, validate, problem, more):
    problem["x"]["start"] = ["1/2", "1/2", 0]
    result = couplet.json("distance", {**problem, **more}, "--certificate", "certificate.json")
    validate(result)
    lo, hi = bounds(result["confidence_interval"])
    assert 0 < lo < Fraction(result["distance"]["lo"]) < hi < 1 and result["delta"]["exact"] == "1/20"
    assert "confidence interval" in couplet_check("certificate.json", "problem.json").stdout
    text = couplet("distance", "problem.json").stdout
    assert text.index(result["confidence_interval"]["hi"]) < text.index("distance d of the frequencies")


def test_the_certificate_is_tight_and_bound_to_the_counts(couplet, couplet_check, problem):
    couplet("distance", problem, "--certificate", "certificate.json")
    text = (couplet.folder / "certificate.json").read_text()
    for key, factor, condition in [("lo", "1.0001", "claim-lower"), ("hi", "0.9999", "claim-upper"),
                                   ("delta", "0.99", "radius-covers")]:
        certificate = json.loads(text)
        claim = certificate["claims"]["confidence_interval"]
        claim[key] = str(Fraction(claim[key]) * Fraction(factor))
        assert condition in couplet_check.error(certificate, status=1)
    certificate = json.loads(text)
    certificate["problem"]["x"]["visits"][0] *= 2
    assert "same-problem" in couplet_check.error(couplet.write("more.json", certificate), problem, status=1)


def test_it_narrows_with_delta_and_with_a_support(couplet, couplet_check, problem):
    usual = width(couplet.json("distance", problem))
    assert width(couplet.json("distance", problem, "--delta", "0.5")) < usual
    problem["x"]["support"] = problem["y"]["support"] = [[1, 1, 1], [1, 1, 1], [0, 1, 1]]
    assert width(couplet.json("distance", problem, "--certificate", "certificate.json")) < usual
    couplet_check("certificate.json", "problem.json")
    assert "--delta" in couplet.error("distance", problem, "--delta", 1)


def test_a_state_that_was_never_seen_and_a_lumped_model_are_certified(couplet, couplet_check, problem):
    problem["x"]["states"] = 4
    problem["y"] = {"transition": [["1/2", "1/4", "1/4"], ["3/4", 0, "1/4"], [0, "1/2", "1/2"]]}
    problem["cost"]["x"].append(0)
    result = couplet.json("distance", problem, "--certificate", "certificate.json")
    assert result["classes"] == {"x": 4, "y": 2} and width(result) < 0.2
    couplet_check("certificate.json", "problem.json")


@pytest.mark.parametrize("change, flags, reason", [
    ({}, ["--max-operations", "1e6"], "--max-operations"),
    ({"metric": "first-difference", "discount": 1}, [], "discount 1"),
    ({"discount": "0.99999999999999"}, [], "too near 1"),
    ({"x": {"transition": [[1, 0, 0]] * 3, "empirical": True}}, [], "counts behind x"),
])
def test_it_is_trivial_with_a_reason_and_the_run_succeeds(couplet, couplet_check, problem, change, flags, reason):
    result = couplet.json("distance", {**problem, **change}, "--certificate", "certificate.json", *flags)
    assert bounds(result["confidence_interval"]) == (0, 1) and reason in result["confidence_note"]
    couplet_check("certificate.json", "problem.json")


def test_threads_change_no_byte(couplet, problem):
    assert len({couplet("distance", problem, "--threads", threads, "--json").stdout for threads in (1, 3)}) == 1


def test_it_says_that_it_assumes_no_missed_state_where_no_cost_lists_them(couplet, couplet_check, problem):
    assert "confidence_note" not in couplet.json("distance", problem)
    problem["y"] = {"transition": [["1/2", "1/2"], ["1/4", "3/4"]]}
    problem["x"]["labels"], problem["y"]["labels"] = {"goal": [2]}, {"goal": [1]}
    problem["cost"] = {"labels": ["goal"]}
    note = couplet.json("distance", problem, "--certificate", "certificate.json")["confidence_note"]
    assert "assumes that x has only these 3 states" in note and "that y" not in note
    assert "assumes that x has only" in couplet("distance", problem).stdout
    assert "missed no state" in couplet_check("certificate.json").stdout
