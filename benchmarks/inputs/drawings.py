"""A trace in its JSON form, changed as devices and people change it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from infocap_core.arrays import FloatArray

Drawing = dict[str, Any]
Columns = dict[str, FloatArray]


def changed(drawing: Drawing, change: Callable[[Columns], Columns]) -> Drawing:
    """`change` takes a track's columns as arrays, and returns those to replace."""
    tracks = []
    for track in drawing["tracks"]:
        columns = {name: np.array(v, float) for name, v in track.items() if name != "name"}
        tracks.append(track | change(columns))
    return drawing | {"tracks": [track for track in tracks if len(track["t"])]}


def joined(drawing: Drawing, column: str) -> FloatArray:
    return np.concatenate([track[column] for track in drawing["tracks"]])


def size(drawing: Drawing) -> float:
    return float(np.hypot(np.ptp(joined(drawing, "x")), np.ptp(joined(drawing, "y"))))


def as_json(drawing: Drawing) -> Drawing:
    """With lists in place of arrays."""
    tracks = [{k: np.asarray(v).tolist() for k, v in track.items()} for track in drawing["tracks"]]
    return drawing | {"tracks": tracks}


def kept(drawing: Drawing, choose: Callable[[Columns], Any]) -> Drawing:
    return changed(drawing, lambda c: {name: column[choose(c)] for name, column in c.items()})


def mapped(drawing: Drawing, transform: Callable[[Any], Any]) -> Drawing:
    """`transform` takes and returns x + iy."""

    def change(columns: Columns) -> Columns:
        points = transform(columns["x"] + 1j * columns["y"])
        return {"x": points.real, "y": points.imag}

    return changed(drawing, change)


def turned(drawing: Drawing, degrees: float) -> Drawing:
    return mapped(drawing, lambda points: points * np.exp(1j * np.radians(degrees)))


def scaled(drawing: Drawing, factor: float) -> Drawing:
    return changed(drawing, lambda c: {axis: c[axis] * factor for axis in "xyz" if axis in c})


def retimed(drawing: Drawing, retime: Callable[[FloatArray], FloatArray]) -> Drawing:
    return changed(drawing, lambda columns: {"t": retime(columns["t"])})


def resampled(drawing: Drawing, rate_hz: float) -> Drawing:
    def change(columns: Columns) -> Columns:
        known = np.maximum.accumulate(columns["t"])
        grid = np.arange(known[0], known[-1] + 1e-6, 1000 / rate_hz)
        return {name: np.interp(grid, known, v) for name, v in columns.items()} | {"t": grid}

    return changed(drawing, change)


def paused(drawing: Drawing, extra_ms: float) -> Drawing:
    """With each lift that much longer. A hand in the air has none."""
    if drawing["sensor"] != "touch":
        return drawing
    tracks = enumerate(drawing["tracks"])
    return drawing | {"tracks": [k | {"t": [t + n * extra_ms for t in k["t"]]} for n, k in tracks]}


def jittered(drawing: Drawing, deviation: float) -> Drawing:
    rng = np.random.default_rng(0)
    return changed(drawing, lambda c: {a: rng.normal(c[a], deviation) for a in "xyz" if a in c})
