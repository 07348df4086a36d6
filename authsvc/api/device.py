"""The calls that a phone or a browser makes with a challenge's token."""

from authsvc.accounts import budgets, enrolment, login
from authsvc.accounts.binding import OfferedKey
from authsvc.accounts.device_calls import DeviceCall
from authsvc.api import metrics, schemas
from authsvc.api.bodies import read_samples, read_trace
from authsvc.api.endpoint import ONE_TRACE, SAMPLES, Routes
from authsvc.vault.device_keys import parse_public_key
from infocap_core import Strength, strength

route = Routes()


@route("POST", "/v1/device/strength", "enrol", limits=SAMPLES, budget=budgets.STRENGTH)
def device_strength(call: DeviceCall, body: schemas.StrengthRequest) -> Strength:
    """Rate a gesture while it is being enrolled."""
    call.require_unused()
    return strength(read_samples(body.samples))


@route(
    "POST",
    "/v1/device/enrolments",
    "enrol",
    201,
    limits=SAMPLES,
    budget=budgets.ENROLMENT,
    errand="enrolment",
)
def device_enrol(call: DeviceCall, body: schemas.DeviceEnrolmentRequest) -> enrolment.Enrolled:
    """Enrol the gesture that the challenge names."""
    return enrolment.enrol_device(call, read_samples(body.samples), _offered(body))


@route(
    "POST",
    "/v1/device/verifications",
    "verify",
    200,
    404,
    423,
    429,
    limits=ONE_TRACE,
    budget=budgets.LOGIN,
    errand="login",
)
def device_verify(
    call: DeviceCall, body: schemas.DeviceVerificationRequest
) -> schemas.DeviceVerdict:
    """Log in, and get an assertion for the backend if accepted."""
    outcome = login.verify_device(call, read_trace(body.trace), _offered(body))
    metrics.count_login(call.caller, outcome)
    verdict = outcome.verdict
    return schemas.DeviceVerdict(
        verdict.accepted,
        verdict.attempts_left,
        outcome.assertion,
        verdict.attempt,
        verdict.retry_after,
    )


def _offered(
    body: schemas.DeviceEnrolmentRequest | schemas.DeviceVerificationRequest,
) -> OfferedKey | None:
    if body.device_key is None:
        return None
    return OfferedKey(parse_public_key(body.device_key), body.device_name)
