from functools import cache

import pytest

from tests.clients.web.support.fixtures import chromium, new_tab

__all__ = ["chromium", "new_tab"]


@pytest.fixture
def console(shared):
    return _console_of(shared)


@cache
def _console_of(deployment):
    return deployment.start_console()
