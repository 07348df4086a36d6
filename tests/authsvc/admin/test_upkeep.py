from functools import partial

from authsvc.accounts import challenges
from authsvc.accounts.service import authenticate
from authsvc.admin import upkeep


def test_a_sweep_drops_every_expired_challenge_batch_by_batch_and_no_other(own, monkeypatch):
    monkeypatch.setattr(upkeep, "in_batches", partial(upkeep.in_batches, size=2))
    caller = authenticate(own.service, own.cli("apps", "create", "shop"))

    def issue():
        return challenges.issue(
            caller, "alice", challenges.Terms(purpose="enrol", gesture="default")
        ).id

    for _ in range(5):
        issue()
    own.clock.advance(3600)
    live = issue()
    upkeep.sweep(own.service, upkeep.DEFAULT_AUDIT_DAYS)
    assert own.rows("SELECT id FROM challenges") == [(live,)]
