"""New devices, forgotten gestures and recovery codes, on the hosted page."""

import pytest

from tests.authsvc.support.hosted import Browser, Login
from tests.authsvc.support.people import OTHER, STRANGER, attempt, near_miss, samples


@pytest.fixture
def codes(app, phone):
    return app.call("POST", "/v1/users/alice/recovery-codes")["codes"]


def devices(app):
    return app.call("GET", "/v1/users/alice/devices")["devices"]


def test_an_enrolment_ends_with_codes_and_a_mere_login_gets_none(app):
    first = Login(app).start(allow="enrol").enrol()
    assert first.screen() == "codes"
    assert len(first.call("codes")["codes"]) == app.status("alice")["recovery_codes"] == 10
    assert first.claims()["amr"] == ["enrolment", "swk"]
    for number, (allow, screen) in enumerate([("enrol", "done"), ("recovery_codes", "codes")]):
        login = Login(app, first.browser).start(allow=allow)
        assert login.screen() == "login"
        assert login.draw(attempt(number))["accepted"]
        assert login.screen() == screen
        assert ("codes" in login.call("codes")) == (screen == "codes")


@pytest.mark.parametrize("word", ["a code", "the backend's"])
def test_a_new_device_needs_the_gesture_and_a_word_and_logs_out_no_other(app, phone, codes, word):
    login = Login(app).start(allow="enrol")
    assert login.screen() == "new_device"
    assert app.audit("user=alice")[0]["code"] == "unknown_device"
    assert login.draw(attempt(0)).refusal == (403, "invalid_signature")
    if word == "a code":
        assert login.call("recover", code=codes[0])["accepted"]
    else:
        login = Login(app).start(allow="add_device")
        assert login.call("finish")["code"] == "not_allowed"
    assert not login.draw(STRANGER.draw())["accepted"]
    assert len(devices(app)) == 1
    assert login.draw(attempt(1))["accepted"]
    assert login.claims()["amr"] == ["gesture", "swk"]
    for number, browser in enumerate((phone, login.browser), 2):
        assert Login(app, browser).start().draw(attempt(number))["accepted"]


@pytest.mark.parametrize("word", ["a code", "the backend's"])
def test_a_forgotten_gesture_is_replaced_on_a_new_phone(app, phone, codes, word):
    login = Login(app).start(allow="" if word == "a code" else "replace")
    if word == "a code":
        assert login.call("recover", code=codes[0])["accepted"]
    assert login.enrol(samples(OTHER)).screen() == "done"
    for number, browser in enumerate((phone, login.browser)):
        assert Login(app, browser).start().draw(attempt(number, OTHER))["accepted"]


def test_a_code_lets_the_owner_in_once_and_confirms_the_tries_of_that_login(app, phone, codes):
    login = Login(app, phone).start()
    assert not login.draw(near_miss())["accepted"]
    assert not login.call("recover", code="wrong")["accepted"]
    assert login.call("finish")["code"] == "not_allowed"
    assert all(login.call("recover", code=code)["accepted"] for code in codes[:2])
    assert app.status("alice")["recovery_codes"] == 9
    assert app.audit("user=alice")[0]["learned"] == 1
    assert (login.screen(), login.claims()["amr"]) == ("recovered", ["otp"])
    assert not Login(app).start().call("recover", code=codes[0])["accepted"]


def test_a_browser_that_lost_its_key_but_kept_its_cookie_is_still_the_same_device(app, phone):
    wiped = Browser(cookies=phone.cookies)
    login = Login(app, wiped).start()
    assert login.screen() == "login"
    assert login.draw(attempt())["accepted"]
    [device] = devices(app)
    assert Login(app, Browser(phone.key)).start().screen() == "new_device"
    app.call("DELETE", f"/v1/users/alice/devices/{device['id']}").expect(204)
    for browser in (wiped, Browser(cookies=phone.cookies)):
        assert Login(app, browser).start().draw(attempt(1)).refusal == (403, "invalid_signature")


def test_one_users_cookie_is_no_device_of_another(app, phone):
    bobs = Login(app).start("bob", allow="enrol").enrol(samples(OTHER)).browser
    assert Login(app, bobs).start().draw(attempt()).refusal == (403, "invalid_signature")
