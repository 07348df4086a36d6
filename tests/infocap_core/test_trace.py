import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from infocap_core import InfocapError, Trace, enrol, fingerprint, is_copy, limits, strength
from infocap_core.formats import trace_from_document
from infocap_core.synthesis import Writer
from tests.support.gestures import refusal

GOOD = {"t": [0, 8, 17], "x": [1, 2, 3], "y": [4, 5, 6]}
POINT = GOOD | {"name": "index", "z": [7, 8, 9]}


def touch(*tracks):
    return {"sensor": "touch", "tracks": list(tracks)}


def leap(*tracks):
    return {"sensor": "leap", "tracks": list(tracks)}


@pytest.mark.parametrize(
    "data", [Writer(1).draw(), Writer(1, "leap").draw(), touch(GOOD | {"pressure": [0, 0.5, 2]})]
)
def test_a_trace_goes_back_to_the_json_that_it_came_from(data):
    assert Trace.from_dict(data).to_dict() == data


def test_numpy_columns_are_as_good_as_lists():
    arrays = {"t": np.array(GOOD["t"]), "x": list(np.float32(GOOD["x"])), "y": tuple(GOOD["y"])}
    assert Trace.from_dict(touch(arrays)) == Trace.from_dict(touch(GOOD))
    mixed = GOOD | {"x": [np.float64(1), 2, 3], "y": tuple(np.array(GOOD["y"]))}
    assert Trace.from_dict(touch(mixed)) == Trace.from_dict(touch(GOOD))


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (touch(GOOD, GOOD | {"x": [1, float("nan"), 3]}), "tracks[1].x[1]"),
        (touch(GOOD | {"y": [1, [2], np.float64(3)]}), "tracks[0].y[1]"),
        (touch(GOOD | {"y": [1, 2, float("inf")]}), "tracks[0].y[2]"),
        (touch(GOOD | {"t": [0, 1, 1e308]}), "tracks[0].t[2]"),
        (touch(GOOD | {"pressure": [1e308, 0, 0]}), "tracks[0].pressure[0]"),
        (touch(GOOD | {"x": [10**400, 0, 0]}), "tracks[0].x[0]"),
        (touch(GOOD | {"x": [1, "2", 3]}), "tracks[0].x[1]"),
        (touch(GOOD | {"x": [True, False, True]}), "tracks[0].x[0]"),
        (touch(GOOD | {"y": [1, 2]}), "tracks[0].y has 2 values"),
        (touch({"x": [1], "y": [1]}), "`t` - at `tracks[0]`"),
        (touch({"t": [], "x": [], "y": []}), "tracks[0].t is empty"),
        (touch(GOOD | {"tilt": [1, 2, 3]}), "tilt"),
        (touch(GOOD | {"z": [1, 2, 3]}), "tracks[0].z"),
        (touch(), "no tracks"),
        (touch(GOOD) | {"sensor": "mouse"}, "sensor"),
        (leap(GOOD | {"name": "index"}), "tracks[0].z"),
        (leap(POINT | {"name": None}), "tracks[0].name"),
        (leap(POINT | {"name": "index\n"}), "tracks[0].name"),
        (leap(POINT, POINT), "tracks[1].name"),
        ([], "Expected `object`"),
    ],
)
def test_a_refusal_names_the_track_and_the_field(data, named):
    error = refusal(Trace.from_dict, data)
    assert error.code == "invalid_trace"
    assert named in str(error)


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (touch({"t": [0, 365 * 86_400_000], "x": [0, 1], "y": [0, 1]}), "limit is 60 s"),
        (touch(*[GOOD] * (limits.MAX_TRACKS + 1)), "65 tracks"),
        (touch(dict.fromkeys("txy", [0] * 1_000_000)), "1,000,000 points"),
    ],
)
def test_input_past_a_limit_is_refused(data, named):
    error = refusal(Trace.from_dict, data)
    assert error.code == "trace_too_large"
    assert named in str(error)


def test_deep_nesting_is_refused_without_being_followed():
    nested = []
    for _ in range(10_000):
        nested = [nested]
    assert refusal(Trace.from_dict, touch(GOOD | {"x": nested})).code == "invalid_trace"


def test_a_trace_shows_no_coordinate_and_cannot_be_changed():
    trace = Trace.from_dict(touch(GOOD | {"x": [123.456, 2, 3]}))
    assert "123" not in repr(trace)
    with pytest.raises(ValueError, match="read-only"):
        trace.tracks[0].coordinates[0, 0] = 0


def test_a_refusal_keeps_its_code_across_processes():
    error = pickle.loads(pickle.dumps(InfocapError("code", "Message.").in_sample(2)))
    assert (error.code, str(error)) == ("code", "samples[2]: Message.")
    assert error.details == {"sample_index": 2}


@st.composite
def any_valid_trace(draw):
    sensor = draw(st.sampled_from(["touch", "leap"]))
    scale = draw(st.sampled_from([1e-300, 1e-6, 1, 1e4]))
    tracks = []
    for name in ["index", "palm", "thumb"][: draw(st.integers(1, 3))]:
        count = draw(st.integers(1, 25))
        steps = st.sampled_from([-20, 0, 1e-9, 8, 8, 8, 16.7, 300, 2000])
        column = st.lists(st.integers(-300, 300), min_size=count, max_size=count)
        t = np.cumsum(draw(st.lists(steps, min_size=count, max_size=count)))
        axes = {a: np.array(draw(column)) * scale for a in ("xy" if sensor == "touch" else "xyz")}
        tracks.append({"name": name, "t": t + draw(st.integers(0, 400))} | axes)
    return Trace.from_dict({"sensor": sensor, "tracks": tracks})


@settings(max_examples=300, derandomize=True, deadline=None)
@given(any_valid_trace(), any_valid_trace())
def test_any_valid_trace_gets_finite_figures_or_a_named_refusal(trace, other):

    try:
        rating = strength([trace, trace])
        template = enrol([trace] * 3, check=False)
        movement = template.movement(other)
    except InfocapError:
        return
    match = template.verify(movement)
    assert np.isfinite([rating.bits, rating.throughput_bps or 0, match.score]).all()
    assert np.isfinite(match.throughput_bps)
    assert is_copy(fingerprint(movement), [fingerprint(movement)] * 2)


TAP = {"sensor": "touch", "tracks": [{"t": [0.0], "x": [1.0], "y": [2.0]}]}


def test_a_surface_is_kept_also_in_an_envelope_and_from_numpy():
    named = TAP | {"surface": {"width": 360, "height": 240}}
    assert Trace.from_dict(named).to_dict() == named
    assert Trace.from_dict(named) != Trace.from_dict(TAP)
    from_numpy = TAP | {"surface": {"width": np.float32(360), "height": np.int64(240)}}
    strokes = [[{"x": 1, "y": 2, "time": 0}]]
    envelope = {"format": "signature_pad", "data": strokes, "surface": named["surface"]}
    assert Trace.from_dict(from_numpy) == trace_from_document(envelope) == Trace.from_dict(named)


@pytest.mark.parametrize(
    "surface",
    [
        *({"width": width, "height": 1} for width in (0, -1, 1e8, np.nan, np.inf, "wide", None)),
        {"width": 1},
        {"width": 1, "height": 1, "depth": 1},
        [360, 240],
    ],
)
def test_a_bad_surface_is_named(surface):
    with pytest.raises(InfocapError, match="surface"):
        Trace.from_dict(TAP | {"surface": surface})


def test_the_air_has_no_surface():
    with pytest.raises(InfocapError, match="surface does not belong in a leap trace"):
        Trace.from_dict(Writer(1, "leap").draw() | {"surface": {"width": 1, "height": 1}})
