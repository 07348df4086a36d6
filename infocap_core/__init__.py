"""Gesture matching and movement throughput. Knows nothing of HTTP, SQL or keys."""

from infocap_core.errors import InfocapError
from infocap_core.formats import Motion, comparable, read_motion, read_trace
from infocap_core.information.throughput import Throughput, throughput
from infocap_core.matching.enrolment import Enrolment, checked_enrolment, enrol
from infocap_core.matching.model import LEVELS, DecisionModel, Level
from infocap_core.matching.template import Match, Template
from infocap_core.meter.rating import Strength, strength
from infocap_core.replay.copies import is_copy
from infocap_core.replay.fingerprints import fingerprint
from infocap_core.signal.movement import Movement
from infocap_core.trace import Trace
from infocap_core.warming import warm_up

__all__ = [
    "LEVELS",
    "DecisionModel",
    "Enrolment",
    "InfocapError",
    "Level",
    "Match",
    "Motion",
    "Movement",
    "Strength",
    "Template",
    "Throughput",
    "Trace",
    "checked_enrolment",
    "comparable",
    "enrol",
    "fingerprint",
    "is_copy",
    "read_motion",
    "read_trace",
    "strength",
    "throughput",
    "warm_up",
]
