"""Most tests share one two-worker server, each in an app of its own.

With AUTHSVC_TEST_DATABASE_URL naming a PostgreSQL server, every test that uses a store runs
there too, in databases that it makes and drops.
"""

import itertools
from contextlib import ExitStack
from functools import cache

import pytest

from tests.authsvc.support.deployment import POSTGRES_URL, Deployment


@pytest.fixture(scope="session", params=["sqlite", "postgres"] if POSTGRES_URL else ["sqlite"])
def kind(request):
    return request.param


@pytest.fixture(scope="session")
def shared_of_kind(tmp_path_factory):
    """Apart from `kind`, since pytest ends what depends on that each time that it changes."""

    @cache
    def started(kind):
        deployment = running.enter_context(Deployment(tmp_path_factory.mktemp(kind), kind))
        deployment.cli("init")
        return deployment, deployment.start(workers=2)

    with ExitStack() as running:
        yield started


@pytest.fixture(scope="session")
def shared(shared_of_kind, kind):
    return shared_of_kind(kind)[0]


@pytest.fixture(scope="session")
def server(shared_of_kind, kind):
    return shared_of_kind(kind)[1]


@pytest.fixture
def app(shared, server):
    return shared.new_app(server)


@pytest.fixture
def clock(shared):
    yield shared.clock
    shared.clock.set_offset(0)


@pytest.fixture
def deploy(tmp_path, request):
    """Makes deployments that are this test's alone."""
    numbers = itertools.count()

    def new(kind):
        if kind == "postgres" and not POSTGRES_URL:
            pytest.skip("AUTHSVC_TEST_DATABASE_URL is not set")
        deployment = Deployment(tmp_path / f"{kind}-{next(numbers)}", kind)
        request.addfinalizer(deployment.close)
        return deployment

    return new


@pytest.fixture
def own(deploy, kind):
    deployment = deploy(kind)
    deployment.cli("init")
    return deployment
