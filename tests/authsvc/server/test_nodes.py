"""Two nodes on one PostgreSQL database."""

import shutil
from collections import Counter
from dataclasses import replace

import pytest

from tests.authsvc.support.client import at_once, send
from tests.authsvc.support.deployment import POSTGRES_URL, Deployment, on_postgres, wait_until
from tests.authsvc.support.hosted import BACK, Login
from tests.authsvc.support.people import STRANGER, attempt, samples

pytestmark = pytest.mark.skipif(not POSTGRES_URL, reason="AUTHSVC_TEST_DATABASE_URL is not set")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("cluster"), "postgres") as deployment:
        nodes = at_once(lambda _: deployment.start(), range(2))
        deployment.cli("init")
        yield deployment, nodes


@pytest.fixture
def apps(cluster):
    """One app with one user, as reached through each node."""
    deployment, nodes = cluster
    app = deployment.new_app(nodes[0])
    app.enrol("alice")
    return [app.at(node) for node in nodes]


def is_ready(node):
    return send(node.port, "GET", "/readyz").status == 200


def test_nodes_share_the_throttle(apps):
    guess = STRANGER.draw()
    replies = at_once(lambda app: app.verify("alice", guess), apps * 50)
    assert Counter(reply.status for reply in replies) == {200: 5, 429: 95}


def test_nodes_share_challenges(apps):
    device = apps[0].challenge("alice")
    replies = at_once(lambda app: device.at(app).verify(attempt()), apps * 3)
    assert len({reply["assertion"] for reply in replies}) == 1
    assert device.at(apps[1]).verify(attempt(1)).refusal == (409, "challenge_used")


def test_each_step_of_a_hosted_login_may_reach_another_node(cluster, apps):
    cluster[0].cli("apps", "set", apps[0].name, "--redirect-uri", BACK)
    login = Login(apps[0]).start()
    login.app = apps[1]
    assert login.draw(attempt())["accepted"]
    login.app = apps[0]
    code = login.answer()["code"]
    replies = at_once(lambda app: replace(login, app=app).redeem(code), apps * 3)
    assert Counter(reply.status_code for reply in replies) == {200: 1, 400: 5}


def test_nodes_adapt_as_one_node_would_and_lose_no_update(apps):
    traces = [attempt(number) for number in range(4)]
    replies = at_once(lambda n: apps[n % 2].verify("alice", traces[n]), range(4))
    by_request = {r.headers["X-Request-Id"]: t for r, t in zip(replies, traces, strict=True)}
    apps[0].enrol("twin")
    for event in reversed(apps[0].audit("user=alice&limit=4")):
        serial = apps[0].verify("twin", by_request[event["request_id"]])
        assert (event["event"], event["score"]) == ("accepted", serial["score"])
    probes = [apps[1].verify(user, attempt(9))["score"] for user in ("alice", "twin")]
    assert probes[0] == probes[1]


def test_nodes_answer_503_while_the_database_is_away_and_recover(cluster, apps):
    deployment, nodes = cluster
    name = deployment.database_name
    on_postgres(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    try:
        on_postgres(
            f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname='{name}'"
        )
        for reply in at_once(lambda app: app.verify("alice", attempt()), apps):
            assert reply.refusal == (503, "database_unavailable")
            assert reply.headers["Retry-After"]
        assert at_once(is_ready, nodes) == [False, False]
        assert send(nodes[0].port, "GET", "/healthz").status == 200
    finally:
        on_postgres(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    wait_until(lambda: all(map(is_ready, nodes)))
    assert all(app.verify("alice", attempt(n))["accepted"] for n, app in enumerate(apps))


def test_a_node_makes_no_key_and_is_ready_only_with_every_key_in_use(deploy):
    deployment = deploy("postgres")
    its_keys = deployment.folder / "node.keys"
    node = deployment.start("--key-file", its_keys)
    app = deployment.new_app(node)
    assert not is_ready(node)
    assert not its_keys.exists()
    assert not deployment.key_file.exists()

    deployment.cli("init")
    refused = app.try_enrol("alice", samples())
    assert refused.refusal == (503, "master_key_missing")
    assert "node.keys" not in refused["detail"]
    shutil.copy(deployment.key_file, its_keys)
    assert is_ready(node)

    added = deployment.cli("keys", "add")
    assert is_ready(node)
    deployment.cli("keys", "activate", added)
    assert not is_ready(node)
    shutil.copy(deployment.key_file, its_keys)
    assert is_ready(node)
    app.enrol("alice")


def test_a_bad_database_url_is_refused_without_repeating_it(deploy):
    deployment = deploy("postgres")
    deployment.url = "mysql://user:hunter2@127.0.0.1/name"
    result = deployment.try_cli("init")
    assert (result.exit_code, "hunter2" in result.output) == (1, False)
