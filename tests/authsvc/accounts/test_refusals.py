"""What the trail says of a user who cannot log in."""

from datetime import UTC, datetime

from authsvc.accounts.refusals import FOLDED_S
from tests.authsvc.support.client import DeviceKey, at_once
from tests.authsvc.support.people import STRANGER, attempt, circle, sideways


def refusals(app):
    return [(each["code"], each["count"]) for each in app.audit("event=refused")]


def test_a_rejection_has_its_causes_on_the_trail_and_in_no_reply(app):
    app.enrol("alice")
    replies = [
        app.challenge("alice").verify(sideways()),
        app.verify("alice", STRANGER.draw()),
    ]
    stranger, turned = (each["causes"] for each in app.audit("event=rejected"))
    assert (stranger, "turned" in turned) == (["other_gesture"], True)
    assert not any(b"causes" in reply.body for reply in replies)


def test_each_kind_of_refusal_leaves_an_event_and_costs_no_try(app):
    app.enrol("alice")
    app.try_enrol("alice", list(map(circle, range(5))), replace=True).expect(422)
    app.verify("alice", {"sensor": "touch", "tracks": []}).expect(422)
    app.bind("alice", DeviceKey())
    app.challenge("alice", key=DeviceKey()).verify(attempt()).expect(403)
    assert refusals(app) == [("invalid_signature", 1), ("invalid_trace", 1), ("weak_gesture", 1)]
    assert app.status("alice")["failures"] == 0


def test_repeats_fold_until_time_passes_or_something_else_happens(app, clock):
    app.enrol("alice")
    app.fail("alice", 5)
    at_once(lambda n: app.verify("alice", attempt() if n % 2 else {}), range(20))
    assert sorted(refusals(app)) == [("invalid_trace", 10), ("throttled", 10)]
    app.call("POST", "/v1/users/alice/unlock")
    app.verify("alice", {})
    clock.advance(FOLDED_S + 1)
    app.verify("alice", {})
    assert refusals(app)[:2] == [("invalid_trace", 1)] * 2


def test_an_unknown_name_is_never_stored(app):
    before = app.audit()
    app.verify("nobody", attempt()).expect(404)
    app.try_enrol("nobody", list(map(circle, range(5)))).expect(422)
    assert app.audit() == before


def test_the_trail_filters_by_event_and_time(app, clock):
    app.enrol("alice")
    app.fail("alice", 2)
    between = datetime.fromtimestamp(clock() + 50, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    clock.advance(100)
    app.fail("alice", 1)
    assert len(app.audit(f"since={between}")) == 1
    assert len(app.audit(f"until={between}&event=rejected&user=alice")) == 2
    assert app.audit("until=9999-01-01T00:00:00Z&since=0001-01-01T00:00:00Z") == app.audit()
    for query in ("event=nothing", "since=2027-01-01T00:00:00"):
        assert app.call("GET", f"/v1/audit?{query}").refusal == (422, "invalid_request")
