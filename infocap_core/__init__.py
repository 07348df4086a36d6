"""Gesture matching and movement throughput. Knows nothing of HTTP, SQL or keys."""

import importlib
from typing import TYPE_CHECKING

from infocap_core.errors import InfocapError
from infocap_core.formats import read_trace
from infocap_core.information.throughput import Throughput
from infocap_core.matching.causes import Cause
from infocap_core.matching.enrolment import Enrolment, checked_enrolment, enrol
from infocap_core.matching.model import LEVELS, DecisionModel, Level
from infocap_core.matching.template import Match, Template
from infocap_core.meter.rating import Strength, strength
from infocap_core.replay.copies import is_copy
from infocap_core.replay.fingerprints import fingerprint
from infocap_core.signal.movement import Movement
from infocap_core.trace import Trace
from infocap_core.warming import warm_up

if TYPE_CHECKING:
    from infocap_core.motion import Motion, comparable, read_motion, throughput

__all__ = [
    "LEVELS",
    "Cause",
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


def __getattr__(name: str) -> object:
    """Motions belong to research, which no login loads."""
    if name in __all__:
        return getattr(importlib.import_module("infocap_core.motion"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
