"""The code flow, and every way round it that must fail."""

import pytest
import requests

from tests.authsvc.support.client import at_once, send
from tests.authsvc.support.hosted import BACK, Browser, Login
from tests.authsvc.support.people import OTHER, OWNER, STRANGER, attempt, near_miss, samples
from tests.support.gestures import scoring, template_of


@pytest.fixture
def passed(app, phone):
    login = Login(app, phone).start()
    assert login.draw(attempt())["accepted"]
    return login


def test_the_id_token_names_the_pushed_user_and_how_they_came_in(server, passed):
    assert {"state": "a state", "iss": server.url}.items() < passed.answer().items()
    claims = passed.claims()
    assert (claims["iss"], claims["sub"], claims["nonce"]) == (server.url, "alice", "a nonce")
    assert (claims["acr"], claims["amr"]) == ("standard", ["gesture", "swk"])


def test_the_issuer_is_a_setting_and_no_header_changes_it(own):
    server = own.start("--issuer", "https://login.example/gestures/")
    forged = {"Host": "evil.example", "X-Forwarded-Host": "evil.example"}
    found = send(server.port, "GET", "/.well-known/openid-configuration", headers=forged)
    assert found["issuer"] == "https://login.example/gestures"
    assert found["token_endpoint"] == "https://login.example/gestures/oidc/token"
    login = Login(own.new_app(server, "--redirect-uri", BACK))
    cookie = login.try_open(login.try_push().json()["request_uri"]).headers["Set-Cookie"]
    assert cookie.startswith("__Host-")
    assert all(flag in cookie for flag in ("Secure", "HttpOnly", "SameSite=Lax", "Max-Age"))
    assert own.try_cli("serve", "--issuer", "http://login.example").exit_code == 2


@pytest.mark.parametrize(
    "change",
    [
        {"redirect_uri": BACK + "x"},
        {"redirect_uri": BACK.partition("?")[0]},
        {"redirect_uri": BACK.upper()},
        {"redirect_uri": None},
        {"code_challenge": None, "code_challenge_method": None},
        {"code_challenge_method": "plain"},
        {"code_challenge_method": None},
        {"login_hint": None},
        {"login_hint": "no spaces é"},
        {"login_hint": ["alice", "bob"]},
        {"response_type": "token"},
        {"scope": "email"},
        {"acr_values": "lenient"},
        {"allow": "everything"},
        {"prompt": "none"},
        {"client_id": "another"},
        {"request_uri": "urn:x"},
    ],
    ids=str,
)
def test_a_bad_push_is_refused_to_the_backend_and_never_by_redirect(app, change):
    reply = Login(app).try_push(**change)
    assert (reply.status_code, reply.history) == (400, [])
    assert reply.json()["error"]


def test_a_push_needs_the_apps_own_key(shared, server, app):
    for key in ("wrong", shared.new_app(server).key):
        reply = Login(type(app)(app.port, app.name, key)).try_push()
        assert (reply.status_code, reply.json()["error"]) == (401, "invalid_client")


@pytest.mark.parametrize(
    "uri",
    ["http://shop.example/back", "https://*.example/", "https://a.example/#x", "javascript:x"],
)
def test_an_unsafe_redirect_uri_cannot_be_listed(shared, app, uri):
    assert "cannot be" in shared.try_cli("apps", "set", app.name, "--redirect-uri", uri).stderr


def test_a_request_must_be_pushed_and_opens_once_for_its_own_app_in_time(app, clock):
    login = Login(app)
    first, second, late = (login.try_push().json()["request_uri"] for _ in range(3))
    assert login.try_open("", response_type="code", redirect_uri=BACK).status_code == 400
    assert login.try_open(first, client_id="another").status_code == 400
    assert login.redeem(first.rpartition(":")[2]).json()["error"] == "invalid_grant"
    assert [login.try_open(first).status_code for _ in range(2)] == [303, 400]
    assert sorted(r.status_code for r in at_once(login.try_open, [second] * 4)) == [303] + [400] * 3
    clock.advance(120)
    assert login.try_open(late).status_code == 400


def test_the_browser_cannot_change_the_user_or_what_is_allowed(app, phone):
    app.enrol("mallory", OTHER)
    query = {"login_hint": "mallory", "allow": "replace", "redirect_uri": "https://evil.example"}
    login = Login(app, phone).start(query=query)
    assert not login.draw(attempt(writer=OTHER))["accepted"]
    assert login.call("challenge", purpose="enrol")["code"] == "not_allowed"
    assert login.call("challenge", purpose="verify", user="mallory")["code"] == "invalid_request"
    assert login.call("finish")["code"] == login.call("codes")["code"] == "not_allowed"


def test_another_logins_success_finishes_nothing(app, phone, passed):
    other = Login(app, phone).start()
    assert app.challenge("alice", key=phone.key).verify(attempt(1))["accepted"]
    assert other.call("finish")["code"] == "not_allowed"


def test_a_code_works_once_for_its_own_app_verifier_and_redirect(shared, server, passed):
    code = passed.answer()["code"]
    thief = shared.new_app(server, "--redirect-uri", BACK)
    assert passed.redeem(code, by=thief).json()["error"] == "invalid_grant"
    assert passed.try_open(code).status_code == 400
    replies = at_once(passed.redeem, [code] * 4)
    assert sorted(reply.status_code for reply in replies) == [200, 400, 400, 400]
    assert passed.call("finish")["code"] == "login_expired"


@pytest.mark.parametrize(
    "change", [{"code_verifier": "v" * 43}, {"code_verifier": None}, {"redirect_uri": BACK + "x"}]
)
def test_a_code_sent_with_the_wrong_proof_is_spent(passed, change):
    code = passed.answer()["code"]
    assert [passed.redeem(code, **c).status_code for c in (change, {})] == [400, 400]


@pytest.mark.parametrize("end", ["time", "deletion"])
def test_a_code_ends_after_a_minute_or_with_its_user(app, passed, clock, end):
    code = passed.answer()["code"]
    clock.advance(60) if end == "time" else app.delete("alice")
    assert passed.redeem(code).json()["error"] == "invalid_grant"


def test_only_the_browser_that_opened_it_and_only_its_own_page_can_go_on(passed):
    device = Login(passed.app, passed.browser).start().device("verify")
    for foreign in ({"Origin": "https://evil.example"}, {"Sec-Fetch-Site": "same-site"}):
        assert passed.call("finish", foreign)["code"] == "origin_not_allowed"
        assert device.verify(attempt(1), headers=foreign).refusal == (403, "origin_not_allowed")
    as_form = requests.post(
        f"{passed.url}{passed.path}/finish", "{}", cookies=passed.browser.cookies
    )
    assert as_form.status_code == 403
    for cookies in ({}, Login(passed.app).start().browser.cookies):
        passed.browser = Browser(cookies=cookies)
        assert passed.call("finish")["code"] == "login_expired"


def test_acr_values_raise_the_level_for_one_login_and_never_lower_it(shared, app, phone):
    def is_accepted(number, **asked):
        borderline = scoring(template_of(OWNER), attempt(number), 0.2, 1).to_dict()
        return Login(app, phone).start(**asked).draw(borderline)["accepted"]

    assert not is_accepted(0, acr_values="strict")
    shared.cli("apps", "set", app.name, "--level", "strict")
    assert not is_accepted(1, acr_values="standard")
    shared.cli("apps", "set", app.name, "--level", "standard")
    assert is_accepted(2)
    login = Login(app, phone).start(acr_values="strict")
    assert login.draw(attempt(3))["accepted"]
    assert login.claims()["acr"] == "strict"


def test_only_a_user_with_no_gesture_enrols_and_only_if_allowed(app):
    unasked, allowed, late = Login(app).start(), *(Login(app).start(allow="enrol") for _ in "ab")
    assert (unasked.screen(), allowed.screen()) == ("not_enrolled", "enrol")
    assert unasked.call("challenge", purpose="enrol")["code"] == "not_allowed"
    waiting = late.device("enrol")
    app.enrol("alice", name="tablet")
    assert waiting.enrol(samples(OTHER)).refusal == (409, "already_enrolled")
    assert allowed.call("challenge", purpose="enrol")["code"] == "not_allowed"


def test_another_way_goes_back_with_the_failed_tries_which_the_app_can_confirm(app, phone):
    elsewhere = Login(app, phone).start().draw(near_miss(1))["attempt"]
    login = Login(app, phone).start()
    failed = [login.draw(trace)["attempt"] for trace in (near_miss(), STRANGER.draw())]
    answer = login.answer("abandon")
    assert (answer["error"], answer["state"], "code" in answer) == (
        "access_denied",
        "a state",
        False,
    )
    assert answer["attempts"].split() == failed
    assert elsewhere not in failed
    assert app.confirm("alice", *failed)["learned"] == 1


def test_one_login_buys_a_bounded_number_of_challenges(app, phone):
    login = Login(app, phone).start()
    assert all("token" in login.call("challenge", purpose="verify") for _ in range(30))
    assert login.call("challenge", purpose="verify")["code"] == "login_expired"
