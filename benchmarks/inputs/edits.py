"""What an attacker can do to a recording. The matcher and the replay check meet the same edits."""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.inputs import drawings
from benchmarks.inputs.drawings import Columns, Drawing, joined, size
from infocap_core.arrays import FloatArray


def _progress(drawing: Drawing) -> tuple[Callable[[FloatArray], FloatArray], float]:
    """A function from the drawing's times to shares of its duration, and that duration."""
    times = joined(drawing, "t")
    return lambda t: (t - times.min()) / np.ptp(times), np.ptp(times)


def affine(drawing: Drawing, matrix: object) -> Drawing:
    """`matrix` is 3 x 3. A screen takes its upper left corner."""

    def change(columns: Columns) -> Columns:
        axes = [axis for axis in "xyz" if axis in columns]
        corner = np.array(matrix)[: len(axes), : len(axes)]
        return dict(zip(axes, corner @ [columns[axis] for axis in axes], strict=True))

    return drawings.changed(drawing, change)


def sheared(drawing: Drawing, by: float = 0.1) -> Drawing:
    return affine(drawing, [[1, by, 0], [0, 1, 0], [0, 0, 1]])


def yawed(drawing: Drawing, degrees: float) -> Drawing:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return affine(drawing, [[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])


def swayed(drawing: Drawing, by: float = 0.2, waves: float = 3) -> Drawing:
    """With its speed rising and falling by that share."""
    share, duration_ms = _progress(drawing)
    turn = 2 * np.pi * waves
    return drawings.retimed(
        drawing, lambda t: t + by * duration_ms / turn * np.sin(turn * share(t))
    )


def cropped(drawing: Drawing, start: float, end: float) -> Drawing:
    share, _ = _progress(drawing)
    return drawings.kept(drawing, lambda c: (share(c["t"]) >= start) & (share(c["t"]) <= end))


def padded(drawing: Drawing, share: float = 0.15) -> Drawing:
    """With a flourish of that share of its size leading in, and another leading out."""
    times, reach = joined(drawing, "t"), share * size(drawing)
    steps = np.arange(1, 16) / 15
    curve = {"t": 200 * steps, "x": reach * steps, "y": reach * steps**2 / 2}

    def change(columns: Columns) -> Columns:
        before, after = columns["t"][0] == times.min(), columns["t"][-1] == times.max()
        return {
            name: np.r_[
                column[0] - curve.get(name, 0 * steps)[::-1] if before else [],
                column,
                column[-1] + curve.get(name, 0 * steps) if after else [],
            ]
            for name, column in columns.items()
        }

    return drawings.changed(drawing, change)


def stuttered(drawing: Drawing, start: float = 0.45, end: float = 0.55) -> Drawing:
    """With that part played again."""
    _, duration_ms = _progress(drawing)
    delay_ms = (end - start) * duration_ms + 40
    first = cropped(drawing, 0, end)["tracks"]
    second = drawings.retimed(cropped(drawing, start, 1), lambda t: t + delay_ms)["tracks"]
    if drawing["sensor"] == "touch":
        return drawing | {"tracks": first + second}
    pairs = zip(first, second, strict=False)
    return drawing | {"tracks": [a | {k: np.r_[a[k], b[k]] for k in "txyz"} for a, b in pairs]}


def at_random(drawing: Drawing) -> Drawing:
    """A map, a pace, a crop and a rate that are another for each drawing."""
    rng = np.random.default_rng(int(abs(joined(drawing, "x").sum())))
    drawing = affine(drawing, rng.uniform(0.8, 1.25) * (np.eye(3) + rng.normal(0, 0.08, (3, 3))))
    drawing = swayed(drawing, rng.uniform(0, 0.3), rng.uniform(1, 6))
    drawing = drawings.retimed(drawing, partial(np.multiply, rng.uniform(0.8, 1.3)))
    drawing = cropped(drawing, rng.uniform(0, 0.05), rng.uniform(0.95, 1))
    return drawings.resampled(drawing, rng.uniform(60, 140))


EDITS: dict[str, Callable[[Drawing], Drawing]] = {
    "Moved and scaled": lambda d: drawings.scaled(drawings.mapped(d, lambda p: p + 90j), 0.85),
    "Sheared by 0.1, speed swayed by 20%": lambda d: swayed(sheared(d)),
    "Sheared by 0.3": lambda d: sheared(d, 0.3),
    "Stretched by 1.2 in y": lambda d: affine(d, np.diag([1, 1.2, 1])),
    "Stretched by 1.6 in x": lambda d: affine(d, np.diag([1.6, 1, 1])),
    "Turned 20°": lambda d: drawings.turned(d, 20),
    "Turned 5° about the vertical": lambda d: yawed(d, 5),
    "Turned 20° about the vertical": lambda d: yawed(d, 20),
    "Half speed": lambda d: drawings.retimed(d, lambda t: 2 * t),
    "A third faster": lambda d: drawings.retimed(d, lambda t: 0.75 * t),
    "Speed swayed by 50%": lambda d: swayed(d, 0.5, 5),
    "Lifts 80 ms longer": lambda d: drawings.paused(d, 80),
    "Cropped by 5% at each end": lambda d: cropped(d, 0.05, 0.95),
    "Cropped by 15% at the start": lambda d: cropped(d, 0.15, 1),
    "Padded at each end": padded,
    "A tenth played again": stuttered,
    "Resampled to 40 Hz": lambda d: drawings.resampled(d, 40),
    "Resampled to 240 Hz": lambda d: drawings.resampled(d, 240),
    "Jitter of 0.3% of the size": lambda d: drawings.jittered(d, 0.003 * size(d)),
    "Map, pace, crop and rate at random": at_random,
}
