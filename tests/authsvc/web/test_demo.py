"""The demo, as a visitor uses it."""

import gzip
import json
import re

import pytest
from playwright.sync_api import expect

from benchmarks.measuring import DATA
from infocap_core.synthesis import Writer
from tests.authsvc.support.people import OWNER, STRANGER, circle
from tests.clients.web.support.fixtures import INSECURE_HOST
from tests.support.leap_socket import HANG_UP, LeapSocket, frames_of

PHONE = {"width": 360, "height": 740, "is_mobile": True}
FINGER_WRITING = DATA / "gestures" / "biotouch.jsonl.gz"
LEAP_ADDRESS = "127.0.0.1:6437"
expect.set_options(timeout=20_000)


def title(tab):
    """What the page says, once it has finished thinking."""
    expect(tab.page.get_by_role("main")).to_have_attribute("aria-busy", "false")
    return tab.page.locator("#title").inner_text()


def draw(tab, *traces):
    for trace in traces:
        title(tab)
        tab.draw_to_fit(trace)
    return title(tab)


def drawings(writer, *repeats):
    return [writer.draw(repeat, 60) for repeat in repeats]


def enrol(tab, writer=OWNER):
    assert draw(tab, *drawings(writer, *range(5))) == "Enrolled"


def sample_states(tab):
    return [b.get_attribute("data-state") for b in tab.page.locator("#samples button").all()]


def test_a_visitor_is_advised_redoes_the_odd_sample_logs_in_and_sees_the_attempt(
    new_tab, demo_server
):
    tab = new_tab(demo_server.url, **PHONE)
    page, pad = tab.page, tab.page.locator("#pad")
    assert title(tab) == "Choose your gesture"
    place = pad.bounding_box()

    assert draw(tab, circle(0)) == "Too easy to guess"
    assert int(page.get_by_role("meter").get_attribute("aria-valuenow")) < 2
    assert "circle" in page.locator("#warning").inner_text()
    assert page.locator("#suggestions li").count() > 0
    assert pad.bounding_box() == place

    traces = [*drawings(OWNER, 0, 1), *drawings(STRANGER, 0), *drawings(OWNER, 3, 4)]
    assert draw(tab, *traces) == "Draw sample 3 again"
    assert page.locator("#message").inner_text().startswith("This sample is unlike")
    assert sample_states(tab) == ["drawn", "drawn", "redo", "drawn", "drawn"]
    assert draw(tab, *drawings(OWNER, 2)) == "Enrolled"
    assert int(page.get_by_role("meter").get_attribute("aria-valuenow")) >= 2
    assert "Bound" in page.locator("#binding").inner_text()

    page.reload()
    assert title(tab) == "Welcome back"
    assert draw(tab, OWNER.forge(0, 60)) == "Not recognised"
    forged_bps = float(page.locator("#throughput").inner_text())
    assert draw(tab, *drawings(OWNER, 100)) == "You're in"
    assert float(page.locator("#throughput").inner_text()) > forged_bps
    assert draw(tab, *drawings(OWNER, 100)) == "Not recognised"
    verdicts = page.locator("#history span:first-child").all_inner_texts()
    assert verdicts == ["Replayed", "Accepted", "Rejected"]

    expect(page.get_by_role("img", name="Its speed").locator("path")).to_have_count(4)
    page.get_by_role("button", name="Show shape").click()
    assert page.get_by_role("img", name="Its shape").locator("path").count() > 100
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_two_fingers_enrol_and_one_of_them_alone_does_not_log_in(new_tab, demo_server):
    tab, pianist = new_tab(demo_server.url), Writer(5, impulses=12, strokes=1, fingers=2)
    enrol(tab, pianist)
    both, spare = drawings(pianist, 100, 101)
    assert draw(tab, spare | {"tracks": spare["tracks"][:1]}) == "Not recognised"
    assert draw(tab, both) == "You're in"


@pytest.mark.public_data
def test_a_real_persons_finger_writing_logs_in_and_anothers_does_not(new_tab, demo_server):
    with gzip.open(FINGER_WRITING) as lines:
        first, *rest = map(json.loads, lines)
    same_word = [record for record in rest if record["gesture"] == first["gesture"]]
    own = [record["trace"] for record in same_word if record["subject"] == first["subject"]]
    tab = new_tab(demo_server.url, **PHONE)
    assert draw(tab, *own[:5]) == "Enrolled"
    assert same_word[-1]["subject"] != first["subject"]
    assert draw(tab, same_word[-1]["trace"]) == "Not recognised"
    assert draw(tab, own[5]) == "You're in"


def test_a_keyboard_can_redo_a_sample(new_tab, demo_server):
    tab = new_tab(demo_server.url)
    draw(tab, *drawings(OWNER, 0, 1))
    tab.page.get_by_role("button", name="Sample 1, drawn").press("Enter")
    assert title(tab) == "Draw sample 1 again"
    expect(tab.page.get_by_role("button", name="Sample 1, to redo")).to_be_focused()
    draw(tab, *drawings(OWNER, 2))
    assert sample_states(tab) == ["drawn", "drawn", "next", "empty", "empty"]


def test_a_phone_on_plain_http_enrols_without_a_key_and_is_told_so(new_tab, demo_server):
    tab = new_tab(demo_server.url.replace("127.0.0.1", INSECURE_HOST), **PHONE)
    brief = Writer(1, impulses=12, strokes=1)
    assert draw(tab, *(brief.draw(repeat, 30) for repeat in range(6))) == "You're in"
    assert "No device key" in tab.page.locator("#binding").inner_text()


def test_a_wait_is_counted_down_outlasts_a_reload_and_ends_by_starting_over(new_tab, demo_server):
    tab = new_tab(demo_server.url)
    enrol(tab)
    assert draw(tab, *drawings(STRANGER, *range(5))) == "Too many tries"
    tab.page.reload()
    assert title(tab) == "Too many tries"
    assert re.fullmatch(r"Try again in \d+ s", tab.page.locator("#hint").inner_text())
    tab.page.get_by_role("button", name="Start over").click()
    assert title(tab) == "Choose your gesture"
    assert draw(tab, *drawings(OWNER, 0)) == "Repeat your gesture"


def test_an_outage_at_the_last_sample_loses_only_that_sample(new_tab, demo_server):
    tab = new_tab(demo_server.url)
    tab.page.route("**/enrolments", lambda route: route.abort(), times=2)
    assert draw(tab, *drawings(OWNER, *range(5))) == "That did not work"
    assert draw(tab, *drawings(OWNER, 5)) == "Enrolled"


def test_a_leap_enrols_and_logs_in_and_its_loss_returns_to_the_screen(new_tab, demo_server):
    signer, tab = Writer(4, "leap"), new_tab("about:blank")
    with LeapSocket() as sensor:
        moved = []

        def move_the_sensor(route):
            """In the module and in the page's policy, so that the real port is never tried."""
            reply, address = route.fetch(), f"127.0.0.1:{sensor.port}"
            moved.append(LEAP_ADDRESS in reply.text() + str(reply.headers))
            headers = {k: v.replace(LEAP_ADDRESS, address) for k, v in reply.headers.items()}
            del headers["content-length"]
            route.fulfill(body=reply.text().replace(LEAP_ADDRESS, address), headers=headers)

        tab.page.route(re.compile(r"/demo/(authsvc\.js)?$"), move_the_sensor)
        tab.page.context.grant_permissions(["local-network-access"])
        tab.page.goto(f"{demo_server.url}/demo/")
        assert moved == [True, True]
        leap = tab.page.get_by_role("button", name="Leap")
        leap.click()
        expect(leap).to_have_attribute("aria-pressed", "true")
        for repeat, said in enumerate(["1 of", "2 of", "3 of", "4 of", "Enrolled", "You're in"]):
            sensor.play(frames_of(signer.draw(repeat, 60)))
            expect(tab.page.get_by_role("status")).to_contain_text(said)
        sensor.play([HANG_UP])
        expect(tab.page.get_by_role("status")).to_contain_text("disconnected")
    expect(leap).to_have_attribute("aria-pressed", "false")


def test_markup_in_a_reply_stays_text_and_the_page_cannot_parse_any(new_tab, demo_server):
    tab, markup = new_tab(demo_server.url), "<b id=injected>bold</b>"
    problem = {"code": "invalid_trace", "detail": markup}
    tab.page.route("**/strength", lambda route: route.fulfill(status=422, json=problem))
    draw(tab, circle(0))
    assert tab.page.locator("#message").inner_text() == markup
    with pytest.raises(Exception, match="TrustedHTML"):
        tab.page.evaluate("(markup) => { document.body.innerHTML = markup }", markup)


def luminance(colour):
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_both_schemes_have_wcag_contrast_and_fit_the_narrowest_phone(new_tab, demo_server, scheme):
    tab = new_tab(demo_server.url, 320, 568, color_scheme=scheme)
    title(tab)

    def shade(name):
        script = "(c) => (document.body.style.color = c, getComputedStyle(document.body).color)"
        return luminance(tab.page.evaluate(script, f"var(--{name})")) + 0.05

    grounds = [shade(name) for name in ("page", "card", "well")]
    inks = [shade(name) for name in ("text", "muted", "accent", "good", "fair", "bad")]
    assert min(max(a / b, b / a) for a in inks for b in grounds) >= 4.5
    assert (max(grounds) < min(inks)) == (scheme == "dark")
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 320
