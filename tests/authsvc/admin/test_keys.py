import base64
import os
import threading

import jwt

from authsvc.admin import master_keys
from tests.authsvc.support.client import send
from tests.authsvc.support.people import attempt

USERS = [f"user-{number}" for number in range(6)]


def wraps(deployment):
    return {key.id: key.wraps for key in master_keys.describe(deployment.service)}


def test_the_master_key_rotates_while_serving_and_an_interrupted_rewrap_resumes(own, deploy):
    app = own.new_app(own.start(workers=2))
    for user in USERS:
        app.enrol(user)
    [old] = wraps(own)
    own.cli("backup", own.folder / "before.db")
    done, statuses = threading.Event(), []

    def log_in_throughout():
        while not done.is_set():
            user = USERS[len(statuses) % 3]
            statuses.append(app.challenge(user).verify(attempt(10 + len(statuses))).status)

    load = threading.Thread(target=log_in_throughout)
    load.start()
    try:
        new = own.cli("keys", "add")
        assert "still in use" in own.try_cli("keys", "retire", old, "--yes").stderr
        own.cli("keys", "activate", new)
        app.enrol("newcomer")
        rewrapping = master_keys.rewrap(own.service)
        next(rewrapping), next(rewrapping), rewrapping.close()
        assert wraps(own) == {old: 4, new: 5}
        assert "still in use" in own.try_cli("keys", "retire", old, "--yes").stderr
        assert own.cli("keys", "rewrap") == "Gestures rewrapped: 4."
        own.cli("backup", own.folder / "after.db")
        declined = own.try_cli("keys", "retire", old, input="n\n")
        assert ("before.db" in declined.stdout, "after.db" in declined.stdout) == (True, False)
        assert old in own.cli("keys", "list")
        own.cli("keys", "retire", old, "--yes")
    finally:
        done.set()
        load.join()
    assert set(statuses) == {200}
    assert (wraps(own), own.service.ring.ids()) == ({new: 9}, [new])
    assert all(app.challenge(user).verify(attempt())["assertion"] for user in USERS)
    elsewhere, options = deploy(own.kind), ["--no-revocations", "--key-file", own.key_file]
    assert old in elsewhere.try_cli("restore", own.folder / "before.db", *options).stderr
    assert "Restored" in elsewhere.cli("restore", own.folder / "after.db", *options)


def test_a_damaged_gesture_is_named_and_does_not_stop_a_rewrap(own):
    app = own.new_app(own.start())
    app.enrol("alice")
    app.enrol("bob")
    own.overwrite_part(app, "alice", "key", b"damaged")
    own.cli("keys", "activate", own.cli("keys", "add"))
    result = own.try_cli("keys", "rewrap")
    assert (result.exit_code, result.stdout) == (1, "Gestures rewrapped: 1.\n")
    assert "'alice'" in result.stderr


def test_a_key_that_is_not_on_the_ring_cannot_be_activated_or_retired(own):
    for command in ("activate", "retire"):
        assert "no such master key" in own.try_cli("keys", command, "0123456789ab").stderr


def test_keys_can_come_from_the_environment(deploy, kind):
    deployment = deploy(kind)
    first, second = (base64.b64encode(os.urandom(32)).decode() for _ in range(2))
    deployment.cli("init", env={"AUTHSVC_MASTER_KEYS": first})
    both = {"AUTHSVC_MASTER_KEYS": f"{first},{second}"}
    listing = deployment.cli("keys", "list", env=both).splitlines()[1:]
    assert [line.split()[1] for line in listing] == ["active", "idle"]
    assert "openssl rand" in deployment.try_cli("keys", "add", env=both).stderr
    assert not deployment.key_file.exists()


def test_an_sqlite_store_without_its_key_refuses_to_start_and_makes_no_other(deploy):
    deployment = deploy("sqlite")
    deployment.cli("init")
    deployment.key_file.unlink()
    for command in (["init"], ["apps", "create", "shop"], ["keys", "add"]):
        result = deployment.try_cli(*command)
        assert (result.exit_code, "Put it back" in result.stderr) == (1, True)
    assert not deployment.key_file.exists()


def published(app):
    return [key["kid"] for key in send(app.port, "GET", "/.well-known/jwks.json")["keys"]]


def signer(app, number):
    assertion = app.challenge("alice").verify(attempt(number))["assertion"]
    return jwt.get_unverified_header(assertion)["kid"]


def test_the_signing_key_rotates_and_the_old_one_is_published_for_a_while(own):
    app = own.new_app(own.start())
    app.enrol("alice")
    old, standby = published(app)
    assert signer(app, 0) == old
    backend = jwt.PyJWKClient(f"http://127.0.0.1:{app.port}/.well-known/jwks.json")
    backend.get_signing_key(old)
    new = own.cli("signing-key", "rotate")
    assert signer(app, 1) == new == standby
    assert backend.get_signing_key(new).key_id == new
    assert published(app)[:2] == [new, old]
    assert own.rows("SELECT wrapped_key FROM signing_keys WHERE id = :id", id=old) == [(None,)]

    # The next one is only just published, so it must wait.
    later = own.cli("signing-key", "rotate")
    assert (signer(app, 2), later in published(app)) == (new, True)
    own.clock.advance(60)
    assert signer(app, 3) == later
    own.clock.advance(240)
    assert published(app)[0] == later
    assert not {old, new} & set(before_leak := published(app))

    after_leak = own.cli("signing-key", "rotate", "--revoke-old")
    assert signer(app, 4) == after_leak == published(app)[0]
    assert not set(before_leak) & set(published(app))


def test_a_new_store_is_announced_once_with_its_folder(deploy):
    deployment = deploy("sqlite")
    first, second = (deployment.try_cli("apps", "create", name) for name in ("shop", "blog"))
    assert f"Made a new store in {deployment.data}." in first.stderr
    assert first.stdout.startswith("authsvc_")
    assert "new store" not in second.stderr
