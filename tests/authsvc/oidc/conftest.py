import pytest

from tests.authsvc.support.hosted import BACK, Login


@pytest.fixture
def app(shared, server):
    return shared.new_app(server, "--redirect-uri", BACK)


@pytest.fixture
def phone(app):
    """The browser in which alice has enrolled."""
    return Login(app).start(allow="enrol").enrol().browser
