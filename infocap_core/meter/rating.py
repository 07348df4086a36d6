"""From samples to a score, a reason and advice. docs/research/strength.md derives the method."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

from infocap_core.arrays import Float32Array
from infocap_core.meter.advice import ADVICE
from infocap_core.meter.cost import Cost, drawing_cost
from infocap_core.meter.course import POINTS, course, flat_paths, is_jitter
from infocap_core.meter.patterns import repeat_mismatch
from infocap_core.meter.published import published_bps
from infocap_core.replay.copies import copies_among
from infocap_core.replay.fingerprints import fingerprint
from infocap_core.signal.movement import Movement, movements
from infocap_core.trace import Trace, sample_list

SCORE_BITS = (10, 32, 80, 128)  # the least for scores 1 to 4
FAIR_SCORE = 2

# A login must tolerate another day's drawing, however well today's samples agree.
_LEAST_ERROR = 0.07
_USUAL_MISMATCH = 0.04
# Warping brings even unrelated scribbles about this close, and then nothing is left to count.
_CHANCE_MISMATCH = 0.55
_UNREPEATABLE_MISMATCH = 0.15


@dataclass(frozen=True, slots=True)
class Strength:
    """`bits` is repeatable information, and not the length of a key.

    `throughput_bps` is the published figure at 60 Hz. One sample has none, and is `provisional`.
    `findings` holds a stable code for each of `suggestions`, and `warning` explains the first.
    """

    score: int
    bits: float
    throughput_bps: float | None
    provisional: bool
    warning: str
    suggestions: tuple[str, ...]
    findings: tuple[str, ...]


def strength(traces: Iterable[Trace]) -> Strength:
    """Rate a gesture from 0 to 4, from 1 to 10 samples of it. Copies of a sample count as one."""
    samples = movements(sample_list(traces, fewest=1))
    if len(samples) > 1:
        copies = copies_among([fingerprint(sample) for sample in samples])
        samples = [sample for index, sample in enumerate(samples) if index not in copies]
    return with_throughput(rate(samples), samples)


def with_throughput(rating: Strength, samples: list[Movement]) -> Strength:
    return rating if rating.provisional else replace(rating, throughput_bps=published_bps(samples))


def rate(samples: list[Movement], wanted: int = FAIR_SCORE) -> Strength:
    """All but the published throughput, which takes longest and decides nothing.

    A score under `wanted` always comes with advice.
    """
    drawings = [[course(path, POINTS) for path in paths] for paths in flat_paths(samples)]
    provisional = len(samples) == 1
    mismatch = _USUAL_MISMATCH if provisional else _mismatch(drawings)
    # Each of two samples carries half of their mismatch.
    error = _LEAST_ERROR + mismatch / 2 + (mismatch / _CHANCE_MISMATCH) ** 2
    costs = sorted((drawing_cost(fingers, error) for fingers in drawings), key=lambda c: c.bits)
    if provisional and is_jitter(samples[0]):  # A second sample would show that it never repeats.
        costs = [Cost(0.0)]
    typical = costs[(len(costs) - 1) // 2]
    bits = fmean(cost.bits for cost in costs)
    score = bisect_right(SCORE_BITS, bits)
    unrepeatable = mismatch > _UNREPEATABLE_MISMATCH
    found = {
        "not_repeatable": unrepeatable,
        "copied_fingers": typical.copied_fingers,
        "repeated_motif": typical.repeated_motif,
        "common_shape": typical.common_shape is not None,
        "too_short": score < wanted and not unrepeatable and not typical.repeated_motif,
    }
    findings = tuple(code for code in ADVICE if found[code])
    return Strength(
        score=score,
        bits=bits,
        throughput_bps=None,
        provisional=provisional,
        warning=ADVICE[findings[0]].warning.format(shape=typical.common_shape) if findings else "",
        suggestions=tuple(ADVICE[code].suggestion for code in findings),
        findings=findings,
    )


def _mismatch(drawings: list[list[Float32Array]]) -> float:
    """The difference between two samples, finger by finger, over the closer half of the pairs.

    One odd sample in five spoils four pairs of the ten, so a median would be on the edge of a jump.
    """
    pairs = sorted(
        sum(map(repeat_mismatch, a, b)) / len(a) if len(a) == len(b) else _CHANCE_MISMATCH
        for a, b in combinations(drawings, 2)
    )
    return fmean(pairs[: (len(pairs) + 1) // 2])
