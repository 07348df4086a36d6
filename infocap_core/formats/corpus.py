"""Labelled recordings as JSON Lines, for measuring error rates."""

from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal

import msgspec

from infocap_core.errors import InfocapError
from infocap_core.formats.checks import conform, located, refusals_name
from infocap_core.formats.document import trace_from_document
from infocap_core.formats.json_text import decode_documents
from infocap_core.formats.text import MIB, as_path, decoded, read_bytes
from infocap_core.trace import Trace

MAX_CORPUS_BYTES = 256 * MIB

Kind = Literal["genuine", "forgery"]


@dataclass(frozen=True, slots=True)
class Recording:
    """One capture. A forgery's `subject` is its victim.

    `trace` is the refusal where the capture is unusable: that is a failure to acquire, to be
    counted, and no fault of the corpus.
    """

    subject: str
    gesture: str
    kind: Kind
    trace: Trace | InfocapError


class _Row(msgspec.Struct):
    subject: str | int
    gesture: str | int
    kind: Kind
    trace: dict[str, Any]


def read_corpus(path: str | PathLike[str]) -> list[Recording]:
    """The recordings of a `.jsonl` or `.jsonl.gz` file, in its order."""
    with refusals_name(file := as_path(path)):
        lines = decoded(read_bytes(file, MAX_CORPUS_BYTES)).split("\n")
        return [
            _recording(row, path, number)
            for number, line in enumerate(lines, start=1)
            for row in _rows(line, number)
        ]


def _rows(text: str, line: int) -> list[_Row]:
    try:
        documents = decode_documents(text, first_line=line)
        with refusals_name(f"line {line}"):
            return [conform(document, _Row, "a corpus row") for document in documents]
    except InfocapError as error:
        advice = "A corpus has one whole JSON object on each line."
        raise InfocapError("malformed_file", f"{error} {advice}") from None


def _recording(row: _Row, path: str | PathLike[str], line: int) -> Recording:
    subject, gesture = str(row.subject), str(row.gesture)
    if "\N{REPLACEMENT CHARACTER}" in subject + gesture:
        # Two people whose names differ only in that letter would be counted as one.
        raise InfocapError("malformed_file", f"line {line}: A name is not UTF-8. Save it as such.")
    try:
        return Recording(subject, gesture, row.kind, trace_from_document(row.trace))
    except InfocapError as error:
        return Recording(subject, gesture, row.kind, located(error, f"{path}: line {line}"))
