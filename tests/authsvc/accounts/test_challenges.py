import random

import jwt
import pytest

from authsvc.accounts.budgets import ENROLMENT, LOGIN, STRENGTH
from tests.authsvc.support.client import at_once, send
from tests.authsvc.support.people import OTHER, STRANGER, attempt, circle, samples


def test_a_device_enrols_and_logs_in_and_the_backend_checks_the_assertion(server, app):
    assert app.challenge("alice", "enrol", name="phone").enrol(samples()).status == 201
    device = app.challenge("alice", name="phone")
    reply = device.verify(attempt())
    assert set(reply.json) == {"accepted", "attempts_left", "assertion"}
    keys = jwt.PyJWKClient(f"{server.url}/.well-known/jwks.json")
    key = keys.get_signing_key_from_jwt(reply["assertion"])
    claims = jwt.decode(reply["assertion"], key, ["ES256"], audience=app.name)
    assert (claims["sub"], claims["gesture"]) == ("alice", "phone")
    assert (claims["challenge"], claims["exp"] - claims["iat"]) == (device.challenge_id, 120)
    assert claims["jti"]
    with pytest.raises(jwt.InvalidAudienceError):
        jwt.decode(reply["assertion"], key, ["ES256"], audience="another-app")


def test_a_rejected_device_learns_nothing_of_how_close_it_came(app):
    app.enrol("alice")
    for left, trace in ((4, STRANGER.draw()), (3, samples()[0])):
        device = app.challenge("alice")
        expected = {"accepted": False, "attempts_left": left, "attempt": device.challenge_id}
        assert device.verify(trace).json == expected


@pytest.mark.parametrize(("trace", "failures"), [(attempt(), 0), (STRANGER.draw(), 1)])
def test_the_same_request_gets_its_first_result_again_uncounted(app, trace, failures):
    app.enrol("alice")
    device = app.challenge("alice")
    replies = [*at_once(device.verify, [trace] * 8), device.verify(trace)]
    assert len({reply.expect(200).body for reply in replies}) == 1
    assert replies[0]["accepted"] == (failures == 0)
    assert app.status("alice")["failures"] == failures
    assert len(app.audit("user=alice")) == 2


def test_a_challenge_buys_one_guess(app):
    app.enrol("alice")
    device = app.challenge("alice")
    replies = at_once(device.verify, [STRANGER.draw(repeat) for repeat in range(6)])
    assert sorted(reply.status for reply in replies) == [200] + [409] * 5
    assert device.verify(attempt()).refusal == (409, "challenge_used")
    assert app.status("alice")["failures"] == 1


def test_a_malformed_capture_and_a_wait_leave_the_challenge_usable(app, clock):
    app.enrol("alice")
    app.fail("alice", 5)
    device = app.challenge("alice")
    assert device.verify({"sensor": "touch", "tracks": []}).status == 422
    assert device.verify(STRANGER.draw()).status == 429
    clock.advance(30)
    assert device.verify(attempt())["accepted"]


def test_a_login_challenge_lasts_2_minutes_and_its_reply_a_little_longer(app, clock):
    app.enrol("alice")
    used, unused = app.challenge("alice"), app.challenge("alice")
    clock.advance(110)
    first = used.verify(attempt())
    clock.advance(10)
    assert unused.verify(STRANGER.draw()).refusal == (401, "challenge_expired")
    assert used.verify(attempt())["assertion"] == first["assertion"]
    clock.advance(110)
    assert used.verify(attempt()).refusal == (401, "challenge_expired")
    assert app.status("alice")["failures"] == 0


def test_an_enrolment_challenge_lasts_10_minutes_and_survives_a_refusal(app, clock):
    device, late = app.challenge("alice", "enrol"), app.challenge("bob", "enrol")
    assert device.enrol([circle(n) for n in range(5)]).refusal == (422, "weak_gesture")
    clock.advance(590)
    first = device.enrol(samples()).expect(201)
    assert device.enrol(samples()).expect(201).body == first.body
    assert device.enrol(samples(OTHER)).refusal == (409, "challenge_used")
    assert device.post("strength", {"samples": samples()}).refusal == (409, "challenge_used")
    clock.advance(10)
    assert late.enrol(samples()).refusal == (401, "challenge_expired")


def test_the_work_that_an_enrolment_challenge_buys_is_bounded(app):
    device = app.challenge("alice", "enrol")
    meter = {"samples": samples()[:1]}
    statuses = [device.post("strength", meter).status for _ in range(STRENGTH.calls + 1)]
    assert statuses == [200] * STRENGTH.calls + [409]
    for _ in range(ENROLMENT.calls - STRENGTH.calls):
        assert device.enrol(samples()[:2]).status == 422
    assert device.enrol(samples()).refusal == (409, "challenge_exhausted")


@pytest.mark.parametrize("body", [{"trace": {"sensor": "touch", "tracks": []}}, {"odd": 1}])
def test_a_call_that_is_refused_counts_against_its_token_too(app, body):
    app.enrol("alice")
    device = app.challenge("alice")
    assert {device.post("verifications", body).status for _ in range(LOGIN.calls)} == {422}
    assert device.verify(attempt()).refusal == (409, "challenge_exhausted")
    assert app.status("alice")["failures"] == 0


def test_the_reply_to_a_tokens_last_call_can_be_fetched_again(app):
    app.enrol("alice")
    device = app.challenge("alice")
    for _ in range(LOGIN.calls - 1):
        device.post("verifications", {})
    assert device.verify(attempt())["assertion"] == device.verify(attempt())["assertion"]


def test_outsize_work_spends_a_token_sooner_however_small_its_body(app):
    def ten_fingers(repeat):
        t = list(range(0, 60_001, 1000))
        rng = random.Random(repeat)
        tracks = [
            {"t": t} | {a: rng.choices(range(900), k=len(t)) for a in "xy"} for _ in range(10)
        ]
        return {"sensor": "touch", "tracks": tracks}

    device, body = app.challenge("alice", "enrol"), {"samples": list(map(ten_fingers, range(10)))}
    served = 0
    while (reply := device.post("strength", body)).status == 200:
        served += 1
    assert reply.refusal == (409, "challenge_exhausted")
    assert 0 < served <= STRENGTH.calls / 2
    assert device.enrol(samples()).status == 201


def test_only_a_challenge_that_says_so_replaces_a_gesture(app):
    early = app.challenge("alice", "enrol")
    app.enrol("alice")
    assert early.enrol(samples(OTHER)).refusal == (409, "already_enrolled")
    assert app.try_challenge("alice", "enrol").refusal == (409, "already_enrolled")
    assert app.challenge("alice", "enrol", replace=True).enrol(samples(OTHER)).status == 201


@pytest.mark.parametrize("field", [{"name": "other"}, {"replace": True}, {"user": "bob"}])
def test_a_device_cannot_change_what_the_backend_fixed(app, field):
    refused = app.challenge("alice", "enrol").enrol(samples(), **field)
    assert refused.refusal == (422, "invalid_request")


def test_each_credential_opens_only_its_own_calls(app):
    app.enrol("alice")
    login, enrolment = app.challenge("alice"), app.challenge("alice", "enrol", replace=True)
    assert login.enrol(samples()).refusal == (401, "invalid_challenge")
    assert login.post("strength", {"samples": samples()}).refusal == (401, "invalid_challenge")
    assert enrolment.verify(attempt()).refusal == (401, "invalid_challenge")
    assert send(app.port, "GET", "/v1/users/alice", token=login.token).status == 401
    assert app.call("POST", "/v1/device/verifications", {"trace": attempt()}).status == 401


def test_a_login_challenge_needs_a_gesture(app):
    assert app.try_challenge("alice", "verify").refusal == (404, "not_enrolled")
