"""The information that an attempt shares with one reference, along their own warping path."""

import numpy as np

from infocap_core.alignment.dtw import band, corridor, dtw, warp
from infocap_core.arrays import Float32Array, IntArray
from infocap_core.kernel import kernel
from infocap_core.matching.components import COARSENESS, COMPONENTS, Components

# The path is sought on the coarse frames within this share of the diagonal, and then at full rate
# within a frame of that. A wider search found no fewer errors.
BAND_SHARE = 0.25
_RADIUS = 1
# For a step that holds one side still. From 0 to 0.1 measured alike.
_PENALTY = 0.05 * COMPONENTS
# Added to the noise, so that no frame is worth over 1.5 bits. With less, errors were no fewer, and
# a steady hand lost much to a trifle such as a hover before the gesture.
_LEAST_NOISE = 0.15
# Warping finds about this much agreement between unrelated frames, where equal ones have 1.
_BY_CHANCE = 0.4


@kernel
def shared(reference: Components, attempt: Components) -> tuple[float, float]:
    """The bits that each sample of each component shares, and the share left over.

    The reference is a signal of unit power, and the attempt's departure from it is noise. That
    gives each frame Shannon's log2(1 + S/N) / 2 bits, so that one slip costs only its own frames.
    """
    a, b = reference.coarse, attempt.coarse
    path, _ = dtw(a, b, band(len(a), len(b), BAND_SHARE), _PENALTY)
    a, b = reference.scores, attempt.scores
    path, _ = dtw(a, b, corridor(path, COARSENESS, len(a), len(b), _RADIUS), _PENALTY)
    return _bits(reference, b, path), _left_over(reference, attempt, path)


@kernel
def _bits(reference: Components, b: Float32Array, path: IntArray) -> float:
    signal, received, bits = reference.scores, warp(b, path), 0.0
    for i in range(len(signal)):
        squares = np.float32(0)
        for k in range(b.shape[1]):  # With a constant bound, numba unrolls and does not vectorise.
            squares += (signal[i, k] - received[i, k]) * (signal[i, k] - received[i, k])
        noise = squares / COMPONENTS + _LEAST_NOISE
        bits += reference.weights[i] * np.log2(np.float32(1 + 1 / noise)) / 2
    return bits


@kernel
def _left_over(reference: Components, attempt: Components, path: IntArray) -> float:
    """The largest share of either path, at either end, that has no counterpart in the other.

    Warping folds a scribble, or a missing end, into a few frames that cost few bits. There one side
    runs ahead along its path while the frames do not agree. The owner's may run ahead, but agree.
    """
    a, b, most = reference.scores, attempt.scores, 0.0
    for end in range(2):
        p = q = float(end)
        agreed = 0.0
        for n in range(0, len(path) // 2, 3):
            step = len(path) - 1 - n if end else n
            i, j = np.uint64(path[step, 0]), np.uint64(path[step, 1])
            product, power = np.float32(0), np.float32(1e-9)
            for k in range(b.shape[1]):
                product += a[i, k] * b[j, k]
                power += a[i, k] * a[i, k] + b[j, k] * b[j, k]
            moved = (abs(reference.progress[i] - p) + abs(attempt.progress[j] - q)) / 2
            p, q = reference.progress[i], attempt.progress[j]
            agreed += moved * (2 * product / power - _BY_CHANCE)
            most = max(most, abs(p - q) - agreed)
    return most
