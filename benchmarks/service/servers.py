"""Servers to measure. Their CPU time and memory come from Linux's /proc."""

import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from authsvc.location import Location
from benchmarks.service.load import Connection

_PROGRAMS = Path(sys.executable).parent
_PEER_THREADS = 4


@dataclass(frozen=True, slots=True)
class Server:
    port: int
    pid: int
    start_s: float

    def cpu_s(self) -> float:
        stats = ((child / "stat").read_text().rpartition(")")[2] for child in self._children())
        ticks = sum(int(field) for stat in stats for field in stat.split()[11:13])
        return ticks / os.sysconf("SC_CLK_TCK")

    def worker_mib(self) -> float:
        return max(map(_resident_mib, self._children()))

    def supervisor_mib(self) -> float:
        return _resident_mib(Path(f"/proc/{self.pid}"))

    def _children(self) -> list[Path]:
        """The workers, and multiprocessing's resource tracker, which is small and idle."""
        children = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()
        return [Path("/proc", child) for child in children]


def authsvc(location: Location, workers: int, **variables: str) -> AbstractContextManager[Server]:
    if location.database_url:
        variables["AUTHSVC_DATABASE_URL"] = location.database_url
    return _serving("authsvc", workers, "serve", "--data", str(location.data_dir), **variables)


@contextmanager
def bare(workers: int) -> Iterator[Server]:
    # Run from this folder, so that the peer does not import the service along with its package.
    options = ["--interface", "wsgi", "--blocking-threads", str(_PEER_THREADS)]
    options += ["--working-dir", str(Path(__file__).parent), "--factory", "bare:create_app"]
    with (
        TemporaryDirectory() as folder,
        _serving("granian", workers, *options, BARE_DB=f"{folder}/bare.db") as server,
    ):
        yield server


@contextmanager
def _serving(program: str, workers: int, *arguments: str, **variables: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    command = [str(_PROGRAMS / program), *arguments, "--workers", str(workers), "--port", str(port)]
    quiet, started = subprocess.DEVNULL, time.perf_counter()
    with subprocess.Popen(command, env=os.environ | variables, stdout=quiet, stderr=quiet) as child:
        try:
            while not _answers(port):
                assert child.poll() is None, f"{program} did not start"
                time.sleep(0.02)
            yield Server(port, child.pid, time.perf_counter() - started)
        finally:
            child.terminate()


def _answers(port: int) -> bool:
    with suppress(ConnectionError), Connection(port) as connection:
        return b'"ok"' in connection.exchange(b"GET /healthz HTTP/1.1\r\nHost: benchmark\r\n\r\n")
    return False


def _resident_mib(process: Path) -> float:
    [kib] = re.findall(r"VmRSS:\s+(\d+)", (process / "status").read_text())
    return int(kib) / 1024
