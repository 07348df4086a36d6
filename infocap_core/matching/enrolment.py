"""From a few samples to a template, through the gates that keep a poor one out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field

import numpy as np

from infocap_core import limits
from infocap_core.errors import InfocapError
from infocap_core.matching.fingerprints import fingerprint
from infocap_core.matching.habits import LENGTH
from infocap_core.matching.replay import is_copy
from infocap_core.matching.template import LOWEST_SCORE, Template
from infocap_core.meter.rating import FAIR_SCORE, SCORE_BITS, Strength, rate, with_throughput
from infocap_core.signal.movement import Movement, movements
from infocap_core.trace import Trace, sample_list

# Far below any login's threshold: first samples vary, and only a different gesture should fail.
ODD_SCORE = -3.5


@dataclass(frozen=True, slots=True)
class Enrolment:
    """`fingerprints` are those of the samples, for telling a later replay of one."""

    template: Template
    strength: Strength
    fingerprints: list[bytes] = field(repr=False)


def enrol(traces: Iterable[Trace], check: bool = True) -> Template:
    """A template from 3 to 10 samples, in the order drawn. Refuses a weak or inconsistent gesture.

    `check=False` turns those gates off, for evaluation. A sample that cannot be aligned with the
    rest, and that the person would be asked to draw again, is then left out.
    """
    traces = sample_list(traces, limits.MIN_SAMPLES)
    if check:
        samples = movements(traces)
        _pass_gates(samples, FAIR_SCORE)
        return Template.of(samples)
    try:
        samples = movements(traces)
    except InfocapError as error:
        if error.code != "tracking_lost" or len(traces) == limits.MIN_SAMPLES:
            raise
        lost = error.details["sample_index"]
        return enrol([*traces[:lost], *traces[lost + 1 :]], check=False)
    fingers = _usual_fingers(samples)
    alike = [sample for sample in samples if sample.fingers == fingers]
    if len(alike) < 2:
        _refuse_other_fingers(samples)
    return Template.of(alike)


def checked_enrolment(traces: Iterable[Trace], min_strength: int = FAIR_SCORE) -> Enrolment:
    """As `enrol`, with the gesture's strength and a choice of the least that passes."""
    if min_strength not in range(len(SCORE_BITS) + 1):
        raise InfocapError(
            "invalid_option", f"min_strength must be 0 to {len(SCORE_BITS)}, not {min_strength!r}."
        )
    samples = movements(sample_list(traces, limits.MIN_SAMPLES))
    strength = with_throughput(_pass_gates(samples, min_strength), samples)
    return Enrolment(Template.of(samples), strength, [fingerprint(sample) for sample in samples])


def _pass_gates(samples: list[Movement], min_strength: int) -> Strength:
    _refuse_other_fingers(samples)
    strength = rate(samples, wanted=max(min_strength, FAIR_SCORE))
    is_weak = strength.score < min_strength
    # Nobody should redraw one sample only to learn that the gesture will never do.
    if not is_weak or "not_repeatable" in strength.findings:
        _refuse_copies(samples)
        _refuse_odd_one(samples)
    if is_weak:
        raise InfocapError(
            "weak_gesture",
            f"The gesture scores {strength.score} of 4 and needs {min_strength}. "
            + " ".join([strength.warning, *strength.suggestions]),
            strength=asdict(with_throughput(strength, samples)),
        )
    return strength


def _usual_fingers(samples: list[Movement]) -> int:
    return Counter(sample.fingers for sample in samples).most_common(1)[0][0]


def _refuse_other_fingers(samples: list[Movement]) -> None:
    usual = _usual_fingers(samples)
    for index, sample in enumerate(samples):
        if sample.fingers != usual:
            raise InfocapError(
                "inconsistent_samples",
                f"This sample has {sample.fingers} finger(s) down at once and the others have "
                f"{usual}. Draw it again.",
            ).in_sample(index)


def _refuse_copies(samples: list[Movement]) -> None:
    fingerprints = [fingerprint(sample) for sample in samples]
    for index, outline in enumerate(fingerprints):
        if is_copy(outline, fingerprints[:index]):
            raise InfocapError(
                "duplicate_samples", "This sample is a copy of an earlier one. Draw each afresh."
            ).in_sample(index)


def _refuse_odd_one(samples: list[Movement]) -> None:
    """Try each sample as a login against the rest."""
    scores = [
        Template.of(samples[:index] + samples[index + 1 :]).verify(sample).score
        for index, sample in enumerate(samples)
    ]
    if (lowest := min(scores)) >= ODD_SCORE:
        return
    odd = scores.index(lowest)
    if lowest == LOWEST_SCORE:
        # Beside one sample that was cut short, it is the sound ones that are vetoed as too long.
        lengths = Template.of(samples).references.habits[:, LENGTH]
        odd = int(np.abs(lengths - np.median(lengths)).argmax())
    raise InfocapError(
        "inconsistent_samples", "This sample is unlike the others. Draw it again."
    ).in_sample(odd)
