import json
from datetime import date, timedelta

from authsvc.accounts.statistics import SAME_LOGIN_S
from tests.authsvc.support.people import STRANGER, attempt, circle


def test_tries_are_counted_as_the_logins_that_they_make_up(shared, server, app, clock):
    strength = app.enrol("alice")["strength"]["score"]
    for number, failures in enumerate((0, 0, 2, 3)):
        app.fail("alice", failures)
        assert app.verify("alice", attempt(number))["accepted"]
    replay = app.verify("alice", attempt(0))
    app.confirm("alice", replay["attempt"])
    app.confirm("alice", replay["attempt"])
    app.fail("alice", 1)
    clock.advance(SAME_LOGIN_S)
    app.fail("alice", 4)
    app.try_enrol("bob", list(map(circle, range(5)))).expect(422)
    app.delete("alice")

    report = app.statistics().json
    expected = {"logins": 7, "first_try": 2, "within_three": 3, "confirmed": 1, "waits": 1}
    expected |= {"lockouts": 0, "replays": 1, "refused_enrolments": 1}
    assert {name: report[name] for name in expected} == expected
    assert report["strength"] == [int(score == strength) for score in range(5)]
    assert (len(report["days"]), sum(day["logins"] for day in report["days"])) == (30, 7)
    assert json.loads(shared.cli("statistics", app.name)) == report
    assert shared.new_app(server).statistics()["logins"] == 0


def test_a_period_holds_only_its_own_days(app, clock):
    app.enrol("alice")
    app.verify("alice", STRANGER.draw())
    clock.advance(3 * 86_400)
    app.verify("alice", attempt())
    day = date.fromisoformat(app.statistics()["until"]) - timedelta(1)
    periods = [app.statistics(f"{end}={day}") for end in ("until", "since")]
    assert [(each["logins"], each["first_try"]) for each in periods] == [(1, 0), (1, 1)]
    for query in ("since=2001-01-01", f"since={day}&until=2001-01-01", "since=today"):
        assert app.statistics(query).refusal == (422, "invalid_request")
