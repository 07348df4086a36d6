"""From a few samples to a template, through the gates that keep a poor one out."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace

from infocap_core import limits
from infocap_core.errors import InfocapError
from infocap_core.matching.consistency import (
    refuse_cut_short,
    refuse_odd_one,
    refuse_other_fingers,
    usual_fingers,
)
from infocap_core.matching.profile import Profile
from infocap_core.matching.template import Template
from infocap_core.meter.rating import FAIR_SCORE, SCORE_BITS, Strength, rate, with_throughput
from infocap_core.replay.copies import copies_among
from infocap_core.replay.fingerprints import fingerprint
from infocap_core.signal.movement import Movement, movements
from infocap_core.trace import Trace, sample_list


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
        return _admit(movements(traces), FAIR_SCORE).template
    try:
        samples = movements(traces)
    except InfocapError as error:
        if error.code != "tracking_lost" or len(traces) == limits.MIN_SAMPLES:
            raise
        lost = error.details["sample_index"]
        return enrol([*traces[:lost], *traces[lost + 1 :]], check=False)
    fingers = usual_fingers(samples)
    alike = [sample for sample in samples if sample.fingers == fingers]
    if len(alike) < 2:
        refuse_other_fingers(samples)
    return Template(Profile.of(alike))


def checked_enrolment(traces: Iterable[Trace], min_strength: int = FAIR_SCORE) -> Enrolment:
    """As `enrol`, with the gesture's strength and a choice of the least that passes."""
    if min_strength not in range(len(SCORE_BITS) + 1):
        raise InfocapError(
            "invalid_option", f"min_strength must be 0 to {len(SCORE_BITS)}, not {min_strength!r}."
        )
    samples = movements(sample_list(traces, limits.MIN_SAMPLES))
    enrolment = _admit(samples, min_strength)
    return replace(enrolment, strength=with_throughput(enrolment.strength, samples))


def _admit(samples: list[Movement], min_strength: int) -> Enrolment:
    refuse_other_fingers(samples)
    refuse_cut_short(samples)  # first, since it makes a sound gesture look weak
    fingerprints = [fingerprint(sample) for sample in samples]
    copies = copies_among(fingerprints)
    distinct = [sample for index, sample in enumerate(samples) if index not in copies]
    strength = rate(distinct, wanted=max(min_strength, FAIR_SCORE))
    is_weak = strength.score < min_strength
    # Nobody should redraw one sample only to learn that the gesture will never do.
    if not is_weak or "not_repeatable" in strength.findings:
        if copies:
            raise InfocapError(
                "duplicate_samples", "This sample is a copy of an earlier one. Draw each afresh."
            ).in_sample(copies[0])
        refuse_odd_one(samples)
    if is_weak:
        raise InfocapError(
            "weak_gesture",
            f"The gesture scores {strength.score} of 4 and needs {min_strength}. "
            + " ".join([strength.warning, *strength.suggestions]),
            strength=asdict(with_throughput(strength, distinct)),
        )
    return Enrolment(Template(Profile.of(samples)), strength, fingerprints)
