"""Contacts that may be no part of a touch gesture: palms, grazes and stray taps."""

from typing import NamedTuple

import numpy as np

from infocap_core.arrays import FloatArray, IntArray
from infocap_core.kernel import kernel
from infocap_core.trace import Trace

# A palm that follows the hand along a word has about an eighth of the fingertip's speed.
_IDLE_SPEED_SHARE = 0.25
# A briefer contact is judged as if it lasted this long, so that a dot's flick is no stroke.
_SHORTEST_MS = 100.0
# Steps under this share of the widest contact are a sensor's jitter, and no travel.
_JITTER_SHARE = 0.03
# A contact that wanders less than this share of a simultaneous stroke is at rest.
_STILL_SHARE = 0.12
# Dots lie within this share of the writing's diagonal from it, and are over within this time.
_NEAR_SHARE = 0.25
_TAP_MS = 250.0

_BELONGS, _RESTING, _PALM, _DOT = range(4)
# The columns of a contact's measures. The four edges of its box are low x and y, then high.
_START, _END, _EXTENT, _TRAVEL, _LOW, _HIGH = 0, 1, 2, 3, 4, 6


class Strays(NamedTuple):
    """Track numbers, from the certain to the doubtful.

    `resting` contacts keep still beside a stroke. `palms` slide beside one, or linger far from the
    writing. `dots` come before or after it, or far from it: the most remote is first.
    """

    resting: list[int]
    palms: list[int]
    dots: list[int]

    @classmethod
    def of(cls, trace: Trace) -> "Strays":
        """Judged before the tracks' clocks are, since a palm's may be anything."""
        kinds, remoteness = _classified(trace.table, trace.edges)
        found: list[list[int]] = [[], [], [], []]
        for track, kind in enumerate(kinds.tolist()):
            found[kind].append(track)
        found[_DOT].sort(key=lambda track: -remoteness[track])
        return cls(found[_RESTING], found[_PALM], found[_DOT])


@kernel
def _classified(table: FloatArray, edges: IntArray) -> tuple[IntArray, FloatArray]:
    """Each contact's kind, and how far it is from the writing: in diagonals, plus seconds."""
    contacts = _measures(table, edges)
    kinds, remoteness = np.zeros(len(contacts), np.int64), np.zeros(len(contacts))
    writes = _writes(contacts)
    writing = contacts[contacts[:, _TRAVEL].argmax()].copy()
    for n in range(len(contacts)):
        if writes[n]:
            for k in (_START, _LOW, _LOW + 1):
                writing[k] = min(writing[k], contacts[n, k])
            for k in (_END, _HIGH, _HIGH + 1):
                writing[k] = max(writing[k], contacts[n, k])
    diagonal = _diagonal(writing) + 1e-12
    for n in range(len(contacts)):
        own, widest_met = contacts[n], 0.0
        for m in range(len(contacts)):
            if writes[m] and m != n and _gap(own, contacts[m], _START, _END) == 0:
                widest_met = max(widest_met, contacts[m, _EXTENT])
        if own[_EXTENT] < _STILL_SHARE * widest_met:
            kinds[n] = _RESTING
        elif not writes[n]:
            across = _gap(own, writing, _LOW, _HIGH), _gap(own, writing, _LOW + 1, _HIGH + 1)
            away, apart_ms = np.hypot(*across) / diagonal, _gap(own, writing, _START, _END)
            remoteness[n] = away + apart_ms / 1000
            if widest_met > 0 or (away > _NEAR_SHARE and own[_END] - own[_START] > _TAP_MS):
                kinds[n] = _PALM
            elif away > _NEAR_SHARE or apart_ms > 0:
                kinds[n] = _DOT
    return kinds, remoteness


@kernel
def _measures(table: FloatArray, edges: IntArray) -> FloatArray:
    contacts, widest = np.zeros((len(edges) - 1, _HIGH + 2)), 0.0
    for n in range(len(contacts)):
        for row, (low, high) in enumerate(((_START, _END), (_LOW, _HIGH), (_LOW + 1, _HIGH + 1))):
            least = most = table[row, edges[n]]
            for i in range(edges[n], edges[n + 1]):
                least, most = min(least, table[row, i]), max(most, table[row, i])
            contacts[n, low], contacts[n, high] = least, most
        contacts[n, _EXTENT] = _diagonal(contacts[n])
        widest = max(widest, contacts[n, _EXTENT])
    for n in range(len(contacts)):
        last = edges[n]
        for i in range(edges[n], edges[n + 1]):
            squares = (table[1, i] - table[1, last]) ** 2 + (table[2, i] - table[2, last]) ** 2
            if squares > (_JITTER_SHARE * widest) ** 2:
                contacts[n, _TRAVEL] += np.sqrt(squares)
                last = i
    return contacts


@kernel
def _writes(contacts: FloatArray) -> IntArray:
    """1 for each contact that keeps up with the speed at which most of the ink is laid."""
    speeds, weighted, total = np.empty(len(contacts)), 0.0, 1e-12
    for n in range(len(contacts)):
        travel = contacts[n, _TRAVEL]
        speeds[n] = travel / max(contacts[n, _END] - contacts[n, _START], _SHORTEST_MS)
        weighted, total = weighted + travel * speeds[n], total + travel
    writes = np.empty(len(contacts), np.int64)
    for n in range(len(contacts)):
        writes[n] = speeds[n] >= _IDLE_SPEED_SHARE * weighted / total
    return writes


@kernel
def _diagonal(box: FloatArray) -> float:
    return float(np.hypot(box[_HIGH] - box[_LOW], box[_HIGH + 1] - box[_LOW + 1]))


@kernel
def _gap(a: FloatArray, b: FloatArray, low: int, high: int) -> float:
    """How far apart two ranges are, or 0 if they meet."""
    return float(max(a[low] - b[high], b[low] - a[high], 0.0))
