"""The shapes of requests and replies. They validate requests and make the OpenAPI document."""

from datetime import date, datetime
from typing import Annotated

import msgspec
from msgspec import Meta

from authsvc.accounts.confirmation import MAX_ATTEMPTS
from authsvc.accounts.devices import Device, DeviceKey
from authsvc.accounts.directory import DEFAULT_LIMIT, MAX_LIMIT, MAX_SEARCH
from authsvc.accounts.names import DEFAULT_GESTURE, Name
from authsvc.accounts.users import GestureStatus
from authsvc.store.audit import Event
from authsvc.store.challenges import Purpose
from infocap_core import limits
from infocap_core.formats import EnvelopeSchema
from infocap_core.trace import TraceSchema

TRACE_FORMS = (TraceSchema, EnvelopeSchema)

# Left undecoded until its size is known to be safe; `bodies.read_trace` then checks its form.
RawTrace = Annotated[
    msgspec.Raw,
    Meta(
        extra_json_schema={
            "oneOf": [{"$ref": f"#/components/schemas/{form.__name__}"} for form in TRACE_FORMS]
        }
    ),
]
Samples = Annotated[list[RawTrace], Meta(min_length=1, max_length=limits.MAX_SAMPLES)]
PublicKey = Annotated[
    str, Meta(max_length=256, description="A P-256 key: base64 of its DER SubjectPublicKeyInfo.")
]
DeviceName = Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f-\x9f]{1,64}$(?!\n)")]
Attempts = Annotated[list[str], Meta(max_length=MAX_ATTEMPTS)]
TypedCode = Annotated[str, Meta(max_length=100)]
Instant = Annotated[datetime, Meta(tz=True)]
PageSize = Annotated[int, Meta(ge=1, le=MAX_LIMIT)]


class Request(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    pass


class StrengthRequest(Request, frozen=True):
    samples: Samples


class EnrolmentRequest(Request, frozen=True):
    samples: Samples
    name: Name = DEFAULT_GESTURE
    replace: bool = False


class VerificationRequest(Request, frozen=True):
    trace: RawTrace
    name: Name = DEFAULT_GESTURE


class ConfirmationRequest(Request, frozen=True):
    attempts: Attempts


class RecoveryRequest(Request, frozen=True):
    code: TypedCode
    attempts: Attempts = []


class RedemptionRequest(Request, frozen=True):
    challenge: str


class ChallengeRequest(Request, frozen=True):
    purpose: Purpose
    name: Name = DEFAULT_GESTURE
    replace: bool = False
    require_device_key: bool = True
    new_device: bool = False
    browser: Annotated[str, Meta(min_length=32, max_length=256)] | None = None


class DeviceKeyRequest(Request, frozen=True):
    public_key: PublicKey
    device_name: DeviceName | None = None


class DeviceEnrolmentRequest(Request, frozen=True):
    samples: Samples
    device_key: PublicKey | None = None
    device_name: DeviceName | None = None


class DeviceVerificationRequest(Request, frozen=True):
    trace: RawTrace
    device_key: PublicKey | None = None
    device_name: DeviceName | None = None


class AuditQuery(Request, frozen=True):
    user: Name | None = None
    before: Annotated[str, Meta(pattern=r"^[0-9a-f]{24}$(?!\n)")] | None = None
    limit: PageSize = DEFAULT_LIMIT
    event: Event | None = None
    since: Instant | None = None
    until: Instant | None = None


class UsersQuery(Request, frozen=True):
    search: Annotated[str, Meta(max_length=MAX_SEARCH)] = ""
    after: Name | None = None
    limit: PageSize = DEFAULT_LIMIT


class StatisticsQuery(Request, frozen=True):
    since: date | None = None
    until: date | None = None


class DeviceVerdict(msgspec.Struct, omit_defaults=True):
    """Never a score or a reason, which would let a forger climb.

    An acceptance has an `assertion`, and a rejection an `attempt`. Both are for the backend.
    """

    accepted: bool
    attempts_left: int
    assertion: str | None = None
    attempt: str | None = None
    retry_after: int = 0


class Gestures(msgspec.Struct):
    gestures: list[GestureStatus]


class DeviceKeys(msgspec.Struct):
    device_keys: list[DeviceKey]


class Devices(msgspec.Struct):
    devices: list[Device]


class KeySet(msgspec.Struct):
    keys: list[dict[str, str]]


class Health(msgspec.Struct):
    status: str


class Problem(msgspec.Struct):
    """RFC 9457. `code` is stable, and some codes add members, such as `sample_index`."""

    type: str
    title: str
    status: int
    code: str
    detail: str
