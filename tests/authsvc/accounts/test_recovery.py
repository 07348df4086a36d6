import pytest

from authsvc.store.schema import TABLES
from tests.authsvc.support.client import Backend, at_once
from tests.authsvc.support.people import attempt, near_miss


def new_codes(app, user="alice"):
    return app.call("POST", f"/v1/users/{user}/recovery-codes").expect(201)["codes"]


def recover(app, code, user="alice", **fields):
    return app.call("POST", f"/v1/users/{user}/recoveries", {"code": code, **fields})


@pytest.fixture
def codes(app):
    app.enrol("alice")
    return new_codes(app)


def test_a_code_is_used_once_by_its_own_user_and_is_not_stored(shared, app, codes):
    app.enrol("bob")
    assert not recover(app, codes[0], "bob")["accepted"]
    replies = at_once(lambda code: recover(app, code), [codes[0]] * 4)
    assert sorted(reply["accepted"] for reply in replies) == [False, False, False, True]
    assert {reply["codes_left"] for reply in replies} == {9}
    stored = str([shared.rows(f"SELECT * FROM {table}") for table in TABLES])
    assert not any(code in stored or code.replace("-", "") in stored for code in codes)


def test_a_new_set_ends_the_old(app, codes):
    fresh = new_codes(app)
    assert [recover(app, code)["accepted"] for code in (codes[1], fresh[1])] == [False, True]


def test_a_code_is_read_however_it_was_typed(app, codes):
    typed = [
        codes[0].lower(),
        f" {codes[1].replace('-', ' ')}\n",
        codes[2].replace("-", "\N{EN DASH}").replace("0", "O").replace("1", "l"),
        "".join(chr(ord(character) + 0xFEE0) for character in codes[3]),  # in full width
    ]
    assert all(recover(app, code)["accepted"] for code in typed)


def test_guesses_are_throttled_apart_from_the_gestures(app, codes, clock):
    replies = at_once(lambda n: recover(app, f"guess {n}"), range(12))
    assert sorted(reply.status for reply in replies) == [200] * 5 + [429] * 7
    assert recover(app, codes[0]).refusal == (429, "throttled")
    assert app.verify("alice", attempt())["accepted"]
    clock.advance(30)
    assert recover(app, codes[0])["accepted"]


def test_a_code_confirms_the_named_tries_and_ends_a_wait(app, codes):
    missed = app.verify("alice", near_miss())["attempt"]
    app.fail("alice", 4)
    assert recover(app, codes[0], attempts=[missed])["learned"] == 1
    assert app.status("alice")["failures"] == 0


def test_a_restore_revives_no_used_code(own, deploy):
    app = own.new_app(own.start())
    app.enrol("alice")
    used, unused, *_ = new_codes(app)
    own.cli("backup", backup := own.folder / "backup.db")
    assert recover(app, used)["accepted"]
    (journal := own.folder / "journal").write_text(own.cli("revocations", "export"))
    restored, key_file = deploy(own.kind), ("--key-file", own.key_file)
    restored.cli("restore", backup, "--revocations", journal, *key_file)
    app = Backend(restored.start(*key_file).port, app.name, app.key)
    assert [recover(app, code)["accepted"] for code in (used, unused)] == [False, True]
