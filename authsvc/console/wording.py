"""A user's events in plain words, with what to tell them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from authsvc.accounts.audit import AuditEvent
from authsvc.accounts.throttle import LOCK_AT
from infocap_core import Cause

_FALLBACK = "sign in another way, or with a recovery code"

# How it was drawn, and the advice.
CAUSES: dict[Cause, tuple[str, str]] = {
    "other_gesture": (
        "as another gesture altogether",
        f"If that was not you, somebody is guessing. If you forgot it, {_FALLBACK}, "
        "and set up a new one.",
    ),
    "smaller": ("smaller than usual", "Draw it as large as when you set it up."),
    "larger": ("larger than usual", "Draw it as small as when you set it up."),
    "slower": ("more slowly than usual", "Draw it in one easy movement, without taking care."),
    "faster": ("faster than usual", "Take your usual time."),
    "turned": ("at an angle", "Hold the device the way you did when you set it up."),
    "cut_short": ("only in part", "Draw all of it, without a long pause between strokes."),
    "other_fingers": ("with other fingers", "Use as many fingers as when you set it up."),
    "detail": (
        "much as usual, but unlike in its detail",
        f"Try again, sitting still. Or {_FALLBACK}, so that it learns from these tries.",
    ),
}

_UNKNOWN_DEVICE = (
    "this device is not one of theirs",
    f"Use your usual device. Or {_FALLBACK}, and add this one.",
)
_BAD_CAPTURE = ("the drawing did not come through", "Draw it again, in one go and inside the pad.")
_HAND_LOST = ("the sensor lost their hand", "Keep your hand over the sensor, and wipe its glass.")
_REFUSALS = {
    "throttled": ("they had to wait after failed tries", "Wait, or have us unlock you."),
    "locked": ("they were locked out", "Use a recovery code, or have us unlock you."),
    "unknown_device": _UNKNOWN_DEVICE,
    "invalid_signature": _UNKNOWN_DEVICE,
    "signature_required": _UNKNOWN_DEVICE,
    "weak_gesture": (
        "the new gesture was too easy to guess",
        "Choose a longer one, with more turns.",
    ),
    "inconsistent_samples": (
        "the new gesture's drawings differed",
        "Draw it the same way each time.",
    ),
    "duplicate_samples": ("one drawing was sent twice", "Draw the gesture afresh each time."),
    "sensor_mismatch": (
        "it came from another kind of sensor",
        "Use the kind that you set it up on.",
    ),
    "invalid_trace": _BAD_CAPTURE,
    "no_movement": _BAD_CAPTURE,
    "broken_clock": _BAD_CAPTURE,
    "tracking_lost": _HAND_LOST,
    "missing_point": _HAND_LOST,
    "coarse_clock": ("the browser blurs its clock", "Use another browser."),
    "trace_too_large": _BAD_CAPTURE,
}
_EVENTS = {
    "enrolled": "Set up a gesture",
    "replaced": "Replaced their gesture",
    "accepted": "Signed in",
    "confirmed": "Proved in another way that the failed tries were theirs",
    "recovery_codes_issued": "Got new recovery codes",
    "recovered": "Used a recovery code",
    "recovery_failed": "Typed a wrong recovery code",
    "locked": f"Locked out, after {LOCK_AT} failures",
    "unlocked": "Unlocked",
    "exported": "Their data was exported",
    "gesture_deleted": "A gesture was deleted",
    "device_key_added": "Added a device",
    "device_key_revoked": "A device was removed",
}
_ADVICE = {
    "locked": _REFUSALS["locked"][1],
    "recovery_failed": "Each code works once, and only those of your newest set.",
}
_TONES = {
    "accepted": "good",
    "refused": "fair",
    "recovery_failed": "fair",
    "rejected": "bad",
    "locked": "bad",
}


@dataclass(frozen=True, slots=True)
class Entry:
    """Like events in a row are one entry, at the time of the latest."""

    at: datetime
    times: int
    tone: str
    what: str
    advice: str
    gesture: str | None
    api_key_id: str | None


def timeline(events: Iterable[AuditEvent]) -> list[Entry]:
    entries = []
    runs = groupby(events, lambda e: (_words(e), e.gesture, e.api_key_id, e.at.date()))
    for ((what, advice), gesture, key_id, _), alike in runs:
        run = list(alike)
        times, tone = sum(each.count or 1 for each in run), _TONES.get(run[0].event, "")
        entries.append(Entry(run[0].at, times, tone, what, advice, gesture, key_id))
    return entries


def duration(seconds: int) -> str:
    return f"{seconds} s" if seconds < 120 else f"{math.ceil(seconds / 60)} min"


def _words(event: AuditEvent) -> tuple[str, str]:
    if event.event == "refused":
        unusual = (
            f"the app's call was refused with {event.code}",
            "It is not you. We will pass it on.",
        )
        why, advice = _REFUSALS.get(event.code or "", unusual)
        return f"Turned away: {why}", advice
    if event.reason == "replay":
        return (
            "Rejected: a copy of an earlier drawing",
            "Somebody may have a recording of your gesture. Set up a new one.",
        )
    if event.causes:
        how, tips = zip(*(CAUSES[cause] for cause in event.causes), strict=True)
        return f"Rejected: drawn {' and '.join(how)}", " ".join(tips)
    return _EVENTS.get(event.event, event.event.capitalize()), _ADVICE.get(event.event, "")
