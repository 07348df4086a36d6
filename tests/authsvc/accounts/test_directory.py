"""Listing and exporting users, and deleting an app with them."""

import json
import shutil

from tests.authsvc.support.client import DeviceKey
from tests.authsvc.support.people import attempt, near_miss


def names(page):
    return [each["user"] for each in page["users"]]


def test_users_are_paged_counted_and_searched_within_their_app(shared, server, app):
    everyone = ["Ann@shop.example", "a_b", "axb", "joanna", "zed"]
    for name in everyone:
        app.enrol(name)
    shared.new_app(server).enrol("annette")
    app.fail("zed", 5)
    seen, cursor = [], ""
    while cursor is not None:
        page = app.call("GET", "/v1/users?limit=2" + (cursor and f"&after={cursor}"))
        seen, cursor = seen + page["users"], page["next"]
        assert page["count"] == 5
    assert sorted(each["user"] for each in seen) == everyone
    assert [each["user"] for each in seen if each["retry_after"]] == ["zed"]
    searches = {
        "+ANN+": ["Ann@shop.example", "joanna"],
        "_": ["a_b"],
        "%25": [],
        "%00": [],
        "!": [],
    }
    for search, found in searches.items():
        assert names(app.call("GET", f"/v1/users?search={search}")) == found
    assert shared.cli("users", "count", app.name, "--search", "ann") == "2"
    listed = shared.cli("users", "list", app.name, "--after", "joanna").splitlines()
    assert [line.split()[0] for line in listed] == ["USER", "zed"]


def test_an_export_has_all_but_the_gesture_and_is_itself_on_the_trail(shared, app):
    app.enrol("alice")
    app.enrol("bob")
    app.verify("alice", near_miss())
    app.bind("alice", phone := DeviceKey())
    export = app.call("GET", "/v1/users/alice/export")
    assert export["events"] == app.audit("user=alice")
    assert export["events"][0]["event"] == "exported"
    assert export["device_keys"]["default"][0]["public_key"] == phone.public
    assert (export["kept_attempts"], len(export["failed_at"]), len(export["devices"])) == (1, 1, 1)
    assert len(export.body) < 3000
    assert (
        json.loads(shared.cli("users", "export", app.name, "alice"))["gestures"]
        == export["gestures"]
    )
    shared.cli("users", "unlock", app.name, "alice")
    shared.cli("users", "delete", app.name, "bob", "--yes")
    assert [(u["user"], u["failures"]) for u in app.call("GET", "/v1/users")["users"]] == [
        ("alice", 0)
    ]


def test_a_deleted_app_leaves_nothing_and_no_restore_revives_it(own, deploy, kind):
    server = own.start()
    kept = own.new_app(server)
    gone = own.new_app(
        server, "--origin", "https://a.example", "--redirect-uri", "https://a.example"
    )
    for app in (kept, gone):
        app.enrol("alice")
        app.verify("alice", near_miss())
    device = gone.challenge("alice")
    backup, journal = own.folder / "backup.db", own.folder / "revocations.json"
    own.cli("backup", backup)

    assert own.try_cli("apps", "delete", gone.name, input="n\n").exit_code == 1
    gone.status("alice").expect(200)
    own.cli("apps", "delete", gone.name, "--yes")
    assert (gone.status("alice").status, device.verify(attempt()).status) == (401, 401)
    assert kept.verify("alice", attempt())["accepted"]

    journal.write_text(own.cli("revocations", "export"))
    restored = deploy(kind)
    restored.data.mkdir()
    shutil.copy(own.key_file, restored.key_file)
    restored.cli("restore", backup, "--revocations", journal)
    for store in (own, restored):
        assert store.rows("SELECT name FROM apps") == [(kept.name,)]
        assert store.rows("SELECT count(DISTINCT user_id) FROM gesture_parts") == [(1,)]
