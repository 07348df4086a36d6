"""Turning a request's bytes into checked values, without letting them take the worker's memory."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

import msgspec

from infocap_core import InfocapError, Trace
from infocap_core.formats import trace_from_document
from infocap_core.trace import TraceSchema

# Decoded, two bytes of JSON can become a hundred of Python objects, so values are counted first.
# The largest trace in our own form has 250,000; LeapJS frames carry much that is never used.
MAX_TRACE_VALUES = 1_000_000
MAX_BODY_VALUES = 3_000_000
_MAX_STRING_BYTES = 256 * 2**10
# JSON, as far as its strings are short. A run between escapes is matched whole, for speed.
_SHORT_STRINGS = re.compile(rb'(?:[^"]*+"[^"\\]{0,262144}+(?:\\.[^"\\]{0,1024}+){0,256}+")*+[^"]*+')
_TRACE = msgspec.json.Decoder(TraceSchema)

Schema = TypeVar("Schema", bound=msgspec.Struct)


def decode(body: bytes, schema: type[Schema]) -> Schema:
    _check_values(body, MAX_BODY_VALUES, "body_too_large", "The body")
    _check_strings(body)
    with _refusing():
        return msgspec.json.decode(body, type=schema)


def decode_query(query: Mapping[str, list[str]], schema: type[Schema]) -> Schema:
    if any(len(values) > 1 for values in query.values()):
        raise InfocapError("invalid_request", "Give each query parameter only once.")
    # Only numbers are read from their text. Lax rules for all would take `0.5` for a time.
    numbers = {each.name for each in msgspec.structs.fields(schema) if type(each.default) is int}
    given = {
        name: int(value) if name in numbers and re.fullmatch("[0-9]{1,9}", value) else value
        for name, [value] in query.items()
    }
    with _refusing():
        return msgspec.convert(given, schema)


def read_trace(raw: msgspec.Raw) -> Trace:
    text = bytes(raw)
    _check_values(text, MAX_TRACE_VALUES, "trace_too_large", "The trace")
    with _refusing():
        with suppress(msgspec.ValidationError):  # Nearly every trace is in our own form.
            return Trace.from_schema(_TRACE.decode(text))
        try:
            document = msgspec.json.decode(text)
        except msgspec.ValidationError:
            # A number such as 1e999. As an infinity it is refused by its track and field.
            document = msgspec.json.Decoder(float_hook=float).decode(text)
    return trace_from_document(document)


def read_samples(samples: Sequence[msgspec.Raw]) -> list[Trace]:
    traces = []
    for index, sample in enumerate(samples):
        try:
            traces.append(read_trace(sample))
        except InfocapError as error:
            raise error.in_sample(index) from None
    return traces


def _check_values(text: bytes, limit: int, code: str, what: str) -> None:
    # Every value but the first follows one of these three characters.
    if len(text) > limit and sum(map(text.count, b",[{")) > limit:
        raise InfocapError(code, f"{what} holds more than the limit of {limit:,} JSON values.")


def _check_strings(body: bytes) -> None:
    """Decoded and then quoted in a refusal, a string takes twenty times its size."""
    sound = len(body) > _MAX_STRING_BYTES and _SHORT_STRINGS.match(body)
    # What is left is short if the body was merely cut, and the decoder then says so.
    if sound and len(body) - sound.end() > _MAX_STRING_BYTES:
        raise InfocapError("invalid_request", "The body holds a string of over 256 KiB.")


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except msgspec.ValidationError as error:
        raise InfocapError("invalid_request", f"{error}.".replace("$.", "")) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InfocapError(
            "invalid_json", f"The body is not JSON, which has no NaN or Infinity: {error}."
        ) from None
    except RecursionError:
        raise InfocapError("invalid_json", "The body's JSON is nested too deeply.") from None
