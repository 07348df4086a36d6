"""docs/integration.md, as a reader would paste it: its backend is served, and its page is used."""

import importlib.util
import re
import sys

import pytest
from playwright.sync_api import expect

from tests.authsvc.support.deployment import ROOT
from tests.authsvc.support.people import OTHER, OWNER, STRANGER, near_miss
from tests.authsvc.test_docs import examples
from tests.clients.web.support.hosting import hosted

GUIDE = (ROOT / "docs" / "integration.md").read_text()
PASSWORD = "correct horse"


@pytest.fixture
def shop(tmp_path, monkeypatch, deployment, demo_server):
    (tmp_path / "static").mkdir()
    page = examples(GUIDE, "html").replace("http://127.0.0.1:8000", demo_server.url)
    (tmp_path / "static" / "index.html").write_text(page)
    (tmp_path / "shop.py").write_text(examples(GUIDE, "python"))
    api_key = deployment.cli("apps", "create", "shop")
    settings = {"SERVICE": demo_server.url, "API_KEY": api_key, "PASSWORD": PASSWORD}
    for name, value in (settings | {"SECRET_KEY": "s" * 64}).items():
        monkeypatch.setenv(name, value)
    spec = importlib.util.spec_from_file_location("shop", tmp_path / "shop.py")
    module = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, "shop", module)
    spec.loader.exec_module(module)
    with hosted(module.app) as origin:
        deployment.cli("apps", "set", "shop", "--origin", origin)
        yield origin


class Device:
    def __init__(self, tab, kind):
        self.tab, self.page = tab, tab.page
        self._status = tab.page.get_by_role("status")
        expect(self._status).to_contain_text("Draw to log in")
        self.page.get_by_label("Device").select_option(kind)
        self.page.get_by_label("Password").fill(PASSWORD)

    def press(self, name):
        return self._answer(self.page.get_by_role("button", name=name).click)

    def draw(self, writer, repeat):
        return self.trace(writer.draw(repeat, 60))

    def trace(self, drawing):
        return self._answer(lambda: self.tab.draw_to_fit(drawing))

    def enrol(self, writer):
        self.press("Enrol")
        assert [self.draw(writer, repeat) for repeat in range(5)][-1] == "Enrolled."

    def _answer(self, act):
        self._status.evaluate("(status) => status.replaceChildren()")
        act()
        expect(self._status).not_to_be_empty(timeout=20_000)
        return self._status.inner_text()


def test_the_guides_app_takes_a_user_from_enrolment_to_deletion(shop, new_tab):
    signed_in, refused = "Signed in as u-1001.", "Sign in with your password first."
    phone = Device(new_tab(shop), "phone")
    assert phone.press("Enrol") == phone.draw(OWNER, 100) == refused
    phone.press("Sign in")
    phone.press("Enrol")
    said = [phone.draw(STRANGER if repeat == 1 else OWNER, repeat) for repeat in range(6)]
    assert "unlike the others" in said[4]
    assert said[5] == "Enrolled."

    phone.press("Sign out")
    assert phone.draw(STRANGER, 100).startswith("Not recognised")
    with phone.page.expect_response("**/gesture/login") as login:
        assert phone.draw(OWNER, 100) == signed_in
    sent = login.value.request
    again = {"data": sent.post_data_json, "headers": {"Cookie": sent.all_headers()["cookie"]}}
    assert phone.page.request.post(sent.url, **again).status == 401
    assert phone.press("Enrol") == phone.press("Move") == phone.press("Delete") == refused

    phone.press("Sign out")
    assert phone.trace(near_miss()).startswith("Not recognised")
    with phone.page.expect_response("**/gesture/confirm") as confirmation:
        assert phone.press("Sign in") == "Signed in."
    assert confirmation.value.json() == {"learned": 1}

    tablet = Device(new_tab(shop), "tablet")
    tablet.press("Sign in")
    tablet.enrol(OTHER)
    assert tablet.draw(OTHER, 100) == phone.draw(OWNER, 101) == signed_in

    new_phone = Device(new_tab(shop), "phone")
    new_phone.press("Sign in")
    assert "Device-Signature" in new_phone.draw(OWNER, 102)
    assert new_phone.press("Move") == "Moved."
    assert new_phone.draw(OWNER, 103) == signed_in
    assert "Device-Signature" in phone.draw(OWNER, 104)

    new_phone.enrol(STRANGER)  # the gesture was forgotten
    assert new_phone.draw(OWNER, 105).startswith("Not recognised")
    assert new_phone.draw(STRANGER, 101) == signed_in

    assert new_phone.press("Delete") == "Deleted."
    assert "no gesture" in tablet.draw(OTHER, 101)


def test_the_reference_names_every_export_error_and_discard_of_the_module():
    source = (ROOT / "clients" / "web" / "authsvc.js").read_text()
    pattern = r'(?:^export \w+ |AuthsvcError\("|discard\(")(\w+)'
    terms = set(re.findall(pattern, source, re.MULTILINE))
    assert {"Authsvc", "network", "resized"} < terms
    reference = (ROOT / "docs" / "browser.md").read_text()
    assert [term for term in terms if not re.search(rf"`[^`\n]*\b{term}\b", reference)] == []
