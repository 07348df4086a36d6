import http.client
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from select import select

import numpy as np
import pytest

from infocap_core import limits
from infocap_core.synthesis import Writer
from tests.authsvc.support.client import encode, send
from tests.authsvc.support.deployment import Deployment, wait_until
from tests.authsvc.support.people import attempt

MIB = 2**20
ENROL, VERIFY = "/v1/users/alice/enrolments", "/v1/users/alice/verifications"


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """One worker, so that everything sent meets in it."""
    with Deployment(tmp_path_factory.mktemp("edge"), "sqlite") as deployment:
        yield deployment, deployment.start()


@pytest.fixture
def app(node):
    deployment, server = node
    app = deployment.new_app(server, "--min-strength", 0)
    app.enrol("alice")
    return app


def begin(app, path, length, sent=b""):
    """A connection on which a request has begun."""
    connection = socket.create_connection(("127.0.0.1", app.port), timeout=60)
    head = f"POST {path} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {app.key}\r\n"
    connection.sendall(f"{head}Content-Length: {length}\r\n\r\n".encode() + sent)
    return connection


def status_on(connection):
    with http.client.HTTPResponse(connection) as response:
        response.begin()
        return response.status


def test_stalled_uploads_hold_up_no_login_and_are_timed_out(app):
    with ExitStack() as stack:
        stalled = [stack.enter_context(begin(app, VERIFY, 1000, b"{")) for _ in range(100)]
        assert app.verify("alice", attempt())["accepted"]
        assert select(stalled, [], [], 0)[0] == []
        assert {status_on(connection) for connection in stalled} == {408}


def test_a_body_declared_too_large_is_refused_before_it_is_sent(app):
    with begin(app, ENROL, 10**12) as connection:
        assert status_on(connection) == 413


def test_a_chunked_body_is_read_whole_or_refused_and_never_cut(app):
    body = encode({"trace": attempt()})
    assert app.call("POST", VERIFY, iter([body + b" " * 9 * MIB])).refusal == (
        413,
        "body_too_large",
    )
    assert app.call("POST", VERIFY, iter([body[:100], body[100:]]))["accepted"]


def test_a_header_with_an_underscore_does_not_pass_for_another(app):
    assert app.call("GET", "/v1/users/alice", headers={"Content_Length": "many"}).status == 200


def test_a_large_body_is_not_taken_from_a_stranger(app):
    stranger = type(app)(app.port, app.name, "wrong")
    with begin(stranger, ENROL, 60 * MIB, b" " * MIB) as connection:
        assert status_on(connection) == 401
    assert send(app.port, "POST", ENROL, b" " * 20 * MIB).refusal == (401, "invalid_api_key")


def test_large_uploads_share_a_bounded_allowance_that_comes_back(app):
    part = b" " * 60 * MIB
    with ExitStack() as stack:
        uploads = [stack.enter_context(begin(app, ENROL, 64 * MIB, part)) for _ in range(4)]
        [refused], _, _ = select(uploads, [], [], 30)
        assert status_on(refused) == 503
        large_login = encode({"trace": attempt()}) + b" " * 7 * MIB
        assert app.call("POST", VERIFY, large_login)["accepted"]
    assert app.call("POST", ENROL, part).refusal == (400, "invalid_json")


def test_a_token_has_few_calls_in_flight_and_a_stalled_one_does_not_block_its_retry(app):
    device = app.challenge("alice")
    as_device, path = type(app)(app.port, app.name, device.token), "/v1/device/verifications"
    with ExitStack() as stack:
        stalled = [stack.enter_context(begin(as_device, path, 1000, b"{")) for _ in range(9)]
        [refused], _, _ = select(stalled, [], [], 5)
        assert status_on(refused) == 503
        assert app.challenge("alice").verify(attempt(0))["accepted"]
    with begin(as_device, path, 1000, b"{"):
        wait_until(lambda: device.verify(attempt(1)).status == 200, timeout_s=5)


def test_a_spent_token_cannot_upload(app):
    device = app.challenge("alice")
    while device.post("verifications", {}).status == 422:
        pass
    as_device = type(app)(app.port, app.name, device.token)
    with begin(as_device, "/v1/device/verifications", 8 * MIB, b" " * MIB) as connection:
        assert status_on(connection) == 409


@pytest.mark.parametrize("length", [5_000, 500_000])
def test_a_refusal_quotes_little_of_what_was_sent(app, length):
    long, sound = "x" * length, attempt()
    for body in (
        {long: 0},
        {"trace": sound | {long: 0}},
        {"trace": sound | {"sensor": long}},
        {"trace": {"format": long, "data": []}},
        {"trace": {"format": "leapjs", "data": [], long: 0}},
    ):
        reply = app.call("POST", VERIFY, body)
        assert (reply.status, len(reply.body) < 1000) == (422, True)


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="needs Linux")
def test_hostile_bodies_are_refused_under_a_memory_cap(deploy):
    import resource

    deployment = deploy("sqlite")
    server = deployment.start()
    app, worker = deployment.new_app(server), server.worker
    app.enrol("alice")
    assert app.verify("alice", attempt(0))["accepted"]
    in_use_kib = int(re.search(r"VmData:\s+(\d+)", Path(f"/proc/{worker}/status").read_text())[1])
    cap = in_use_kib * 1024 + 400 * MIB
    resource.prlimit(worker, resource.RLIMIT_DATA, (cap, cap))

    million = {"sensor": "touch", "tracks": [dict.fromkeys("txy", [0] * 10**6)]}
    assert app.verify("alice", million).status == 413
    for body in (
        b'{"samples": [' + b"0," * 30_000_000 + b"0]}",
        b'{"samples": [' + b"0," * 2_900_000 + b"0]}",
        b'{"samples": [[' + b"{}," * 20_000_000 + b"0]]}",
        b'{"samples": [[' + b'{"a":{}},' * 330_000 + b"0]]}",
        b'{"samples": [' + b"[" * 2_000_000,
        b'{"samples": ["' + b"a" * 60 * MIB + b'"]}',
        b'{"' + b"a" * 60 * MIB + b'": 0}',
        b'{"samples": [{"' + "\N{SLEEPING FACE}".encode() + b"a" * 60 * MIB + b'": 0}]}',
        b'{"samples": [{"' + b'\\"' * 30 * MIB + b'": 0}]}',
    ):
        assert app.call("POST", ENROL, body).status in (400, 413, 422)
    assert app.verify("alice", attempt(1))["accepted"]
    assert server.worker == worker


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="needs Linux")
def test_a_worker_starts_with_one_blas_thread(node):
    _, server = node
    environment = Path(f"/proc/{server.worker}/environ").read_bytes().split(b"\0")
    assert b"OPENBLAS_NUM_THREADS=1" in environment


def largest_trace(repeat):
    """60 s and 50,000 points, with pressure, every number at full precision."""
    [track] = Writer(5, impulses=60, strokes=1).draw(repeat)["tracks"]
    steps = np.linspace(0, len(track["t"]) - 1, limits.MAX_POINTS)
    columns = {axis: np.interp(steps, range(len(track[axis])), track[axis]) for axis in "xy"}
    columns["t"] = np.linspace(0, limits.MAX_DURATION_MS, limits.MAX_POINTS)
    columns["pressure"] = np.random.default_rng(repeat).random(limits.MAX_POINTS)
    return {"sensor": "touch", "tracks": [{k: v.tolist() for k, v in columns.items()}]}


def test_the_largest_legal_requests_are_served_and_logins_overtake_them(app):
    enrolment = encode({"samples": [largest_trace(n) for n in range(limits.MAX_SAMPLES)]})
    logins = [attempt(number) for number in range(5)]
    with ExitStack() as stack, ThreadPoolExecutor(1) as thread:
        paths = [f"/v1/users/large-{number}/enrolments" for number in range(4)]
        large = [stack.enter_context(begin(app, p, len(enrolment), enrolment)) for p in paths]
        statuses = thread.submit(lambda: [status_on(connection) for connection in large])
        assert all(app.verify("alice", trace)["accepted"] for trace in logins)
        assert not statuses.done()
        assert statuses.result() == [201] * 4
    assert app.verify("large-0", largest_trace(100))["accepted"]
