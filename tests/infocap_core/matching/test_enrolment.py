from contextlib import suppress

import numpy as np
import pytest

from benchmarks.inputs import drawings
from infocap_core import InfocapError, Trace, checked_enrolment, enrol, limits, strength
from infocap_core.synthesis import Writer
from tests.support import gestures
from tests.support.gestures import refusal, samples, traces

WRITER = Writer(1)


@pytest.mark.parametrize("count", [0, 2, 11])
def test_three_to_ten_samples_are_needed(count):
    assert refusal(enrol, samples(WRITER, count), check=False).code == "sample_count"


@pytest.mark.parametrize(("count", "index"), [(3, 0), (3, 2), (5, 0), (5, 3), (5, 4), (10, 6)])
@pytest.mark.parametrize(
    "odd",
    [Writer(2).draw(), gestures.backwards(WRITER.draw(20)), Writer(1, fingers=2).draw()],
    ids=["another gesture", "backwards", "another finger"],
)
def test_the_odd_sample_is_named_and_redrawing_it_is_enough(odd, count, index):
    drawn = samples(WRITER, count)
    redrawn, drawn[index] = drawn[index], traces([odd])[0]
    error = refusal(enrol, drawn)
    assert (error.code, error.details) == ("inconsistent_samples", {"sample_index": index})
    assert enrol(drawn, check=False).sensor == "touch"
    drawn[index] = redrawn
    assert enrol(drawn).profile.enrolled == count


@pytest.mark.parametrize("count", [3, 5])
@pytest.mark.parametrize("seed", range(4))
def test_a_sample_cut_short_is_named_and_not_those_that_look_long_beside_it(seed, count):
    writer = Writer(seed)
    stroke = writer.draw(20)["tracks"][0]
    stub = {axis: values[: len(values) // 4] for axis, values in stroke.items()}
    drawn = samples(writer, count - 1) + traces([{"sensor": "touch", "tracks": [stub]}])
    assert refusal(checked_enrolment, drawn, 0).details == {"sample_index": count - 1}


@pytest.mark.parametrize("writer", [WRITER, Writer(5, fingers=2), Writer(4, "leap")])
@pytest.mark.parametrize(("short", "share"), [([1, 3], 0.5), ([0, 2, 4], 0.5), ([2], 0.65)])
def test_samples_that_stop_early_are_named_in_turn_although_they_agree(writer, short, share):
    drawn = samples(writer)
    for index in short:
        drawn[index] = traces([gestures.stopped(writer.draw(index), share)])[0]
    named = []
    for _ in short:
        error = refusal(enrol, drawn)
        assert error.code == "inconsistent_samples"
        named.append(error.details["sample_index"])
        drawn[named[-1]] = samples(writer)[named[-1]]
    assert sorted(named) == short
    assert enrol(drawn).profile.enrolled == 5


def test_a_sample_that_is_only_smaller_and_quicker_is_not_cut_short():
    small = drawings.retimed(drawings.scaled(WRITER.draw(9), 0.7), lambda t: 0.8 * t)
    assert enrol(samples(WRITER, 4) + traces([small])).profile.enrolled == 5


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("short", "share", "least", "most"),
    [([], 1, 0.93, 1), ([1, 3], 0.5, 0, 0.03), ([2], 0.65, 0, 0.15)],
)
def test_real_sets_enrol_unless_a_sample_stops_early(short, share, least, most):
    admitted = []
    for corpus in ("svc2004_task2", "biotouch", "airsig"):
        for drawn in gestures.real_accounts(corpus):
            chosen = [
                Trace.from_dict(gestures.stopped(trace.to_dict(), share)) if n in short else trace
                for n, trace in enumerate(drawn[:5])
            ]
            admitted.append(False)
            with suppress(InfocapError):
                admitted[-1] = bool(enrol(chosen))
    assert least <= np.mean(admitted) <= most


def test_one_sample_sent_again_is_refused_even_when_moved():
    assert refusal(enrol, samples(WRITER, 1) * 5).code == "duplicate_samples"
    error = refusal(enrol, samples(WRITER, 3) + traces([drawings.scaled(WRITER.draw(1), 1.1)]))
    assert (error.code, error.details) == ("duplicate_samples", {"sample_index": 3})


def test_samples_from_two_sensors_are_refused():
    error = refusal(enrol, samples(WRITER, 3) + samples(Writer(1, "leap"), 1), check=False)
    assert (error.code, error.details) == ("sensor_mismatch", {"sample_index": 3})


def test_a_weak_gesture_is_refused_with_advice_unless_the_minimum_allows_it():
    drawn = samples(Writer(1, impulses=3, strokes=1))
    error = refusal(enrol, drawn)
    assert error.code == "weak_gesture"
    assert error.details["strength"]["suggestions"][0] in str(error)
    assert checked_enrolment(drawn, min_strength=0).strength.score < 2


def test_a_fair_gesture_gets_advice_when_the_minimum_asks_for_more():
    drawn = samples(Writer(1, impulses=12))
    assert checked_enrolment(drawn).strength.suggestions == ()
    error = refusal(checked_enrolment, drawn, min_strength=4)
    assert error.details["strength"]["findings"] == ("too_short",)
    assert "longer" in str(error)


@pytest.mark.parametrize("minimum", [-1, 5, "2", None])
def test_the_minimum_must_be_a_score(minimum):
    assert refusal(checked_enrolment, samples(WRITER), minimum).code == "invalid_option"


@pytest.mark.parametrize("call", [enrol, checked_enrolment, strength])
@pytest.mark.parametrize(
    ("given", "named"),
    [
        ([*samples(WRITER, 3), WRITER.draw(3)], "samples[3]: Expected a Trace, not dict"),
        (["a.json", "b.json", "c.json"], "read_trace"),
        (samples(WRITER, 1)[0], "not one Trace"),
        (WRITER.draw(), "not one dict"),
        (None, "list of traces"),
    ],
)
def test_what_is_not_a_list_of_traces_is_named(call, given, named):
    error = refusal(call, given)
    assert error.code == "invalid_trace"
    assert named in str(error)


def test_samples_may_come_from_a_generator():
    drawn = samples(WRITER)
    assert enrol(iter(drawn)).to_bytes() == enrol(drawn).to_bytes()
    assert strength(iter(drawn)) == strength(drawn)


def test_an_exact_line_is_weak_and_still_scores_finitely_with_the_gates_off():
    lines = traces(gestures.touch(np.linspace(0, 300 + n, 99) + 0j) for n in range(5))
    assert refusal(enrol, lines).code == "weak_gesture"
    match = enrol(lines, check=False).verify(lines[0])
    assert np.isfinite([match.score, match.throughput_bps]).all()


def test_the_largest_legal_traces_enrol_and_verify():
    writer = Writer(1, impulses=380, strokes=1)
    rate_hz = 0.9 * limits.MAX_POINTS / (writer.draw()["tracks"][0]["t"][-1] / 1000)
    *drawn, attempt = traces(writer.draw(repeat, rate_hz) for repeat in range(4))
    assert enrol(drawn, check=False).verify(attempt)


def test_steady_drawings_of_a_long_gesture_are_no_copies():
    writer = Writer(31, impulses=200)
    assert enrol([Trace.from_dict(writer.draw(repeat)) for repeat in range(3)]).sensor == "touch"
