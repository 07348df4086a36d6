"""Readers that turn what devices and people save into traces and motions. See docs/formats.md."""

from infocap_core.formats.corpus import Recording, read_corpus
from infocap_core.formats.document import EnvelopeSchema, trace_from_document
from infocap_core.formats.files import read_trace
from infocap_core.formats.motion.model import Motion, Skeleton
from infocap_core.formats.motion.pairing import comparable
from infocap_core.formats.motion.reading import MOTION_SUFFIXES, read_motion

__all__ = [
    "MOTION_SUFFIXES",
    "EnvelopeSchema",
    "Motion",
    "Recording",
    "Skeleton",
    "comparable",
    "read_corpus",
    "read_motion",
    "read_trace",
    "trace_from_document",
]
