import re
from dataclasses import replace

from authsvc.api.catalogue import ENDPOINTS
from tests.authsvc.support.hosted import BACK, Login
from tests.authsvc.support.people import attempt

FOR_SUPPORT = {
    "list_users",
    "get_user",
    "list_gestures",
    "list_devices",
    "list_device_keys",
    "read_audit",
    "read_statistics",
    "unlock_user",
}


def statuses(app):
    """Of every call that takes an API key."""
    parts = {"user": "alice", "name": "default"}
    return {
        each.name: app.call(
            each.method, re.sub(r"\{(\w+)\}", lambda m: parts.get(m[1], "an-id"), each.path)
        ).status
        for each in ENDPOINTS
        if each.access != "public" and not each.is_for_devices
    }


def test_a_support_key_reads_and_unlocks_and_nothing_else(shared, app):
    app.enrol("alice")
    support = shared.support_of(app)
    answers = statuses(support)
    assert {name for name, status in answers.items() if status != 403} == FOR_SUPPORT
    assert {answers[name] for name in FOR_SUPPORT} == {200, 204}
    unlocked, _, enrolled = app.audit("limit=3")
    ids = [each.key.split("_")[1] for each in (support, app)]
    assert [unlocked["api_key_id"], enrolled["api_key_id"]] == ids


def test_a_support_key_sees_no_other_app(shared, server, app):
    app.enrol("alice")
    outsider = shared.support_of(shared.new_app(server))
    found = {name for name, status in statuses(outsider).items() if status < 400}
    assert found == {"list_users", "read_audit", "read_statistics"}
    assert outsider.call("GET", "/v1/users")["count"] == 0
    assert outsider.audit("event=enrolled") == []


def test_a_support_key_is_no_client_secret(shared, server):
    app = shared.new_app(server, "--redirect-uri", BACK)
    assert Login(app).try_push().status_code == 201
    assert Login(shared.support_of(app)).try_push().json()["error"] == "invalid_client"


def test_rotation_keeps_the_role_and_revoking_it_ends_no_login(shared, app):
    app.enrol("alice")
    old, device = shared.support_of(app).key.split("_")[1], app.challenge("alice")
    new = replace(app, key=shared.cli("api-keys", "rotate", app.name, old))
    assert new.delete("alice").refusal == (403, "not_allowed")
    shared.cli("api-keys", "revoke", app.name, old)
    assert device.verify(attempt())["accepted"]
