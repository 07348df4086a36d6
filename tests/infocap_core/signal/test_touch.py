"""What real touchscreens do to a gesture must not change the decision."""

import numpy as np
import pytest

from benchmarks.inputs.drawings import changed, kept, paused, retimed
from benchmarks.measuring import DATA
from infocap_core import Trace, enrol, read_trace
from infocap_core.signal.movement import touch_movement
from infocap_core.synthesis import Writer
from tests.support.gestures import judge, refusal, template_of, traces

ONE, TWO = Writer(1), Writer(5, fingers=2)
CLEAN = ONE.draw(7)


def chance(times, share):
    return np.random.default_rng(0).random(len(times)) < share


def with_tracks(drawing, *tracks):
    return drawing | {"tracks": [*drawing["tracks"], *tracks]}


FAULTS = {
    "repeated times": retimed(
        CLEAN, lambda t: np.maximum.accumulate(np.where(chance(t, 0.41), t[0], t))
    ),
    "steps back": retimed(CLEAN, lambda t: t - 25 * chance(t, 0.05)),
    "a stray stamp": retimed(CLEAN, lambda t: np.r_[t[:-1], -18]),
    "rounded to a frame": retimed(CLEAN, lambda t: np.round(t / 16.7) * 16.7),
    "60 Hz": ONE.draw(7, rate_hz=60),
    "240 Hz": ONE.draw(7, rate_hz=240),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_clock_or_another_rate_scores_about_the_same(fault):
    match = judge(ONE, FAULTS[fault])
    assert match.accepted
    assert match.score == pytest.approx(judge(ONE, CLEAN).score, abs=1.5)


PALM = {"t": [-200, 900, 1700, 3300], "x": [700, 702, 701, 703], "y": [900, 901, 899, 900]}
TAP = {"t": [3500, 3540], "x": [700, 700], "y": [50, 51]}
IRRELEVANT = {
    "epoch times": retimed(CLEAN, lambda t: t + 1_798_000_000_000),
    "tracks in another order": CLEAN | {"tracks": CLEAN["tracks"][::-1]},
    "every event twice": changed(CLEAN, lambda c: {name: c[name].repeat(2) for name in c}),
    "a resting palm": with_tracks(CLEAN, PALM),
    "a palm that lands with the finger": with_tracks(CLEAN, {"t": [0], "x": [700], "y": [900]}),
    "a palm that leaves as the finger lands": with_tracks(CLEAN, PALM | {"t": [-600, -9, 20, 50]}),
    "a palm whose clock stands still": with_tracks(
        CLEAN, {"t": [500] * 30, "x": [700] * 30, "y": [900] * 30}
    ),
    "a palm that lands and lifts first": with_tracks(CLEAN, PALM | {"t": [-600, -500, -400, -200]}),
    "a sliding palm": with_tracks(CLEAN, PALM | {"x": [700, 760, 800, 890]}),
    "a jittery palm": with_tracks(
        CLEAN, {"t": np.arange(0, 3000, 8), "x": 700 + np.arange(375) % 3, "y": [900] * 375}
    ),
    "a tap afterwards": with_tracks(CLEAN, TAP),
    "a tap on the writing afterwards": with_tracks(
        CLEAN, TAP | {axis: CLEAN["tracks"][0][axis][50:52] for axis in "xy"}
    ),
    "a palm and a tap": with_tracks(CLEAN, TAP, PALM | {"t": [-600, -500, -400, -200]}),
    "a brief graze": with_tracks(CLEAN, {"t": [500], "x": [700], "y": [900]}),
    **{
        f"pressure {level}": changed(CLEAN, lambda c, p=level: {"pressure": c["t"] * 0 + p})
        for level in (0, 0.5, 3)
    },
}


@pytest.mark.parametrize("change", IRRELEVANT)
def test_what_is_no_part_of_the_gesture_is_ignored(change):
    assert judge(ONE, IRRELEVANT[change]).score == pytest.approx(judge(ONE, CLEAN).score, abs=0.05)


def test_pressure_at_enrolment_alone_changes_nothing():
    pressed = [changed(ONE.draw(n), lambda c: {"pressure": c["x"] / 500}) for n in range(5)]
    assert enrol(traces(pressed)).to_bytes() == template_of(ONE).to_bytes()


@pytest.mark.parametrize(
    ("retime", "code", "named"),
    [
        (lambda t: t // 100 * 100, "coarse_clock", "100 ms"),
        (lambda t: t * 0, "coarse_clock", "never advances"),
        (lambda t: t / 1000, "broken_clock", "seconds"),
        (lambda t: t[::-1], "broken_clock", "goes back"),
    ],
)
def test_a_useless_clock_is_named(retime, code, named):
    error = refusal(judge, ONE, retimed(CLEAN, retime))
    assert error.code == code
    assert named in str(error)


def test_silence_is_a_pause_and_not_a_slow_glide():
    t = np.r_[0:500:10, 1500:2000:10]
    x = np.arange(100) * 4.0
    movement = touch_movement(
        Trace.from_dict({"sensor": "touch", "tracks": [{"t": t, "x": x, "y": x * 0}]})
    )
    steps = np.diff(movement.positions[:, 0, 0])
    assert steps[53:70] == pytest.approx(np.zeros(17), abs=0.01)
    assert steps[80:-5] == pytest.approx(np.full(len(steps) - 85, 4), abs=0.1)


@pytest.mark.parametrize("reported", [False, True], ids=["silent", "with events"])
@pytest.mark.parametrize(
    ("track", "point"), [(0, 0), (0, -1), (1, -1)], ids=["first", "within", "last"]
)
def test_a_finger_may_rest_for_seconds(track, point, reported):
    tracks = [dict(each) for each in CLEAN["tracks"]]
    repeats = np.ones(len(tracks[track]["t"]), int)
    repeats[point] = 200 if reported else 2
    rest_ms = tracks[track]["t"][point]
    tracks[track] = {name: np.repeat(column, repeats) for name, column in tracks[track].items()}
    for each in tracks:
        t = np.array(each["t"])
        delay_ms = np.where(t > rest_ms, 2000.0, 0)
        delay_ms[t == rest_ms] = np.linspace(0, 2000, (t == rest_ms).sum())
        each["t"] = t + delay_ms
    assert judge(ONE, CLEAN | {"tracks": tracks}).accepted


def dotted(drawing, back=-5):
    end = drawing["tracks"][-1]
    dot = {"t": [end["t"][-1] + 90], "x": [end["x"][-1] - back], "y": [end["y"][-1] - 20]}
    return with_tracks(drawing, dot)


def test_a_dot_may_come_or_go():
    assert judge(ONE, dotted(CLEAN)).accepted


def test_an_enrolled_dot_counts_also_beside_a_palm_and_a_tap():
    template = enrol(traces(dotted(ONE.draw(n), back=120) for n in range(5)))
    whole = dotted(CLEAN, back=120)
    sliding = PALM | {"t": [-200, 900, 1700, 4000], "x": [700, 760, 800, 890]}
    with_dot, without, cluttered = (
        template.verify(attempt).score
        for attempt in traces(
            [whole, CLEAN, with_tracks(whole, sliding, TAP | {"t": [4500, 4540]})]
        )
    )
    assert with_dot > without + 1
    assert cluttered == pytest.approx(with_dot)


def test_a_palm_or_a_tap_in_some_samples_is_not_enrolled():
    drawn = [ONE.draw(n) for n in range(5)]
    drawn[0] = with_tracks(drawn[0], PALM | {"x": [700, 760, 800, 890]})
    drawn[1], drawn[3] = with_tracks(drawn[1], TAP), with_tracks(drawn[3], TAP)
    assert enrol(traces(drawn)).to_bytes() == template_of(ONE).to_bytes()


def test_a_pause_between_every_stroke_is_still_the_gesture():
    writer = Writer(1, strokes=4)
    assert judge(writer, paused(writer.draw(7), 1800)).accepted


@pytest.mark.public_data
@pytest.mark.parametrize("name", ["palm-lands-first", "palm-slides"])
def test_the_reported_palms_are_ignored(name):
    folder = DATA / "faults" / "palm"
    template = enrol(map(read_trace, sorted(folder.glob("sample-*"))))
    assert template.verify(read_trace(folder / f"{name}.json")).accepted


@pytest.mark.parametrize(
    "track", [{"t": [0], "x": [1], "y": [1]}, {"t": [0, 9, 99], "x": [1] * 3, "y": [1] * 3}]
)
def test_no_movement_is_a_named_refusal(track):
    assert refusal(judge, ONE, {"sensor": "touch", "tracks": [track]}).code == "no_movement"


def test_a_stroke_that_lands_just_before_the_last_lifts_is_the_same_finger():
    first, second = CLEAN["tracks"]
    early = second | {"t": np.array(second["t"]) - second["t"][0] + first["t"][-1] - 30}
    assert touch_movement(Trace.from_dict(CLEAN | {"tracks": [first, early]})).fingers == 1


@pytest.mark.parametrize("late", [[], [0], [1], [0, 3], [1, 2]])
@pytest.mark.parametrize("order", [1, -1])
def test_fingers_may_land_and_be_listed_in_any_order(late, order):
    tracks = TWO.draw(7)["tracks"]
    for index in late:
        tracks[index] = {name: column[2:] for name, column in tracks[index].items()}
    match = judge(TWO, {"sensor": "touch", "tracks": tracks[::order]})
    assert match.accepted
    assert match.score == pytest.approx(judge(TWO, TWO.draw(7)).score, abs=1)


def test_fingers_that_start_side_by_side_are_paired_by_how_they_move():
    writer, rng = Writer(6, fingers=3, strokes=1), np.random.default_rng(0)

    def from_one_spot(repeat):
        return changed(
            writer.draw(repeat), lambda c: {a: c[a] - c[a][0] + rng.normal(0, 2) for a in "xy"}
        )

    template = enrol(traces(map(from_one_spot, range(5))))
    assert all(map(template.verify, traces(map(from_one_spot, range(5, 15)))))


def test_every_finger_must_do_its_own_part():
    tracks = TWO.draw(7)["tracks"]
    others = Writer(9, fingers=2).draw()["tracks"]
    stretch = tracks[-1]["t"][-1] / others[-1]["t"][-1]
    others = retimed({"tracks": others}, lambda t: t * stretch)["tracks"]
    assert not judge(TWO, {"sensor": "touch", "tracks": tracks[::2] + others[1::2]})
    assert not judge(TWO, {"sensor": "touch", "tracks": tracks[::2]})
    assert not judge(ONE, Writer(1, fingers=2).draw(7))


def test_one_finger_may_lift_while_another_draws_on():
    drawing = Writer(6, fingers=2, strokes=1).draw()
    steady, other = drawing["tracks"]
    pieces = [
        kept({"tracks": [other]}, f)["tracks"][0]
        for f in (lambda c: c["t"] < 900, lambda c: c["t"] > 1200)
    ]
    assert touch_movement(Trace.from_dict(drawing | {"tracks": [*pieces, steady]})).fingers == 2


def test_more_fingers_than_two_hands_have_are_refused():
    assert refusal(judge, ONE, Writer(1, fingers=11).draw()).code == "trace_too_large"
