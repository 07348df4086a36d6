import itertools

import pytest

from infocap_core.capture import Frame, WebSocketSensor, record
from infocap_core.capture.finder import GestureFinder
from infocap_core.formats.hands import Sighting
from tests.infocap_core.capture.scenes import (
    DRAWING,
    OWNER,
    STRANGER,
    duration_ms,
    gliding,
    held_and_drawn,
    in_turn,
    index_path,
    nobody,
    recorded,
    refusal,
    template,
    with_other_hand,
)
from tests.support.leap_socket import (
    LeapSocket,
    frames_of,
    hovering,
    recorded_frames,
)

HERE, ASIDE = (0, 0, 0), (-350, 0, 0)
MIDDLE = len(held_and_drawn()) // 2
LEFT_HAND = {"hand_id": 9, "side": "left"}


def assert_is_the_drawing(trace, drawing=DRAWING):
    assert set(index_path(drawing)) <= set(index_path(trace.to_dict()))
    assert duration_ms(trace.to_dict()) < duration_ms(drawing) + 700
    assert template().verify(trace).accepted


@pytest.mark.parametrize("hover_s", [0, 0.5, 2, 70])
def test_hovering_before_and_after_is_left_out(hover_s):
    assert_is_the_drawing(recorded(frames_of(hovering(DRAWING, hover_s, min(hover_s, 2)))))


def test_a_strangers_recording_is_rejected():
    assert not template().verify(recorded(held_and_drawn(STRANGER.draw()))).accepted


@pytest.mark.parametrize("rate_hz", [55, 90, 120])
def test_any_frame_rate_will_do(rate_hz):
    drawing = OWNER.draw(100, rate_hz)
    assert_is_the_drawing(recorded(held_and_drawn(drawing)), drawing)


def test_an_empty_view_and_the_hands_arrival_are_not_the_gesture():
    arrival = in_turn(nobody(3), gliding(ASIDE, HERE, 0.8), gliding(HERE, HERE, 0.5))
    assert_is_the_drawing(recorded(in_turn(arrival, held_and_drawn(), nobody(1))))


def test_a_hand_that_passes_first_is_not_the_gesture():
    passing = gliding(ASIDE, (350, 0, 0), 1, **LEFT_HAND)
    assert_is_the_drawing(recorded(in_turn(passing, nobody(0.5), held_and_drawn())))


@pytest.mark.parametrize("end_mm", [(-350, 150, 0), (350, 150, 0)], ids=["resting", "passing"])
def test_a_second_hand_during_the_gesture_is_left_out(end_mm):
    other = gliding((-350, 150, 0), end_mm, 1, **LEFT_HAND)
    trace = recorded(with_other_hand(held_and_drawn(), other, first=MIDDLE - 60))
    assert_is_the_drawing(trace)
    assert set(index_path(trace.to_dict())) <= set(index_path(hovering(DRAWING)))


def test_a_pause_does_not_end_the_gesture():
    frames = held_and_drawn()
    pause = [frames[MIDDLE] | {"timestamp": frame["timestamp"]} for frame in nobody(0.7)]
    trace = recorded(in_turn(frames[:MIDDLE], pause, frames[MIDDLE:]))
    assert set(index_path(DRAWING)) <= set(index_path(trace.to_dict()))


def test_only_the_first_of_two_gestures_is_recorded():
    assert_is_the_drawing(recorded(in_turn(held_and_drawn(), held_and_drawn(STRANGER.draw()))))


@pytest.mark.parametrize("new_id", [7, 8])
def test_a_brief_loss_is_bridged_even_under_a_new_id(new_id):
    before, after = held_and_drawn()[:MIDDLE], held_and_drawn(hand_id=new_id)[MIDDLE + 6 :]
    trace = recorded(in_turn(before, nobody(0.05), after))
    assert len(set(index_path(DRAWING)) - set(index_path(trace.to_dict()))) == 6
    assert template().verify(trace).accepted


@pytest.mark.parametrize("new_id", [7, 8])
@pytest.mark.parametrize("other_hand_s", [0.01, 9], ids=["alone", "beside a resting hand"])
def test_a_long_loss_is_refused_by_name(new_id, other_hand_s):
    before, after = held_and_drawn()[:MIDDLE], held_and_drawn(hand_id=new_id)[MIDDLE:]
    resting = gliding(ASIDE, ASIDE, other_hand_s, **LEFT_HAND)
    frames = with_other_hand(in_turn(before, nobody(1.8), after), resting)
    assert refusal(recorded, frames).code == "tracking_lost"


@pytest.mark.parametrize("wrong_tip", [[0, 0, 0], [400, 500, -200]], ids=["untracked", "jump"])
def test_glitches_neither_start_a_gesture_nor_spoil_one(wrong_tip):
    frames = frames_of(hovering(DRAWING, before_s=4))
    for frame in frames[20::40]:
        frame["pointables"][0]["btipPosition"] = wrong_tip
    trace = recorded(frames)
    assert duration_ms(trace.to_dict()) < duration_ms(DRAWING) + 700
    assert template().verify(trace).accepted


def test_each_recording_is_of_a_new_gesture():
    other = OWNER.draw(101)
    with LeapSocket(held_and_drawn(), held_and_drawn(other), speed=200) as service:
        sensor = WebSocketSensor(service.url)
        assert_is_the_drawing(record(sensor))
        assert_is_the_drawing(record(sensor), other)


@pytest.mark.parametrize(
    ("frames", "code"), [(nobody(1), "no_hand"), (gliding(ASIDE, HERE, 1), "no_gesture")]
)
def test_waiting_ends_with_what_was_missing(frames, code):
    assert refusal(recorded, frames, wait_s=0.5).code == code


def test_a_gesture_that_has_begun_may_outlast_the_wait():
    with LeapSocket(frames_of(hovering(DRAWING, before_s=0)), speed=2) as service:
        assert_is_the_drawing(record(WebSocketSensor(service.url), wait_s=1))


def test_a_movement_that_never_ends_is_refused():
    wave = [gliding(ASIDE, HERE, 1), gliding(HERE, ASIDE, 1)]
    error = refusal(recorded, in_turn(*wave * 32))
    assert (error.code, "60 s" in str(error)) == ("trace_too_large", True)


def test_a_frozen_clock_cannot_fill_the_memory():
    finder, frame = GestureFinder(), Frame(0, [Sighting(1, None, (0, 200, 0))])
    error = refusal(list, map(finder.add, itertools.repeat(frame, 60_000)))
    assert error.code == "trace_too_large"


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("name", "shortest_ms", "longest_ms"),
    [("ws_v6_long.json", 2500, 3000), ("ws_v1_sample.ldj", 2000, 2700)],
)
def test_a_real_gesture_is_cut_from_its_stream(name, shortest_ms, longest_ms):
    trace = recorded(recorded_frames(name)).to_dict()
    assert shortest_ms < duration_ms(trace) < longest_ms
    assert [track["name"] for track in trace["tracks"]][:2] == ["index", "palm"]


@pytest.mark.public_data
def test_real_hands_that_stray_into_view_are_no_gesture():
    frames = recorded_frames("ws_v6_long.json")
    strays = [f for f in frames if f["timestamp"] > frames[0]["timestamp"] + 4e6]
    assert_is_the_drawing(recorded(in_turn(strays, nobody(1), held_and_drawn())))
