import pytest

from authsvc.accounts.binding import MAX_DEVICE_KEYS
from tests.authsvc.support.client import DeviceKey
from tests.authsvc.support.people import OTHER, STRANGER, attempt, samples

COOKIE = "c" * 32


@pytest.fixture
def phone(app):
    device = app.challenge("alice", "enrol", key := DeviceKey(), browser=COOKIE)
    device.enrol(samples(), device_name="Phone").expect(201)
    return key


def devices(app):
    return app.call("GET", "/v1/users/alice/devices")["devices"]


def test_a_device_is_listed_and_revoked_for_all_of_a_users_gestures(app, phone, clock):
    app.challenge("alice", "enrol", phone, name="air").enrol(samples(OTHER)).expect(201)
    [before] = devices(app)
    assert (before["name"], before["gestures"]) == ("Phone", ["air", "default"])
    clock.advance(60)
    assert not app.challenge("alice", key=phone).verify(STRANGER.draw())["accepted"]
    assert devices(app) == [before]
    assert app.challenge("alice", key=phone).verify(attempt())["accepted"]
    assert devices(app)[0]["last_used_at"] > before["last_used_at"]
    path = f"/v1/users/alice/devices/{before['id']}"
    assert [app.call("DELETE", path).status for _ in range(2)] == [204, 404]
    for name, trace in (("default", attempt(1)), ("air", attempt(1, OTHER))):
        assert app.challenge("alice", key=phone, name=name).verify(trace).status == 403


def test_a_new_device_joins_by_the_backends_word_and_the_gesture(app, phone):
    tablet = DeviceKey()
    assert app.challenge("alice", key=tablet).introduce(attempt()).status == 403
    assert not app.challenge("alice", key=tablet, new_device=True).introduce(OTHER.draw())[
        "accepted"
    ]
    assert len(devices(app)) == 1
    assert app.challenge("alice", key=tablet, new_device=True).introduce(attempt(), "Tablet")[
        "accepted"
    ]
    assert [device["name"] for device in devices(app)] == ["Phone", "Tablet"]
    assert app.challenge("alice", key=phone).verify(attempt(1))["accepted"]


def test_nobody_offers_a_key_that_they_do_not_hold(app, phone):
    device = app.challenge("alice", key=phone, new_device=True)
    body = {"trace": attempt(), "device_key": DeviceKey().public}
    assert device.post("verifications", body).refusal == (403, "invalid_signature")


def test_a_forgotten_gesture_on_a_new_phone_enrols_even_with_no_room_for_its_key(app, phone):
    idle, *_ = (app.bind("alice", DeviceKey())["id"] for _ in range(MAX_DEVICE_KEYS - 1))
    assert app.challenge("alice", key=phone).verify(attempt())["accepted"]
    device = app.challenge("alice", "enrol", DeviceKey(), replace=True, new_device=True)
    device.enrol(samples(OTHER)).expect(201)
    keys = app.call("GET", "/v1/users/alice/gestures/default/device-keys")["device_keys"]
    assert (len(keys), idle in [key["id"] for key in keys]) == (MAX_DEVICE_KEYS, False)
    assert app.challenge("alice", key=phone).verify(attempt(0, OTHER))["accepted"]


def test_the_backends_cookie_renews_a_lost_key(app, phone):
    fresh = DeviceKey()
    assert app.challenge("alice", key=fresh, browser="x" * 32).introduce(attempt()).status == 403
    assert app.challenge("alice", key=fresh, browser=COOKIE).introduce(attempt())["accepted"]
    assert len(devices(app)) == 1
    assert app.challenge("alice", key=phone).verify(attempt(1)).status == 403


def test_a_passed_challenge_is_redeemed_once_for_its_own_user(app, phone):
    def is_redeemed(device, user="alice"):
        body = {"challenge": device.challenge_id}
        return app.call("POST", f"/v1/users/{user}/redemptions", body)["passed"]

    failed, passed = (app.challenge("alice", key=phone) for _ in range(2))
    assert not is_redeemed(passed)
    assert not failed.verify(STRANGER.draw())["accepted"]
    assert passed.verify(attempt())["accepted"]
    assert not is_redeemed(failed)
    assert not is_redeemed(passed, "bob")
    assert sorted(map(is_redeemed, [passed, passed])) == [False, True]
    assert passed.verify(attempt())["accepted"]  # a repeat of the request
    assert not is_redeemed(passed)
