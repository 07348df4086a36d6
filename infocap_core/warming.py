"""Compiling ahead of the first request."""

from infocap_core.matching.enrolment import checked_enrolment
from infocap_core.matching.template import Template
from infocap_core.meter.rating import strength
from infocap_core.replay.copies import is_copy
from infocap_core.replay.index import likeliest, search_key
from infocap_core.synthesis import Writer
from infocap_core.trace import Trace


def warm_up() -> None:
    """Compile or load every kernel, and import what is imported late, by using each once."""
    for writer in (Writer(0), Writer(0, fingers=2), Writer(0, "leap")):
        attempt, *samples = (Trace.from_dict(writer.draw(repeat)) for repeat in range(4))
        enrolment = checked_enrolment(samples, 0)
        Template.from_bytes(enrolment.template.to_bytes()).adapt(attempt)
        enrolment.template.causes(attempt)
        strength([attempt])
    own = enrolment.fingerprints
    is_copy(own[0], own)
    likeliest(key := search_key(own[0], own[1]), key)
