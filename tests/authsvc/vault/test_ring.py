import os

import pytest

from authsvc.vault.ring import KeyRing
from infocap_core import InfocapError


def test_a_ring_sees_what_another_process_adds_and_removes(tmp_path):
    serving, operator = KeyRing(tmp_path / "keys"), KeyRing(tmp_path / "keys")
    first = operator.add()
    assert serving.ids() == [first]
    second = operator.add()
    assert serving.unwrap(second, operator.wrap(second, b"key", ["here"]), ["here"]) == b"key"
    operator.remove(first)
    assert serving.ids() == [second]
    assert [file.stat().st_mode & 0o777 for file in tmp_path.iterdir()] == [0o600]


def test_a_key_file_keeps_its_link_its_owner_and_its_mode(tmp_path):
    (tmp_path / "secrets").mkdir()
    target, ring = tmp_path / "secrets" / "keys", KeyRing(tmp_path / "master.keys")
    ring.path.symlink_to(target)
    first = ring.add()
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(target, *owner)
    target.chmod(0o440)
    second = ring.add()
    ring.remove(first)
    assert (ring.path.readlink(), KeyRing(target).ids()) == (target, [second])
    status = target.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (*owner, 0o440)
    assert list(target.parent.iterdir()) == [target]


@pytest.mark.parametrize("text", ["c2hvcnQ=", "not base64!", "clé"])
def test_a_damaged_ring_is_named_but_not_repeated_or_overwritten(tmp_path, text):
    ring = KeyRing(tmp_path / "keys")
    ring.path.write_text(text)
    with pytest.raises(InfocapError, match="only base64 keys") as refusal:
        ring.add()
    assert text not in str(refusal.value)
    assert ring.path.read_text() == text
