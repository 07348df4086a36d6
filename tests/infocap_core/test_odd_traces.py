"""Whatever fingers or a hand may do, the answer is a result or a named refusal."""

import math
from contextlib import suppress

import numpy as np
import pytest

from infocap_core import InfocapError, Trace, checked_enrolment, fingerprint, is_copy, strength
from infocap_core.replay.index import search_key
from infocap_core.synthesis import Writer
from tests.support.gestures import template_of


def odd_track(rng, axes):
    count = rng.choice([1, 1, 2, 3, 10, 60, 300])
    start_ms = rng.choice([0, 3.04, rng.uniform(0, 20), rng.uniform(0, 3000), rng.uniform(0, 3e4)])
    steps_ms = [[0], [1e-9], [0.01], [5], [0, 0, 17], [-3, 8, 8], [8] * 30 + [1500], [90]]
    t = start_ms + np.cumsum([0, *rng.choice(steps_ms[rng.integers(len(steps_ms))], count - 1)])
    scale, shape = rng.choice([0, 1e-9, 0.01, 5, 5, 5, 80, 1e4]), (len(axes), count)
    moves = rng.normal(size=shape) * rng.choice([0, 1, 1], (len(axes), 1))
    path = rng.uniform(-300, 300, (len(axes), 1)) + scale * np.cumsum(moves, axis=1)
    path[:, rng.random(count) < rng.choice([0, 0, 0.3])] = 0
    return {"t": t} | dict(zip(axes, path, strict=True))


def odd_drawing(rng, writer):
    """Odd tracks alone, or among those of a real drawing."""
    own = writer.draw(int(rng.integers(99)))["tracks"][: rng.choice([0, 0, 1, 9])]
    if writer.sensor == "touch":
        tracks = own + [odd_track(rng, "xy") for _ in range(rng.choice([1, 2, 3, 5, 12]))]
    else:
        names = ["index", "palm", "wrist", "thumb", "elbow"][len(own) : rng.integers(1, 6)]
        tracks = own + [odd_track(rng, "xyz") | {"name": name} for name in names]
    return {"sensor": writer.sensor, "tracks": tracks}


def use_in_every_way(writer, traces):
    template = template_of(writer)
    for trace in traces:
        with suppress(InfocapError):
            movement = template.movement(trace)
            assert math.isfinite(template.verify(movement).score)
            mark = fingerprint(movement)
            assert is_copy(mark, [mark])
            search_key(mark, mark)
        with suppress(InfocapError):
            assert math.isfinite(strength([trace]).bits)
    with suppress(InfocapError):
        assert math.isfinite(strength(traces).bits)
    with suppress(InfocapError):
        checked_enrolment(traces, min_strength=0)


@pytest.mark.parametrize("writer", [Writer(1), Writer(5, fingers=2), Writer(4, "leap")])
@pytest.mark.parametrize("seed", range(4))
def test_odd_traces(writer, seed):
    rng = np.random.default_rng(seed)
    for _ in range(25):
        traces = []
        for _ in range(3):
            with suppress(InfocapError):
                traces.append(Trace.from_dict(odd_drawing(rng, writer)))
        use_in_every_way(writer, traces)


def test_a_dot_at_a_time_that_rounds_badly_before_two_fingers():
    writer = Writer(5, fingers=2)
    later = [track | {"t": np.add(track["t"], 200)} for track in writer.draw(9)["tracks"]]
    dot = {"t": [3.04], "x": [later[0]["x"][0]], "y": [later[0]["y"][0]]}
    assert template_of(writer).verify(Trace.from_dict({"sensor": "touch", "tracks": [dot, *later]}))
