"""Traces in their JSON form, changed as devices, people and attackers change them."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from infocap_core import InfocapError, Trace, enrol
from infocap_core.formats import read_corpus

SHARED = Path(__file__).parents[3] / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared/data")


def traces(drawings):
    return [Trace.from_dict(drawing) for drawing in drawings]


def samples(writer, count=5):
    return traces(map(writer.draw, range(count)))


@cache
def template_of(writer):
    return enrol(samples(writer))


def judge(writer, drawing):
    return template_of(writer).verify(Trace.from_dict(drawing))


def refusal(call, *arguments, **options):
    with pytest.raises(InfocapError) as caught:
        call(*arguments, **options)
    return caught.value


@cache
def real_accounts(corpus):
    """Each subject's genuine traces of each gesture, in recording order."""
    accounts = {}
    for recording in read_corpus(SHARED / "gestures" / f"{corpus}.jsonl.gz"):
        if recording.kind == "genuine" and isinstance(recording.trace, Trace):
            accounts.setdefault((recording.subject, recording.gesture), []).append(recording.trace)
    return list(accounts.values())


def touch(*paths, duration_ms=3000):
    """One finger for each array of complex points, all down together."""
    return {
        "sensor": "touch",
        "tracks": [
            {"t": np.linspace(0, duration_ms, len(path)), "x": path.real, "y": path.imag}
            for path in paths
        ],
    }


def changed(drawing, change):
    """`change` takes a track's columns as arrays, and returns those to replace."""
    tracks = []
    for track in drawing["tracks"]:
        columns = {name: np.array(v, float) for name, v in track.items() if name != "name"}
        tracks.append(track | change(columns))
    return drawing | {"tracks": [track for track in tracks if len(track["t"])]}


def kept(drawing, choose):
    return changed(drawing, lambda c: {name: column[choose(c)] for name, column in c.items()})


def mapped(drawing, transform):
    """`transform` takes and returns x + iy."""

    def change(columns):
        points = transform(columns["x"] + 1j * columns["y"])
        return {"x": points.real, "y": points.imag}

    return changed(drawing, change)


def turned(drawing, degrees):
    return mapped(drawing, lambda points: points * np.exp(1j * np.radians(degrees)))


def scaled(drawing, factor):
    return changed(drawing, lambda c: {axis: c[axis] * factor for axis in "xyz" if axis in c})


def retimed(drawing, retime):
    return changed(drawing, lambda columns: {"t": retime(columns["t"])})


def backwards(drawing):
    return kept(retimed(drawing, np.negative), lambda _: slice(None, None, -1))


def twice(drawing):
    again = retimed(drawing, lambda t: t + drawing["tracks"][-1]["t"][-1] + 100)["tracks"]
    if drawing["sensor"] == "touch":
        return drawing | {"tracks": drawing["tracks"] + again}
    pairs = zip(drawing["tracks"], again, strict=True)
    return drawing | {"tracks": [a | {k: np.r_[a[k], b[k]] for k in "txyz"} for a, b in pairs]}


def first_half(drawing):
    times = np.concatenate([track["t"] for track in drawing["tracks"]])
    return kept(drawing, lambda columns: columns["t"] <= (times.min() + times.max()) / 2)


def resampled(drawing, rate_hz):
    def change(columns):
        known = np.maximum.accumulate(columns["t"])
        grid = np.arange(known[0], known[-1] + 1e-6, 1000 / rate_hz)
        return {name: np.interp(grid, known, v) for name, v in columns.items()} | {"t": grid}

    return changed(drawing, change)


def paused(drawing, extra_ms):
    """With each lift that much longer. A hand in the air has none."""
    if drawing["sensor"] != "touch":
        return drawing
    tracks = enumerate(drawing["tracks"])
    return drawing | {"tracks": [k | {"t": [t + n * extra_ms for t in k["t"]]} for n, k in tracks]}


def jittered(drawing, deviation):
    rng = np.random.default_rng(0)
    return changed(drawing, lambda c: {a: rng.normal(c[a], deviation) for a in "xyz" if a in c})
