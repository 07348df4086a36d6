"""A corpus as accounts: who enrols with what, and who then tries to log in."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Literal

import numpy as np

from infocap_core.errors import InfocapError
from infocap_core.formats import Recording
from infocap_core.limits import MIN_SAMPLES
from infocap_core.matching.sketch import sketch, turn_onto
from infocap_core.signal.movement import movements
from infocap_core.trace import Trace

# A lookalike is somebody else's own drawing of the same shape or word.
Kind = Literal["owner", "forgery", "lookalike", "stranger"]
IMPOSTORS: tuple[Kind, ...] = ("forgery", "lookalike", "stranger")
Capture = Trace | InfocapError

# Other people's sketches of one shape differ by 0.2 to 0.55, and unrelated ones by 0.8 or more.
_SAME_SHAPE_COST = 0.65
_SKETCHED_FRAMES = 300
_PAIRS_SAMPLED = 15


@dataclass(frozen=True, slots=True)
class Account:
    """One subject's one gesture. The owner's attempts are in order, with impostors between."""

    subject: str
    samples: list[Trace]
    attempts: list[tuple[Kind, Capture]]


def accounts(recordings: Sequence[Recording], samples: int, others: int) -> list[Account]:
    """Enrol with the first `samples` captures, or fewer where that leaves no two to try.

    Each account meets all its forgeries, and at most `others` lookalikes and as many strangers.
    """
    genuine: dict[tuple[str, str], list[Capture]] = defaultdict(list)
    forged: dict[tuple[str, str], list[Capture]] = defaultdict(list)
    for recording in recordings:
        group = genuine if recording.kind == "genuine" else forged
        group[recording.subject, recording.gesture].append(recording.trace)
    traces = [(key, t) for key, group in genuine.items() for t in group if isinstance(t, Trace)]
    if genuine and not traces:
        first, *_ = next(iter(genuine.values()))
        raise InfocapError("invalid_corpus", f"No genuine trace is usable. The first: {first}")
    subjects, gestures, sensors = (
        np.unique(labels, return_inverse=True)[1]
        for labels in (
            [subject for (subject, _), _ in traces],
            [gesture for (_, gesture), _ in traces],
            [trace.sensor for _, trace in traces],
        )
    )
    first_row = {key: row for row, (key, _) in reversed(list(enumerate(traces)))}
    by_gesture: dict[str, list[Trace]] = defaultdict(list)
    for (_, gesture), row in first_row.items():
        by_gesture[gesture].append(traces[row][1])
    shared = {gesture for gesture, drawn in by_gesture.items() if _is_one_shape(drawn)}

    rng, result = np.random.default_rng(0), []
    for key, captures in genuine.items():
        count = max(min(samples, len(captures) - 2), MIN_SAMPLES)
        if len(captures) <= count:
            continue
        if key not in first_row:  # Every capture was unusable: a failure to enrol, to be counted.
            result.append(Account(key[0], [], _interleaved(captures[count:], [])))
            continue
        row = first_row[key]
        other = (subjects != subjects[row]) & (sensors == sensors[row])
        alike = (gestures == gestures[row]) & (key[1] in shared)
        impostors: list[tuple[Kind, Capture]] = [("forgery", trace) for trace in forged[key]]
        pools: dict[Kind, np.ndarray] = {"lookalike": other & alike, "stranger": other & ~alike}
        for kind, pool in pools.items():
            picks = rng.choice(np.flatnonzero(pool), min(others, pool.sum()), replace=False)
            impostors += [(kind, traces[pick][1]) for pick in picks]
        enrolment = [capture for capture in captures[:count] if isinstance(capture, Trace)]
        result.append(Account(key[0], enrolment, _interleaved(captures[count:], impostors)))
    if not result:
        raise InfocapError(
            "invalid_corpus",
            f"No subject has more than {MIN_SAMPLES} genuine traces of one gesture, so there is "
            "nothing to enrol and then try.",
        )
    return result


def _interleaved(
    own: list[Capture], impostors: list[tuple[Kind, Capture]]
) -> list[tuple[Kind, Capture]]:
    attempts: list[tuple[Kind, Capture]] = []
    for step, capture in enumerate(own):
        attempts += [("owner", capture), *impostors[step :: len(own)]]
    return attempts


def _is_one_shape(drawn: list[Trace]) -> bool:
    """Whether a label names a shape that all drew, or, like "signature", each one's own."""
    costs = []
    for pair in islice(pairwise(drawn), _PAIRS_SAMPLED):
        try:
            a, b = (sketch(movement, _SKETCHED_FRAMES) for movement in movements(pair))
        except InfocapError:
            continue
        costs.append(turn_onto(a, b)[1] / a.size)
    return bool(costs) and bool(np.median(costs) < _SAME_SHAPE_COST)
