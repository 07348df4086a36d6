"""A database that is frozen, and a disk that is full."""

import resource
import select
import socket
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

import psycopg
import pytest

from tests.authsvc.support.client import at_once, send
from tests.authsvc.support.deployment import wait_until
from tests.authsvc.support.people import attempt


@contextmanager
def freezable(url):
    """The URL through a relay that can fall mute with its sockets open, like a stopped server."""
    settings, running = psycopg.conninfo.conninfo_to_dict(url), threading.Event()

    def relay(client):
        upstream = socket.create_connection((settings["host"], settings.get("port", 5432)))
        with suppress(OSError), client, upstream:
            while True:
                [source, *_], _, _ = select.select([client, upstream], [], [])
                running.wait()
                if not (data := source.recv(65536)):
                    return
                (upstream if source is client else client).sendall(data)

    def accept():
        with suppress(OSError):
            while True:
                threading.Thread(target=relay, args=listener.accept()[:1], daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener, ExitStack() as stack:
        stack.callback(running.set)
        running.set()
        threading.Thread(target=accept, daemon=True).start()
        port = listener.getsockname()[1]
        yield psycopg.conninfo.make_conninfo(url, host="127.0.0.1", port=port), running


def readiness(server):
    return send(server.port, "GET", "/readyz")


def test_a_frozen_postgresql_gives_503_within_seconds_and_the_node_recovers(deploy):
    deployment = deploy("postgres")
    deployment.cli("init")
    with freezable(deployment.url) as (deployment.url, running):
        server = deployment.start()
        app = deployment.new_app(server)
        app.enrol("alice")
        running.clear()
        started = time.monotonic()
        calls = [lambda: readiness(server)] + [lambda: app.verify("alice", attempt())] * 3
        replies = at_once(lambda call: call(), calls)
        assert {reply.refusal for reply in replies} == {(503, "database_unavailable")}
        assert time.monotonic() - started < 15
        running.set()
        wait_until(lambda: readiness(server).status == 200)
        assert app.verify("alice", attempt())["accepted"]


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_on_a_full_disk_a_node_is_not_ready_and_an_erasure_is_pending(deploy):
    deployment = deploy("sqlite")
    server = deployment.start()
    app = deployment.new_app(server)
    app.enrol("alice")
    app.enrol("bob")
    deployment.service.database.scrub()

    def limit_files_to(size):
        resource.prlimit(server.worker, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    # The log still has room, but the store's later pages cannot be written.
    limit_files_to((deployment.data / "authsvc.db").stat().st_size * 3 // 4)
    assert app.delete("bob").refusal == (503, "erasure_pending")
    limit_files_to(4096)
    assert readiness(server).refusal == (503, "database_unavailable")
    limit_files_to(resource.RLIM_INFINITY)
    assert readiness(server).status == 200
    assert app.delete("bob").status == 404
    assert app.verify("alice", attempt())["accepted"]
