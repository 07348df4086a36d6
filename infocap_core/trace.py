"""One recorded gesture, validated once at the door."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from infocap_core import limits
from infocap_core.arrays import FloatArray, IntArray
from infocap_core.errors import InfocapError

Sensor = Literal["touch", "leap"]
AXES: dict[Sensor, str] = {"touch": "xy", "leap": "xyz"}

_PointName = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9_.-]{1,32}$(?!\n)")]
_Side = Annotated[float, msgspec.Meta(ge=1 / limits.MAX_COORDINATE, le=limits.MAX_COORDINATE)]


class Surface(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """The size of the pad that a touch trace was drawn on, in the trace's units."""

    width: _Side
    height: _Side


class TrackSchema(msgspec.Struct, forbid_unknown_fields=True):
    """One touch contact, or one named point of a hand, as columns of equal length."""

    t: list[float]
    x: list[float]
    y: list[float]
    z: list[float] | None = None
    pressure: list[float] | None = None
    name: _PointName | None = None


class TraceSchema(msgspec.Struct, forbid_unknown_fields=True):
    """One gesture. Times are milliseconds on one clock, from any origin."""

    sensor: Sensor
    tracks: list[TrackSchema]
    surface: Surface | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Track:
    """`t` is (points,) milliseconds and `coordinates` is (axes, points), both as recorded."""

    t: FloatArray = field(repr=False)
    coordinates: FloatArray = field(repr=False)
    pressure: tuple[float, ...] | None = field(repr=False)
    name: str | None


@dataclass(frozen=True, slots=True, eq=False)
class Trace:
    """A gesture within the limits, with finite numbers. Build one with `from_dict`.

    `table` is (1 + axes, points): the times and coordinates of every track in turn. Track n is
    its columns from `edges[n]` to `edges[n + 1]`.
    """

    sensor: Sensor
    names: tuple[str | None, ...]
    table: FloatArray = field(repr=False)
    edges: IntArray = field(repr=False)
    pressures: tuple[tuple[float, ...] | None, ...] = field(repr=False)
    surface: Surface | None

    def __post_init__(self) -> None:
        if self.surface and self.sensor != "touch":
            raise _invalid(f"surface does not belong in a {self.sensor} trace.")

    @classmethod
    def from_dict(cls, data: object) -> "Trace":
        """Validate the trace's JSON form, or raise `invalid_trace` or `trace_too_large`."""
        try:
            schema = _schema(data)
        except msgspec.ValidationError as error:
            raise _invalid(f"This is not a trace: {str(error).replace('$.', '')}.") from None
        return cls.from_schema(schema)

    @classmethod
    def from_schema(cls, schema: TraceSchema) -> "Trace":
        """As `from_dict`, for a document that msgspec has already decoded."""
        tracks = schema.tracks
        edges = [0, *accumulate([len(track.t) for track in tracks])]
        _check_size(len(tracks), points=edges[-1])
        _check_names(schema)
        _check_columns(schema)
        return cls(
            schema.sensor,
            tuple([track.name for track in tracks]),
            _table(schema, points=edges[-1]),
            np.array(edges),
            tuple([tuple(track.pressure) if track.pressure else None for track in tracks]),
            schema.surface,
        )

    @property
    def tracks(self) -> tuple[Track, ...]:
        parts = (self.table[:, start:end] for start, end in pairwise(self.edges))
        return tuple(
            Track(part[0], part[1:], pressure, name)
            for part, pressure, name in zip(parts, self.pressures, self.names, strict=True)
        )

    def to_dict(self) -> dict[str, Any]:
        """The JSON form that `from_dict` reads."""
        tracks = []
        for track in self.tracks:
            columns: dict[str, Any] = {} if track.name is None else {"name": track.name}
            columns["t"] = track.t.tolist()
            columns.update(zip(AXES[self.sensor], track.coordinates.tolist(), strict=True))
            if track.pressure is not None:
                columns["pressure"] = list(track.pressure)
            tracks.append(columns)
        surface = {"surface": msgspec.structs.asdict(self.surface)} if self.surface else {}
        return {"sensor": self.sensor, "tracks": tracks, **surface}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trace) and self.to_dict() == other.to_dict()


def sample_list(traces: Iterable[Trace], fewest: int) -> list[Trace]:
    """A caller's samples of one gesture, checked for their kind and number."""
    if isinstance(traces, dict | str) or not isinstance(traces, Iterable):
        raise _invalid(f"Expected a list of traces, not one {type(traces).__name__}.")
    samples = list(traces)
    if not fewest <= len(samples) <= limits.MAX_SAMPLES:
        raise InfocapError(
            "sample_count",
            f"This takes {fewest} to {limits.MAX_SAMPLES} samples, not {len(samples)}. "
            "Five are advised.",
        )
    for index, sample in enumerate(samples):
        if not isinstance(sample, Trace):
            raise not_a_trace(sample).in_sample(index)
    return samples


def not_a_trace(value: object) -> InfocapError:
    return _invalid(
        f"Expected a Trace, not {type(value).__name__}. "
        "Build one with Trace.from_dict or read_trace."
    )


def _schema(data: object) -> TraceSchema:
    if isinstance(data, dict) and isinstance(tracks := data.get("tracks"), list):
        _check_track_count(len(tracks))
        try:
            return msgspec.convert(data, TraceSchema)
        except msgspec.ValidationError:  # It takes only Python's own lists and numbers.
            plain = [_without_numpy(track) for track in tracks]
            data = data | {"tracks": plain, "surface": _without_numpy(data.get("surface"))}
    return msgspec.convert(data, TraceSchema)


def _without_numpy(fields: object) -> object:
    if not isinstance(fields, dict):
        return fields
    return {name: _plain_column(column) for name, column in fields.items()}


def _plain_column(column: object) -> object:
    if isinstance(column, np.ndarray | np.number):
        return column.tolist()
    if isinstance(column, list | tuple) and len(column) <= limits.MAX_POINTS:
        return [value.item() if isinstance(value, np.number) else value for value in column]
    return column


def _invalid(message: str) -> InfocapError:
    return InfocapError("invalid_trace", message)


def _too_large(message: str) -> InfocapError:
    return InfocapError("trace_too_large", message)


def _check_track_count(count: int) -> None:
    if count > limits.MAX_TRACKS:
        raise _too_large(f"The trace has {count} tracks and the limit is {limits.MAX_TRACKS}.")


def _check_size(tracks: int, points: int) -> None:
    if not tracks:
        raise _invalid("The trace has no tracks: nothing was drawn.")
    _check_track_count(tracks)
    if points > limits.MAX_POINTS:
        raise _too_large(f"The trace has {points:,} points and the limit is {limits.MAX_POINTS:,}.")


def _check_names(schema: TraceSchema) -> None:
    if schema.sensor != "leap":
        return
    names = [track.name for track in schema.tracks]
    for index, name in enumerate(names):
        if name is None:
            raise _invalid(f"tracks[{index}].name is missing: name the point, such as 'index'.")
        if name in names[:index]:
            raise _invalid(f"tracks[{index}].name repeats '{name}': send one track for each point.")


def _check_columns(schema: TraceSchema) -> None:
    for index, track in enumerate(schema.tracks):
        if (track.z is None) == (schema.sensor == "leap"):
            fault = "is missing from" if track.z is None else "does not belong in"
            raise _invalid(f"tracks[{index}].z {fault} a {schema.sensor} trace.")
        if not (count := len(track.t)):
            raise _invalid(f"tracks[{index}].t is empty: a track needs a point, with its time.")
        for name in ("x", "y", "z", "pressure"):
            if (column := getattr(track, name)) is not None and len(column) != count:
                raise _invalid(
                    f"tracks[{index}].{name} has {len(column)} values "
                    f"but tracks[{index}].t has {count}."
                )


def _table(schema: TraceSchema, points: int) -> FloatArray:
    """Every number is checked at once: a call into NumPy costs more than a stroke's points."""
    rows = ("t", *AXES[schema.sensor])
    numbers: list[float] = []
    for name in (*rows, "pressure"):
        for track in schema.tracks:
            numbers += getattr(track, name) or ()
    values = np.frombuffer(struct.pack(f"{len(numbers)}d", *numbers))
    starts = (0, points)  # of the times, and of all else
    first_ms, least = np.minimum.reduceat(values, starts).tolist()
    last_ms, most = np.maximum.reduceat(values, starts).tolist()
    # NaN spreads to both ends of its range, and fails every comparison.
    if not (
        max(-first_ms, last_ms) <= limits.MAX_TIME_MS and max(-least, most) <= limits.MAX_COORDINATE
    ):
        _refuse_wild_number(schema)
    if last_ms - first_ms > limits.MAX_DURATION_MS:
        raise _too_large(
            f"The trace lasts {(last_ms - first_ms) / 1000:.6g} s and the limit is "
            f"{limits.MAX_DURATION_MS // 1000} s. Times must be milliseconds on one clock."
        )
    return values[: len(rows) * points].reshape(len(rows), points)


def _refuse_wild_number(schema: TraceSchema) -> None:
    for index, track in enumerate(schema.tracks):
        for name in ("t", "x", "y", "z", "pressure"):
            bound = limits.MAX_TIME_MS if name == "t" else limits.MAX_COORDINATE
            for point, value in enumerate(getattr(track, name) or ()):
                if not abs(value) <= bound:
                    raise _invalid(
                        f"tracks[{index}].{name}[{point}] must be a finite number "
                        f"no larger than {bound:g}."
                    )
