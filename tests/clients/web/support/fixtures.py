"""Headless Chromium and a real server. Without Chromium the tests skip, except in CI."""

import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.authsvc.support.deployment import Deployment, free_port
from tests.clients.web.support.tab import Tab

# A name for loopback that, unlike localhost, is no secure context: a phone on the same network.
INSECURE_HOST = "plain.test"


# Not for the session: Playwright keeps an event loop running on the thread that started it.
@pytest.fixture(scope="module")
def chromium():
    if not (executable := shutil.which("chromium")):
        missing = pytest.fail if "AUTHSVC_TEST_BROWSER" in os.environ else pytest.skip
        missing("chromium is not on the PATH")
    port = free_port()
    flags = [
        f"--remote-debugging-port={port}",
        f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, "
        "EXCLUDE localhost",
        "--no-proxy-server",
        "--disable-gpu",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=flags)
        yield browser, port
        browser.close()


def is_violation(logged):
    """Of a page's policy by the page itself. Refusing to be framed is the policy at work."""
    return "violates" in logged and "frame-ancestors" not in logged


@pytest.fixture
def new_tab(chromium):
    """Opens a URL in a browser profile of its own. An uncaught error in a page fails the test."""
    browser, debugging_port = chromium
    errors = []

    def open_tab(url, width=1100, height=800, **options):
        viewport = {"width": width, "height": height}
        context = browser.new_context(viewport=viewport, has_touch=True, **options)
        opened.callback(context.close)
        context.on("weberror", lambda report: errors.append(report.error))
        context.on("console", lambda line: is_violation(line.text) and errors.append(line.text))
        tab = opened.enter_context(Tab(context.new_page(), debugging_port))
        tab.page.goto(url)
        return tab

    with ExitStack() as opened:
        yield open_tab
    assert errors == []


@pytest.fixture(scope="session")
def deployment(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("web"), "sqlite") as made:
        yield made


@pytest.fixture(scope="session")
def demo_server(deployment):
    # The server is killed and not stopped, so it cannot delete the demo's store itself.
    return deployment.start("--demo", env=os.environ | {"TMPDIR": str(deployment.folder)})
