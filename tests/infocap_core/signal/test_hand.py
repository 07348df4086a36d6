"""What a hand tracker does to a gesture must not change the decision."""

import numpy as np
import pytest

from benchmarks.inputs.drawings import changed, kept
from infocap_core import enrol
from infocap_core.synthesis import Writer
from tests.support.gestures import judge, refusal, traces

WRITER = Writer(4, "leap")
CLEAN = WRITER.draw(7)


def at(frames, change):
    def replace(columns):
        for axis in "xyz":
            columns[axis][frames] = change(columns[axis][frames])
        return columns

    return changed(CLEAN, replace)


def hovering(columns):
    t, drift = 10.0 * np.arange(1, 251), 2 * np.sin(np.arange(1, 251) / 20)
    drift += np.random.default_rng(0).normal(0, 0.5, 250)
    padded = {
        a: np.r_[columns[a][0] + drift[::-1], columns[a], columns[a][-1] + drift] for a in "xyz"
    }
    return padded | {"t": np.r_[-t[::-1], columns["t"], columns["t"][-1] + t]}


def leaving(columns):
    columns = hovering(columns)
    columns["z"][-15:] += np.linspace(0, 200, 15)
    return columns


def false_start(columns):
    start = {name: column[:90] for name, column in columns.items()}
    start["t"] = start["t"] - 4000
    return {name: np.r_[start[name], columns[name]] for name in columns}


FAULTS = {
    "zero tips": at([0, 40, 41, 200, -1], lambda values: 0 * values),
    "a spike": at([100], lambda values: values + 60),
    "a short jump away": at(slice(100, 105), lambda values: values + 200),
    "a jump on arriving": at(slice(3), lambda values: values + 200),
    "a short loss": kept(CLEAN, lambda c: (c["t"] < 1000) | (c["t"] > 1060)),
    "55 Hz": WRITER.draw(7, rate_hz=55),
    "hovering": changed(CLEAN, hovering),
    "hovering, then leaving": changed(CLEAN, leaving),
    "a false start": changed(CLEAN, false_start),
    "another point": CLEAN | {"tracks": [CLEAN["tracks"][0] | {"name": "thumb"}, *CLEAN["tracks"]]},
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_tracking_fault_scores_about_the_same(fault):
    match = judge(WRITER, FAULTS[fault])
    assert match.accepted
    assert match.score == pytest.approx(judge(WRITER, CLEAN).score, abs=2)


LOST = kept(CLEAN, lambda c: (c["t"] < 900) | (c["t"] > 2100))


def test_a_long_loss_is_a_named_refusal():
    error = refusal(judge, WRITER, LOST)
    assert error.code == "tracking_lost"
    assert "1.2 s" in str(error)


def test_enrolment_names_the_sample_with_the_loss_and_evaluation_leaves_it_out():
    drawn = traces([WRITER.draw(0), LOST, WRITER.draw(1), WRITER.draw(2)])
    assert refusal(enrol, drawn).details == {"sample_index": 1}
    assert enrol(drawn, check=False).profile.enrolled == 3


def test_the_rest_of_the_hand_counts_beside_the_fingertip():
    tip = CLEAN["tracks"][0]
    rest = changed(CLEAN, lambda c: {"x": c["x"][::-1], "y": c["y"][::-1]})["tracks"][1:]
    assert judge(WRITER, CLEAN | {"tracks": [tip, *rest]}).score < judge(WRITER, CLEAN).score - 3


def test_an_attempt_without_an_enrolled_point_names_it():
    error = refusal(judge, WRITER, CLEAN | {"tracks": CLEAN["tracks"][:2]})
    assert error.code == "missing_point"
    assert "'wrist'" in str(error)


def test_any_one_point_is_enough():
    *drawn, attempt = traces(d | {"tracks": d["tracks"][1:2]} for d in map(WRITER.draw, range(6)))
    assert enrol(drawn).verify(attempt)


def test_a_point_that_was_never_tracked_is_left_out_of_the_template():
    def with_lost_thumb(drawing):
        (thumb, *_) = changed(drawing, lambda c: dict.fromkeys("xyz", 0 * c["t"]))["tracks"]
        return drawing | {"tracks": [*drawing["tracks"], thumb | {"name": "thumb"}]}

    template = enrol(traces(with_lost_thumb(WRITER.draw(n)) for n in range(5)))
    assert template.profile.guide.names == ("index", "palm", "wrist")
    assert template.verify(*traces([CLEAN]))


def test_the_sample_that_shares_no_point_with_the_others_is_named():
    drawn = [d | {"tracks": d["tracks"][:1]} for d in map(WRITER.draw, range(4))]
    drawn[2] = CLEAN | {"tracks": CLEAN["tracks"][1:]}
    error = refusal(enrol, traces(drawn))
    assert (error.code, error.details) == ("missing_point", {"sample_index": 2})
