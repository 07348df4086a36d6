import base64
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from tests.authsvc.support.client import DeviceKey
from tests.authsvc.support.people import OTHER, attempt


def with_keys_of(source, target):
    target.data.mkdir()
    shutil.copy(source.key_file, target.key_file)
    return target


def test_backups_taken_under_load_are_whole_private_and_keyless(own):
    app = own.new_app(own.start(workers=2))
    files = []
    with ThreadPoolExecutor(2) as threads:
        enrolments = [threads.submit(app.enrol, f"user-{number}") for number in range(20)]
        while not enrolments[-1].done():
            files.append(own.folder / f"backup-{len(files)}.db")
            own.cli("backup", files[-1])
    assert all(enrolment.result() for enrolment in enrolments)
    key = own.key_file.read_bytes().strip()
    for file in files:
        assert file.stat().st_mode & 0o777 == 0o600
        assert key not in file.read_bytes()
        assert base64.b64decode(key) not in file.read_bytes()
        with closing(sqlite3.connect(file)) as backup:
            users, parts, events = (
                backup.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]
                for rows in ("users", "gesture_parts", "audit WHERE event = 'enrolled'")
            )
        assert parts == 3 * users == 3 * events
    assert "never overwrites" in own.try_cli("backup", files[0]).stderr


@pytest.mark.parametrize("how", ["while restoring", "afterwards"])
def test_a_restore_does_not_revive_what_was_deleted_or_revoked_since(own, deploy, kind, how):
    app = own.new_app(own.start())
    leaked = replace(app, key=own.cli("api-keys", "create", app.name))
    for user in ("kept", "deleted", "replaced", "lost-phone", "bound-later"):
        app.enrol(user)
    phone = DeviceKey()
    phone_id = app.bind("lost-phone", phone)["id"]
    pending = app.challenge("kept")
    backup, journal = own.folder / "backup.db", own.folder / "revocations.json"
    own.cli("backup", backup)

    app.delete("deleted")
    app.enrol("replaced", OTHER, replace=True)
    app.call("DELETE", f"/v1/users/lost-phone/gestures/default/device-keys/{phone_id}")
    app.bind("bound-later", phone)
    own.cli("api-keys", "revoke", app.name, leaked.key.split("_")[1])
    journal.write_text(own.cli("revocations", "export"))

    restored = with_keys_of(own, deploy(kind))
    if how == "while restoring":
        report = restored.cli("restore", backup, "--revocations", journal)
    else:
        restored.cli("restore", backup, "--no-revocations")
        report = restored.cli("revocations", "apply", journal)
    assert report.endswith("reapplied: 5.")
    server = restored.start()
    app = app.at(server)
    assert app.challenge("kept").verify(attempt())["assertion"]
    assert app.status("deleted").status == 404
    assert app.verify("replaced", attempt()).status == 404
    assert app.challenge("lost-phone", key=phone).verify(attempt()).status == 403
    assert app.verify("bound-later", attempt()).status == 403
    assert leaked.at(server).status("kept").status == 401
    assert pending.at(server).verify(attempt(1)).status == 401


def test_a_restore_refuses_what_it_cannot_do_safely(own, deploy, kind):
    backup = own.folder / "backup.db"
    own.cli("backup", backup)
    whole = backup.read_bytes()

    def complaint(target, *options):
        result = target.try_cli("restore", backup, *options)
        assert result.exit_code != 0
        return result.stderr

    assert "--revocations" in complaint(deploy(kind))
    assert "Put it back" in complaint(deploy(kind), "--no-revocations")
    assert "already holds" in complaint(own, "--no-revocations")
    target = with_keys_of(own, deploy(kind))
    assert "not the output" in complaint(target, "--revocations", backup)
    assert backup.read_bytes() == whole
    for damaged in (b"", b"not a database" * 100, whole[: len(whole) // 2]):
        backup.write_bytes(damaged)
        assert "not a whole file" in complaint(target, "--no-revocations")


def test_a_failed_restore_leaves_nothing_that_could_pass_for_a_store(deploy):
    source, keyless = deploy("sqlite"), deploy("sqlite")
    source.cli("init")
    source.cli("backup", source.folder / "backup.db")
    failed = keyless.try_cli("restore", source.folder / "backup.db", "--no-revocations")
    assert "Put it back" in failed.stderr
    assert list(keyless.data.iterdir()) == []
    assert "no store" in keyless.try_cli("apps", "list").stderr


def test_a_restore_is_not_spoilt_by_the_log_of_a_lost_store(deploy):
    source = deploy("sqlite")
    source.cli("apps", "create", "earlier")
    source.cli("backup", source.folder / "backup.db")
    assert source.rows("SELECT name FROM apps")  # holds the store open, and so keeps its log
    source.cli("apps", "create", "later")
    target = with_keys_of(source, deploy("sqlite"))
    shutil.copy(source.data / "authsvc.db-wal", target.data)
    target.cli("restore", source.folder / "backup.db", "--no-revocations")
    assert target.rows("SELECT name FROM apps") == [("earlier",)]
    assert (target.data / "authsvc.db").stat().st_mode & 0o777 == 0o600


def test_a_stopped_sqlite_store_moves_to_postgresql_with_everything_in_it(deploy):
    target, source = deploy("postgres"), deploy("sqlite")
    target.data = source.data
    server = source.start()
    app = source.new_app(server)
    app.enrol("alice")
    assert app.verify("alice", attempt())["accepted"]
    app.fail("alice", 2)
    trail = app.audit()
    assert "Stop the server" in target.try_cli("move").stderr
    server.stop()
    target.cli("move")
    assert {file.name for file in source.data.iterdir()} == {"authsvc.db.moved", "master.keys"}
    app = app.at(target.start())
    assert (app.audit(), app.status("alice")["failures"]) == (trail, 2)
    assert app.verify("alice", attempt())["reason"] == "replay"
    assert app.challenge("alice").verify(attempt(1))["assertion"]


@pytest.mark.parametrize("revoked_since", [False, True])
def test_a_key_in_its_overlap_is_restored_unless_it_was_revoked_since(
    own, deploy, kind, revoked_since
):
    old_id = own.cli("apps", "create", "shop").split("_")[1]
    own.cli("api-keys", "rotate", "shop", old_id)
    backup, journal = own.folder / "backup.db", own.folder / "revocations.json"
    own.cli("backup", backup)
    if revoked_since:
        own.cli("api-keys", "revoke", "shop", old_id)
    journal.write_text(own.cli("revocations", "export"))

    restored = with_keys_of(own, deploy(kind))
    restored.cli("restore", backup, "--revocations", journal)
    assert (old_id in restored.cli("api-keys", "list", "shop")) != revoked_since
