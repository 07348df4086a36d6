"""The verifier to beat: dependent DTW on the standard features, tuned on these corpora."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy import signal

from benchmarks.corpora import Corpus
from benchmarks.inputs.drawings import Drawing, joined
from infocap_core.arrays import FloatArray
from infocap_core.kernel import kernel

_RATE_AND_CUTOFF_HZ = {"touch": (100, 15), "leap": (50, 10)}
_LONGEST_PAUSE_MS = 500
_FEWEST_FRAMES = 14


def scores(corpus: Corpus) -> Iterator[tuple[str, float]]:
    """Each attempt's kind and score. A looser enrolment forgives more."""
    tables = list(map(features, corpus.drawings))
    for samples, own, impostors in corpus.accounts:
        references = [tables[place] for place in samples]
        looseness = np.mean([_distance(a, b) for a, b in combinations(references, 2)]) ** 0.5
        for place, kind in [*((place, "genuine") for place in own), *impostors]:
            distances = [_distance(tables[place], reference) for reference in references]
            yield kind, -float(min(distances) + np.mean(distances)) / looseness


def features(drawing: Drawing) -> FloatArray:
    """Frames of position, velocity, acceleration, speed and direction, as z-scores."""
    position = _smooth_path(drawing)
    velocity = np.gradient(position, axis=0)
    speed = np.sqrt((velocity**2).sum(axis=1))[:, None]
    parts = position, velocity, np.gradient(velocity, axis=0), speed, velocity / (speed + 1e-9)
    centred = (frames := np.hstack(parts)) - frames.mean(axis=0)
    return np.ascontiguousarray(centred / (centred.std(axis=0) + 1e-9))


def _smooth_path(drawing: Drawing) -> FloatArray:
    in_air, (rate_hz, cutoff_hz) = (
        drawing["sensor"] == "leap",
        _RATE_AND_CUTOFF_HZ[drawing["sensor"]],
    )
    pen = {"tracks": drawing["tracks"][:1]} if in_air else drawing
    axes = np.array([joined(pen, axis) for axis in ("xyz" if in_air else "xy")], float)
    seen = axes.any(axis=0)
    steps_ms = np.diff(np.maximum.accumulate(joined(pen, "t")[seen])).clip(1e-3, _LONGEST_PAUSE_MS)
    known_ms = np.cumsum([0, *steps_ms])
    count = max(int(known_ms[-1] * rate_hz / 1000), _FEWEST_FRAMES)
    even = [np.interp(np.linspace(0, known_ms[-1], count), known_ms, a[seen]) for a in axes]
    low_pass = signal.butter(2, cutoff_hz, fs=rate_hz, output="sos")
    return np.asarray(signal.sosfiltfilt(low_pass, even, padlen=9).T)


@kernel
def _distance(attempt: FloatArray, reference: FloatArray) -> float:
    """City-block cost along the best path near the diagonal, for each frame of the two."""
    rows, columns = len(attempt), len(reference)
    reach = 3 + max(max(rows, columns) // 4, abs(rows - columns) // 2)
    best = np.full((2, columns + 1), 1e30)
    best[1, 0] = 0
    for i in range(rows):
        now, before, diagonal = best[i % 2], best[1 - i % 2], i * (columns - 1) // (rows - 1)
        now[:] = 1e30
        for j in range(max(diagonal - reach, 0), min(diagonal + reach + 1, columns)):
            step = 0.0
            for feature in range(attempt.shape[1]):
                step += abs(attempt[i, feature] - reference[j, feature])
            now[j + 1] = step + min(now[j], before[j], before[j + 1])
    return float(best[(rows - 1) % 2, columns] / (rows + columns))
