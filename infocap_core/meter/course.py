"""A gesture's course: its heading at even steps along its path, free of time, place and size."""

import numpy as np

from infocap_core.alignment.dtw import band, dtw, warp
from infocap_core.arrays import Float32Array, FloatArray
from infocap_core.kernel import kernel
from infocap_core.signal.arc_length import evenly_along, steady_arc_length
from infocap_core.signal.filters import derivative, smooth
from infocap_core.signal.movement import Movement

POINTS = 256
# Detail under this share of the gesture's size is jitter, which nobody chooses.
_GRAIN = 0.055
_BLUR = 0.15
_LEAST_SIZE_SHARE = 0.3
_STEP_PENALTY = 0.15
# Smoothed noise moves by 0.7 of its size in one smoothing time. Real gestures stay under 0.25.
_JITTER_PACE = 0.5


def flat_paths(samples: list[Movement]) -> list[FloatArray]:
    """(fingers, frames, 2) for each sample, y down. The air is flattened onto its best plane."""
    drawn = [_steadied(s.drawn, s.smoothing_ms / s.frame_ms) for s in samples]
    if samples[0].sensor == "touch":
        return [np.ascontiguousarray(d.reshape(len(d), -1, 2).transpose(1, 0, 2)) for d in drawn]
    scatter = sum(centred.T @ centred for centred in (d - d.mean(axis=0) for d in drawn))
    normal = np.linalg.eigh(scatter)[1][:, 0]
    across = np.eye(3)[0 if abs(normal[0]) < 0.8 else 2]
    right = across - normal * (normal @ across)
    down = normal[[1, 2, 0]] * right[[2, 0, 1]] - normal[[2, 0, 1]] * right[[1, 2, 0]]
    down *= -1 if down[2] < down[1] else 1  # Down the page is down in the air, or nearer.
    plane = np.array([right, down]).T / np.linalg.norm(right)
    return [(positions @ plane)[np.newaxis] for positions in drawn]


def is_jitter(sample: Movement) -> bool:
    """Whether this is only a sensor's noise around a still finger, which no size can tell."""
    drawn = sample.drawn
    power_per_frame = derivative(drawn).var(axis=0).sum()
    smoothing_frames = max(sample.smoothing_ms / sample.frame_ms, 1)
    return bool(power_per_frame * smoothing_frames**2 > _JITTER_PACE**2 * drawn.var(axis=0).sum())


@kernel
def _writing_size(path: FloatArray) -> float:
    """The size less the steady drift along a line of writing, so long words keep their letters."""
    count, total, drift = len(path), 0.0, 0.0
    for k in range(path.shape[1]):
        moment = 0.0
        for i in range(count):
            moment += path[i, k] * (i - (count - 1) / 2) / count
        total += path[:, k].var()
        drift += 12 * moment * moment / (count * count - 1)
    return float(np.sqrt(max(total - drift, _LEAST_SIZE_SHARE**2 * total)))


@kernel
def _steadied(drawn: FloatArray, smoothed_frames: float) -> FloatArray:
    """Smooth by the gesture's own pace and not by the clock, so drawing slowly reveals no more."""
    rough = smooth(drawn, max(len(drawn) / (2 * POINTS), 1.0))
    travel = 1e-24
    for i in range(1, len(rough)):
        squares = 0.0
        for k in range(rough.shape[1]):
            squares += (rough[i, k] - rough[i - 1, k]) ** 2
        travel += np.sqrt(squares)
    wanted_frames = _BLUR * _writing_size(rough) / travel * len(drawn)
    return smooth(drawn, np.sqrt(max(wanted_frames**2 - smoothed_frames**2, 0.01)))


@kernel
def course(path: FloatArray, points: int) -> Float32Array:
    """(points, 2) headings with a mean square of 1, along a (frames, 2) path."""
    slack = _GRAIN * _writing_size(path) + 1e-12
    follower, travelled = steady_arc_length(path, slack)
    even, spacing = evenly_along(follower, travelled, points + 1), travelled[-1] / points
    headings = even[1:] - even[:-1]
    headings = smooth(headings, min(max(1.5 * slack / spacing, 0.5), points / 16))
    headings *= np.sqrt(points / ((headings * headings).sum() + 1e-30))
    return headings.astype(np.float32)


@kernel
def relative_length(headings: Float32Array) -> float:
    """The path's length over its size: about 3.5 for a line and 6.3 for a circle."""
    variance = headings[:, 0].cumsum().var() + headings[:, 1].cumsum().var()
    return float(len(headings) / np.sqrt(variance + 1e-12))


@kernel
def warped(onto: Float32Array, other: Float32Array, slack: float) -> Float32Array:
    """`other` on the points of `onto`, each shifted by at most `slack` of the length."""
    path, _ = dtw(onto, other, band(len(onto), len(other), slack), _STEP_PENALTY)
    return warp(other, path)


@kernel
def mismatch(a: Float32Array, b: Float32Array) -> float:
    """The mean square difference between two courses on the same points."""
    total = 0.0
    for n in range(len(a)):
        total += (a[n, 0] - b[n, 0]) ** 2 + (a[n, 1] - b[n, 1]) ** 2
    return total / len(a)


@kernel
def best_linear_fit(target: Float32Array, source: Float32Array) -> Float32Array:
    """`source`, turned, stretched or mirrored to lie nearest to `target`."""
    xx = yy = 1e-4 * len(source)
    xy = 0.0
    onto = np.zeros((2, 2))
    for n in range(len(source)):
        x, y = source[n, 0], source[n, 1]
        xx, xy, yy = xx + x * x, xy + x * y, yy + y * y
        for k in range(2):
            onto[0, k] += x * target[n, k]
            onto[1, k] += y * target[n, k]
    fitted = np.empty_like(target)
    for k in range(2):
        from_x = (yy * onto[0, k] - xy * onto[1, k]) / (xx * yy - xy * xy)
        from_y = (xx * onto[1, k] - xy * onto[0, k]) / (xx * yy - xy * xy)
        for n in range(len(source)):
            fitted[n, k] = from_x * source[n, 0] + from_y * source[n, 1]
    return fitted
