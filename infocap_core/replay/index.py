"""Finding the few of a long history that an attempt might copy, without fitting it to them all.

A fingerprint's key says how it departs from a guide, which is one drawing of the same gesture.
Every drawing departs in its own way, and an edited copy as its original does.
"""

import numpy as np

from infocap_core.arrays import FloatArray, Int8Array
from infocap_core.kernel import kernel
from infocap_core.replay.fingerprints import POINTS, coarse_outline
from infocap_core.replay.registration import offsets
from infocap_core.replay.route import PROBE_STRIDE

KEY_BYTES = 2 * (POINTS // PROBE_STRIDE - 1)
# `is_copy` needs the three nearest. Each one more costs a fit, and found few more copies.
_SHORTLIST = 5
_STEP = 0.003  # of the gesture's size
# A part that was cut or edited counts for no more than this many steps.
_MOST_STEPS = 12


def search_key(fingerprint: bytes, guide: bytes) -> bytes:
    return _key(offsets(coarse_outline(fingerprint).points, *coarse_outline(guide))).tobytes()


def likeliest(key: bytes, keys: bytes) -> list[int]:
    """The places of the nearest few, among keys that were joined end to end."""
    table = np.frombuffer(keys, np.int8).reshape(-1, KEY_BYTES)
    places: list[int] = _distances(np.frombuffer(key, np.int8), table).argsort().tolist()
    return places[:_SHORTLIST]


@kernel
def _key(departures: FloatArray) -> Int8Array:
    """From each probe to the next, since a cropped copy shifts the whole fit a little."""
    key = np.empty(KEY_BYTES, np.int8)
    for i in range(len(departures) - 1):
        for k in range(2):
            steps = round((departures[i + 1, k] - departures[i, k]) / _STEP)
            key[2 * i + k] = min(max(steps, -127), 127)
    return key


@kernel
def _distances(key: Int8Array, keys: Int8Array) -> FloatArray:
    """An unusual drawing's copies are less like it, so its distance from the mean is a credit."""
    mean, distances = np.zeros(KEY_BYTES, np.float32), np.empty(len(keys))
    for row in range(len(keys)):
        for n in range(KEY_BYTES):
            mean[n] += keys[row, n] * np.float32(1 / len(keys))
    most = np.float32(_MOST_STEPS)
    for row in range(len(keys)):
        apart = unusual = np.float32(0)
        for n in range(KEY_BYTES):
            value = np.float32(keys[row, n])
            apart += np.sqrt(min(abs(value - np.float32(key[n])), most))
            unusual += np.sqrt(min(abs(value - mean[n]), most))
        distances[row] = apart - unusual / 2
    return distances
