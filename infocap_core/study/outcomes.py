"""What a study plans and finds, as plain values."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, stdev


@dataclass(frozen=True, slots=True)
class _Named:
    """The names of two recordings of the movement `group`."""

    group: str
    a: str
    b: str


@dataclass(frozen=True, slots=True)
class Comparison(_Named):
    """The names lead from the folder `root`."""

    root: Path = Path()


@dataclass(frozen=True, slots=True)
class Measurement(_Named):
    """`bps` is TP(a|b) over `frames` frames and `components` dimensions; the reverse is TP(b|a).

    A reduction mixes the features, so the shares by feature, marker and limb are those of
    `unreduced_bps`, which is TP(a|b) along the same path. `cutoff_hz` is 0 for no filter.
    A figure is None where it alone is refused, as when one feature is a copy. `dropped` names
    the features that were seldom seen, or that only one side has.
    """

    bps: float
    reverse_bps: float | None
    unaligned_bps: float | None
    unaligned_reverse_bps: float | None
    unreduced_bps: float | None
    bits: float
    frames: int
    components: int
    fps: float
    cutoff_hz: float
    alignment: str
    reduction: str
    by_feature: dict[str, float]
    by_marker: dict[str, float]
    by_limb: dict[str, float]
    dropped: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Failure(_Named):
    """A refusal's code and message. `b` is empty for a recording with no partner."""

    code: str
    message: str


Outcome = Measurement | Failure


@dataclass(frozen=True, slots=True)
class Summary:
    """Means over a group's comparisons, each the mean of its two directions."""

    group: str
    comparisons: int
    bps: float
    deviation_bps: float | None
    unaligned_bps: float | None


def summaries(outcomes: Iterable[Outcome]) -> list[Summary]:
    groups = defaultdict(list)
    for outcome in outcomes:
        if isinstance(outcome, Measurement):
            groups[outcome.group].append(outcome)
    return [_summary(group, measurements) for group, measurements in groups.items()]


def _summary(group: str, measurements: list[Measurement]) -> Summary:
    aligned = [fmean(_known(each.bps, each.reverse_bps)) for each in measurements]
    unaligned = [x for m in measurements for x in _known(m.unaligned_bps, m.unaligned_reverse_bps)]
    deviation = stdev(aligned) if len(aligned) > 1 else None
    mean_unaligned = fmean(unaligned) if unaligned else None
    return Summary(group, len(aligned), fmean(aligned), deviation, mean_unaligned)


def _known(*figures: float | None) -> list[float]:
    return [figure for figure in figures if figure is not None]
