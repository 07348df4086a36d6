"""What a column's name says that it holds."""

import re

_MS_PER_UNIT = {
    unit: milliseconds
    for milliseconds, units in {
        1e3: "s sec secs second seconds",
        1.0: "ms msec millis millisecond milliseconds",
        1e-3: "us \N{GREEK SMALL LETTER MU}s usec micros microsecond microseconds",
        1e-4: "100ns",
        1e-6: "ns nsec nanos nanosecond nanoseconds",
    }.items()
    for unit in units.split()
}
_UNIT_WORDS = {*_MS_PER_UNIT, "in", "px", "pixel", "pixels", "dp", "pt", "mm"}
_PLACE = "(pos|position|coord|coordinate|location|client|page|screen|offset|touch|pen|tip){0,2}"
_NUMBERED = "(id|no|nr|num|number|idx|index)?"
_ROLES = {
    "t": re.compile("t|ts|ticks|elapsed|(event|elapsed|unix|epoch)?time(stamp)?s?"),
    "x": re.compile(f"{_PLACE}x{_PLACE}"),
    "y": re.compile(f"{_PLACE}y{_PLACE}"),
    "z": re.compile(f"{_PLACE}z{_PLACE}"),
    "pressure": re.compile("p|(pen|touch)?(pressure|force)"),
    "stroke": re.compile(f"(stroke|track|segment){_NUMBERED}"),
    "finger": re.compile(f"(finger|pointer|contact|joint){_NUMBERED}|touchid|identifier"),
}
_COUNTER = re.compile(f"(frame|sample|row)s?{_NUMBERED}|unnamed0")
_TIME_WORDS = {"time", "timestamp", "date", "datetime", "ticks"}
# U+FFFD stays in its word, or the micro sign of another code page would leave "s" for seconds.
_WORD = re.compile(r"(?:[^\W_]|\ufffd)+")
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")


def role_of(name: str) -> str | None:
    """One of t, x, y, z, pressure, stroke and finger, or None for any other column."""
    stem = stem_of(name)
    if not stem and ms_per_unit(name) and words_of(name) != ["s"]:
        return "t"
    return next((role for role, pattern in _ROLES.items() if pattern.fullmatch(stem)), None)


def stem_of(name: str) -> str:
    """The name without its unit, case or punctuation: "Time Stamp (ms)" gives "timestamp"."""
    return "".join(word for word in words_of(name) if word not in _UNIT_WORDS)


def ms_per_unit(name: str) -> float | None:
    """Milliseconds in the unit of time that the name gives, if it gives one."""
    return next((_MS_PER_UNIT[word] for word in words_of(name) if word in _MS_PER_UNIT), None)


def is_clock(name: str) -> bool:
    """Whether the column tells the time or counts frames."""
    return tells_time(name) or counts_frames(name)


def is_time_step(name: str) -> bool:
    """Whether the column holds the time since the row before."""
    return stem_of(name) in ("dt", "deltat", "deltatime", "timedelta")


def tells_time(name: str) -> bool:
    words = set(words_of(name))
    says_time = bool(words & _TIME_WORDS and words.isdisjoint("xyz"))
    return says_time or role_of(name) == "t" or is_time_step(name)


def counts_frames(name: str) -> bool:
    words = set(words_of(name))
    is_counter = _COUNTER.fullmatch(stem_of(name)) is not None
    return is_counter or ("frame" in words and words.isdisjoint({*_TIME_WORDS, *"xyz"}))


def words_of(name: str) -> list[str]:
    return _WORD.findall(_CAMEL_HUMP.sub(" ", name).casefold())
