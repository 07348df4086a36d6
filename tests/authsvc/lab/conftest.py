from contextlib import ExitStack

import pytest

from tests.authsvc.lab.support import Lab, takes
from tests.clients.web.support.fixtures import chromium, new_tab

__all__ = ["chromium", "new_tab"]


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """Shared, with no key."""
    started = Lab(tmp_path_factory.mktemp("lab"), "--upload-mib", 2)
    try:
        yield started.wait_until_serving()
    finally:
        started.kill()


@pytest.fixture(scope="session")
def pair(lab):
    """The link of a finished job."""
    link = lab.submit(takes(2))
    lab.finished(link)
    return link


@pytest.fixture
def start(tmp_path):
    """Starts a lab of the test's own, always on the same folder."""

    def start_lab(*options, **keywords):
        started = Lab(tmp_path, *options, **keywords)
        running.callback(started.kill)
        return started.wait_until_serving()

    with ExitStack() as running:
        yield start_lab
