"""Readers that turn what devices and people save into traces. See docs/formats.md."""

import importlib
from typing import TYPE_CHECKING

from infocap_core.formats.corpus import Recording, read_corpus
from infocap_core.formats.document import EnvelopeSchema, trace_from_document
from infocap_core.formats.files import read_trace

if TYPE_CHECKING:
    from infocap_core.motion import comparable, read_motion

__all__ = [
    "EnvelopeSchema",
    "Recording",
    "comparable",
    "read_corpus",
    "read_motion",
    "read_trace",
    "trace_from_document",
]


def __getattr__(name: str) -> object:
    """Motions belong to research, which no login loads."""
    if name in __all__:
        return getattr(importlib.import_module("infocap_core.motion"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
