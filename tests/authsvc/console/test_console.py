import re
from typing import get_args

import pytest
import requests
from playwright.sync_api import expect

from authsvc.accounts.throttle import FREE_TRIES, LOCK_AT, LONGEST_WAIT_S
from authsvc.console import wording
from authsvc.console.sign_ins import IDLE_S
from infocap_core import Cause
from tests.authsvc.support.client import DeviceKey
from tests.authsvc.support.people import attempt, sideways

HOSTILE = "<img src=x onerror=alert(1)>"


class Agent(requests.Session):
    def __init__(self, console, key):
        super().__init__()
        self.url = console.url
        self.home = self.post(f"{self.url}/sign-in", {"key": f" {key}\n"})

    def open(self, path):
        return self.get(f"{self.url}/{path}")

    def send_form(self, path, headers=None, **fields):
        [token] = re.findall(r'name="token" value="(.*?)"', self.home.text)
        return self.post(f"{self.url}/{path}", {"token": token} | fields, headers=headers)

    def is_signed_in(self):
        return "Sign out" in self.open("").text


def test_support_finds_a_locked_out_user_reads_the_cause_and_unlocks_them(
    shared, app, console, clock, new_tab
):
    shared.cli("apps", "set", app.name, "--title", HOSTILE)
    for name in ("alice+1@shop.example", "bob"):
        app.enrol(name)
    alice = "alice+1@shop.example"
    for number in range(LOCK_AT):
        clock.advance(LONGEST_WAIT_S if number >= FREE_TRIES else 0)
        assert not app.verify(alice, sideways(number % 3))["accepted"]
    app.verify(alice, attempt()).expect(423)
    path = "/v1/users/bob/gestures/default/device-keys"
    app.call("POST", path, {"public_key": DeviceKey().public, "device_name": HOSTILE}).expect(201)
    support = shared.support_of(app)

    page = new_tab(console.url).page
    page.get_by_label("API key").fill(support.key)
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator("h1")).to_contain_text(HOSTILE)
    page.get_by_role("link", name="bob").click()
    expect(page.locator("table")).to_contain_text(HOSTILE)
    page.get_by_role("link", name="Users").click()
    page.get_by_label("Find a user").fill("ALI")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="1 user")).to_be_visible()
    page.get_by_role("link", name=alice).click()
    expect(page.locator(".badge")).to_have_text("Locked out")
    expect(page.locator(".timeline")).to_contain_text("Turned away: they were locked out")
    expect(page.locator(".timeline")).to_contain_text("at an angle")
    expect(page.locator(".timeline")).to_contain_text("Hold the device the way")
    page.get_by_role("button", name="Unlock").click()
    expect(page.locator(".badge")).to_have_text("Can try")
    expect(page.locator(".timeline li").first).to_contain_text(support.key.split("_")[1])
    page.get_by_role("link", name="Older events").click()
    expect(page.locator(".timeline")).to_contain_text("Set up a gesture")
    assert app.verify(alice, attempt())["accepted"]

    page.get_by_role("link", name="Statistics").click()
    expect(page.get_by_role("img", name="Lockouts each day").locator("rect")).to_have_count(1)
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("API key")).to_be_visible()


@pytest.mark.parametrize(
    "forgery",
    [
        {"token": "é"},
        {"headers": {"Origin": "http://127.0.0.1:1"}},
        {"headers": {"Sec-Fetch-Site": "same-site"}},
    ],
)
def test_no_other_site_can_post(app, console, forgery):
    app.enrol("alice")
    app.fail("alice", 1)
    agent = Agent(console, app.key)
    assert agent.send_form("unlock", user="alice", **forgery).status_code == 403
    assert requests.post(f"{console.url}/unlock", {"user": "alice"}).status_code == 403
    assert app.status("alice")["failures"] == 1


def test_the_console_shows_one_app_runs_no_script_and_is_no_api(shared, server, app, console):
    app.enrol("alice")
    agent = Agent(console, shared.new_app(server).key)
    assert "alice" not in agent.home.text
    assert agent.open("user?user=alice").status_code == 404
    assert agent.send_form("unlock", user="alice").status_code == 404
    assert agent.open("v1/users").status_code == agent.get(server.url + "/user").status_code == 404
    assert agent.open("statistics?since=x").status_code == agent.open("user").status_code == 422
    assert HOSTILE not in agent.open(f"?search={HOSTILE}").text
    assert "script" not in agent.home.headers["Content-Security-Policy"]
    assert re.search("HttpOnly.*SameSite=Strict", agent.home.history[0].headers["Set-Cookie"])


def test_a_sign_in_ends_with_its_key_with_idling_and_on_signing_out(shared, app, console, clock):
    assert Agent(console, "wrong").home.status_code == 403
    support = shared.support_of(app)
    revoked, leaving, idle = (Agent(console, each.key) for each in (support, app, app))
    shared.cli("api-keys", "revoke", app.name, support.key.split("_")[1])
    leaving.send_form("sign-out")
    assert [each.is_signed_in() for each in (revoked, leaving, idle)] == [False, False, True]
    clock.advance(IDLE_S)
    assert not idle.is_signed_in()


def test_every_cause_has_its_words():
    assert set(wording.CAUSES) == set(get_args(Cause))
