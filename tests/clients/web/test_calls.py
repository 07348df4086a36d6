"""The device key and the calls, from an app's origin to a real service."""

import pytest

from infocap_core.synthesis import Writer
from tests.authsvc.support.people import STRANGER, attempt, circle, samples
from tests.clients.web.support.fixtures import INSECURE_HOST


@pytest.fixture
def app(deployment, demo_server, site):
    return deployment.new_app(demo_server, "--origin", site)


@pytest.fixture
def call(app, demo_server):
    """Makes one call from a tab on a new challenge, and gives its result or its error."""

    def make(tab, method, argument, **fields):
        purpose = "verify" if method == "verify" else "enrol"
        challenge = app.try_challenge("alice", purpose, **fields).expect(201).json
        return tab.page.evaluate(
            """async ([url, method, ...rest]) => {
                const called = new Authsvc(url, await DeviceKey.load())[method](...rest);
                return (await refusal(called)) ?? called;
            }""",
            [demo_server.url, method, challenge, argument],
        )

    return make


def test_a_gesture_is_bound_to_the_browser_that_enrolled_it_and_survives_a_reload(
    tab, call, new_tab, site
):
    assert call(tab, "strength", samples()[:1])["provisional"]
    assert call(tab, "enrol", samples())["name"] == "default"
    tab.page.reload()
    rejected = call(tab, "verify", STRANGER.draw())
    assert rejected.pop("attempt")
    assert rejected == {"accepted": False, "attempts_left": 4}
    assert call(new_tab(site), "verify", attempt())["code"] == "invalid_signature"
    assert call(tab, "verify", attempt()).keys() == {"accepted", "attempts_left", "assertion"}


def test_parallel_loads_agree_on_one_key_that_no_script_can_read(tab):
    keys = tab.page.evaluate("Promise.all([1, 2, 3].map(DeviceKey.load))")
    assert len({key["publicKey"] for key in keys}) == 1
    error = tab.page.evaluate("""async () => {
        const done = (request) =>
            new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
        const database = await done(indexedDB.open("authsvc"));
        const [pair] = await done(database.transaction("keys").objectStore("keys").getAll());
        return refusal(crypto.subtle.exportKey("pkcs8", pair.privateKey));
    }""")
    assert "not extractable" in error["text"]


def test_an_insecure_page_is_told_why_it_has_no_key(new_tab, site):
    tab = new_tab(site.replace("127.0.0.1", INSECURE_HOST))
    assert tab.page.evaluate("refusal(DeviceKey.load())")["code"] == "insecure_context"


def test_refusals_carry_what_a_page_needs_to_answer_them(tab, call):
    weak = call(tab, "enrol", [circle(repeat) for repeat in range(5)])
    assert (weak["name"], weak["code"], weak["status"]) == ("AuthsvcError", "weak_gesture", 422)
    assert weak["strength"]["suggestions"]
    assert call(tab, "enrol", [*samples()[:3], STRANGER.draw(), attempt()])["sampleIndex"] == 3
    assert call(tab, "enrol", [attempt()] * 5)["code"] == "duplicate_samples"
    call(tab, "enrol", samples())
    assert call(tab, "verify", Writer(4, "leap").draw())["code"] == "sensor_mismatch"
    *_, throttled = (call(tab, "verify", STRANGER.draw(repeat, 30)) for repeat in range(6))
    assert throttled["code"] == "throttled"
    assert 0 < throttled["retryAfter"] <= 30


def test_a_lost_reply_is_fetched_again_and_the_try_counts_once(tab, call, app):
    call(tab, "enrol", samples())
    lost = []

    def lose_the_reply(route):
        lost.append(route.fetch().json())
        route.abort()

    tab.page.route("**/verifications", lose_the_reply, times=1)
    assert [call(tab, "verify", STRANGER.draw())] == lost
    assert app.status("alice")["failures"] == 1


def test_an_origin_that_the_app_does_not_allow_is_named(tab, call, app, deployment, site):
    deployment.cli("apps", "set", app.name, "--no-origins")
    error = call(tab, "strength", samples())
    assert error["code"] == "network"
    assert site in error["text"]


@pytest.mark.parametrize(("path", "status"), [("/missing", 404), ("/login-page", 200)])
def test_a_web_page_in_place_of_a_challenge_is_an_error(tab, path, status):
    tab.page.route("**/login-page", lambda route: route.fulfill(body="<h1>Sign in</h1>"))
    error = tab.page.evaluate("(path) => refusal(requestChallenge(path))", path)
    assert (error["code"], error["status"]) == ("unexpected_reply", status)
