from collections import Counter

import pytest

from authsvc.accounts import throttle
from authsvc.accounts.service import authenticate
from authsvc.store import gestures
from infocap_core.synthesis import Writer
from tests.authsvc.support.client import at_once
from tests.authsvc.support.people import OTHER, STRANGER, attempt, mapped


@pytest.fixture(autouse=True)
def alice(app):
    app.enrol("alice")


def test_waits_double_from_30_s_to_an_hour_and_50_failures_lock(app, clock):
    app.fail("alice", 5)
    for wait_s in [30, 60, 120, 240, 480, 960, 1920] + [3600] * 38:
        refused = app.verify("alice", attempt())
        assert refused.refusal == (429, "throttled")
        assert wait_s - 10 < int(refused.headers["Retry-After"]) <= wait_s
        clock.advance(wait_s)
        app.fail("alice", 1)
    clock.advance(86_400)
    assert app.verify("alice", attempt()).refusal == (423, "locked")
    assert app.status("alice")["locked"]
    assert [event["event"] for event in app.audit("limit=2")] == ["refused", "locked"]
    app.call("POST", "/v1/users/alice/unlock").expect(204)
    assert app.verify("alice", attempt())["accepted"]


def test_100_parallel_guesses_over_two_gestures_and_two_workers_get_5_tries(app):
    app.enrol("alice", OTHER, name="tablet")
    guess = STRANGER.draw()
    replies = at_once(
        lambda name: app.verify("alice", guess, name=name), ["default", "tablet"] * 50
    )
    assert Counter(reply.status for reply in replies) == {200: 5, 429: 95}
    assert app.status("alice")["failures"] == 5


def test_a_success_clears_the_failures_of_its_own_gesture_only(app):
    app.enrol("alice", OTHER, name="tablet")
    app.fail("alice", 2)
    app.fail("alice", 2, name="tablet")
    assert app.verify("alice", attempt())["attempts_left"] == 3
    assert app.verify("alice", attempt(writer=OTHER), name="tablet")["attempts_left"] == 5


def test_a_replacement_clears_all_failures_but_a_new_gesture_does_not(app):
    app.fail("alice", 5)
    app.enrol("alice", OTHER, name="tablet")
    assert app.status("alice")["retry_after"] > 0
    app.enrol("alice", OTHER, name="tablet", replace=True)
    assert app.status("alice")["failures"] == 0


def test_one_users_failures_do_not_hold_up_another(app):
    app.enrol("bob")
    app.fail("alice", 5)
    assert app.verify("bob", attempt())["accepted"]


@pytest.mark.parametrize(
    "trace",
    [
        {"sensor": "touch", "tracks": []},
        {"sensor": "touch", "tracks": [{"t": [0], "x": [1], "y": [1]}]},
        mapped(attempt(), x=lambda _: 1e308),
        Writer(1, sensor="leap").draw(),
    ],
)
def test_a_malformed_capture_costs_no_try(app, trace):
    assert app.verify("alice", trace).status == 422
    assert app.status("alice")["failures"] == 0


def test_a_server_fault_after_the_reservation_costs_no_try(shared, app):
    shared.overwrite_part(app, "alice", "history", b"damaged")
    assert app.verify("alice", attempt()).refusal == (500, "corrupt_record")
    assert app.status("alice")["failures"] == 0


def test_a_try_that_a_dead_server_never_decided_lapses(shared, app, clock):
    caller = authenticate(shared.service, app.key)
    with caller.write("alice") as session:
        gesture = gestures.find(session, caller.app.id, "alice", "default")
        throttle.reserve(session, gesture, "abandoned", clock())
    assert app.status("alice")["failures"] == 1
    clock.advance(throttle.PENDING_S)
    assert app.status("alice")["failures"] == 0


def test_a_clock_set_back_neither_ends_nor_stretches_a_wait(app, clock):
    app.fail("alice", 5)
    clock.advance(-365 * 86_400)
    assert app.verify("alice", attempt()).headers["Retry-After"] == "30"
    clock.advance(30)
    assert app.verify("alice", attempt())["accepted"]
