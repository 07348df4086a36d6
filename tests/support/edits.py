"""What an attacker can do to a recording. The matcher and the replay check meet the same edits."""

from functools import partial

import numpy as np

from tests.support import gestures


def _columns(drawing, name):
    return np.concatenate([track[name] for track in drawing["tracks"]])


def _progress(drawing):
    """A function from the drawing's times to shares of its duration, and that duration."""
    times = _columns(drawing, "t")
    return lambda t: (t - times.min()) / np.ptp(times), np.ptp(times)


def as_json(drawing):
    tracks = [{k: np.asarray(v).tolist() for k, v in track.items()} for track in drawing["tracks"]]
    return drawing | {"tracks": tracks}


def size(drawing):
    return float(np.hypot(np.ptp(_columns(drawing, "x")), np.ptp(_columns(drawing, "y"))))


def affine(drawing, matrix):
    """`matrix` is 3 x 3. A screen takes its upper left corner."""

    def change(columns):
        axes = [axis for axis in "xyz" if axis in columns]
        corner = np.array(matrix)[: len(axes), : len(axes)]
        return dict(zip(axes, corner @ [columns[axis] for axis in axes], strict=True))

    return gestures.changed(drawing, change)


def sheared(drawing, by=0.1):
    return affine(drawing, [[1, by, 0], [0, 1, 0], [0, 0, 1]])


def yawed(drawing, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return affine(drawing, [[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])


def swayed(drawing, by=0.2, waves=3):
    """With its speed rising and falling by that share."""
    share, duration_ms = _progress(drawing)
    turn = 2 * np.pi * waves
    return gestures.retimed(
        drawing, lambda t: t + by * duration_ms / turn * np.sin(turn * share(t))
    )


def cropped(drawing, start, end):
    share, _ = _progress(drawing)
    return gestures.kept(drawing, lambda c: (share(c["t"]) >= start) & (share(c["t"]) <= end))


def padded(drawing, share=0.15):
    """With a flourish of that share of its size leading in, and another leading out."""
    times, reach = _columns(drawing, "t"), share * size(drawing)
    steps = np.arange(1, 16) / 15
    curve = {"t": 200 * steps, "x": reach * steps, "y": reach * steps**2 / 2}

    def change(columns):
        before, after = columns["t"][0] == times.min(), columns["t"][-1] == times.max()
        return {
            name: np.r_[
                column[0] - curve.get(name, 0 * steps)[::-1] if before else [],
                column,
                column[-1] + curve.get(name, 0 * steps) if after else [],
            ]
            for name, column in columns.items()
        }

    return gestures.changed(drawing, change)


def stuttered(drawing, start=0.45, end=0.55):
    """With that part played again."""
    _, duration_ms = _progress(drawing)
    delay_ms = (end - start) * duration_ms + 40
    first = cropped(drawing, 0, end)["tracks"]
    second = gestures.retimed(cropped(drawing, start, 1), lambda t: t + delay_ms)["tracks"]
    if drawing["sensor"] == "touch":
        return drawing | {"tracks": first + second}
    pairs = zip(first, second, strict=False)
    return drawing | {"tracks": [a | {k: np.r_[a[k], b[k]] for k in "txyz"} for a, b in pairs]}


def at_random(drawing):
    """A map, a pace, a crop and a rate that are another for each drawing."""
    rng = np.random.default_rng(int(abs(_columns(drawing, "x").sum())))
    drawing = affine(drawing, rng.uniform(0.8, 1.25) * (np.eye(3) + rng.normal(0, 0.08, (3, 3))))
    drawing = swayed(drawing, rng.uniform(0, 0.3), rng.uniform(1, 6))
    drawing = gestures.retimed(drawing, partial(np.multiply, rng.uniform(0.8, 1.3)))
    drawing = cropped(drawing, rng.uniform(0, 0.05), rng.uniform(0.95, 1))
    return gestures.resampled(drawing, rng.uniform(60, 140))


EDITS = {
    "Moved and scaled": lambda d: gestures.scaled(gestures.mapped(d, lambda p: p + 90j), 0.85),
    "Sheared by 0.1, speed swayed by 20%": lambda d: swayed(sheared(d)),
    "Sheared by 0.3": lambda d: sheared(d, 0.3),
    "Stretched by 1.2 in y": lambda d: affine(d, np.diag([1, 1.2, 1])),
    "Stretched by 1.6 in x": lambda d: affine(d, np.diag([1.6, 1, 1])),
    "Turned 20°": lambda d: gestures.turned(d, 20),
    "Turned 5° about the vertical": lambda d: yawed(d, 5),
    "Turned 20° about the vertical": lambda d: yawed(d, 20),
    "Half speed": lambda d: gestures.retimed(d, lambda t: 2 * t),
    "A third faster": lambda d: gestures.retimed(d, lambda t: 0.75 * t),
    "Speed swayed by 50%": lambda d: swayed(d, 0.5, 5),
    "Lifts 80 ms longer": lambda d: gestures.paused(d, 80),
    "Cropped by 5% at each end": lambda d: cropped(d, 0.05, 0.95),
    "Cropped by 15% at the start": lambda d: cropped(d, 0.15, 1),
    "Padded at each end": padded,
    "A tenth played again": stuttered,
    "Resampled to 40 Hz": lambda d: gestures.resampled(d, 40),
    "Resampled to 240 Hz": lambda d: gestures.resampled(d, 240),
    "Jitter of 0.3% of the size": lambda d: gestures.jittered(d, 0.003 * size(d)),
    "Map, pace, crop and rate at random": at_random,
}
