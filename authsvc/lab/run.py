"""The lab's processes: this one keeps the jobs in line, one serves HTTP, one does the work."""

import signal
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from authsvc import chores
from authsvc.lab import disk, site
from authsvc.lab.calls import Calls
from authsvc.lab.folders import Folders
from authsvc.lab.intake import Intake
from authsvc.lab.limits import LONGEST_UPLOAD_S, Limits
from authsvc.lab.runner import Runner
from authsvc.server import hosting
from authsvc.server.edge import Edge

_SWEEP_EVERY_S = 60


def serve(data: Path, host: str, port: int, key_digest: bytes | None, limits: Limits) -> None:
    """Serve until SIGTERM or SIGINT. A job under way then goes on at the next start."""
    # One worker, which alone can count the uploads under way.
    server = hosting.prepare(host, port, workers=1)
    with disk.claim(data):
        folders = Folders(data, limits.keep_s)
        folders.clear_scratch(older_than_s=0)
        sweep = partial(_sweep, folders)
        sweep()
        with (
            _running_jobs(folders, limits),
            chores.sweeping(sweep, min(_SWEEP_EVERY_S, limits.keep_s)),
        ):
            hosting.serve(server, partial(_load_worker, data, key_digest, limits))


def _load_worker(data: Path, key_digest: bytes | None, limits: Limits) -> Edge:
    folders = Folders(data, limits.keep_s)
    return Edge(site.assemble(Calls(folders, limits), Intake(folders, limits), key_digest))


def _sweep(folders: Folders) -> None:
    for job, record in folders.records().items():
        if folders.has_expired(record):
            with suppress(FileNotFoundError):
                folders.delete(job)
    folders.clear_scratch(older_than_s=2 * LONGEST_UPLOAD_S)


@contextmanager
def _running_jobs(folders: Folders, limits: Limits) -> Iterator[None]:
    stopped = threading.Event()

    def consume() -> None:
        # A job's process inherits this. Ctrl-C reaches the whole group, and is not a crash.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
        with closing(Runner(folders, limits, stopped)) as runner:
            runner.run_until_stopped()

    consumer = threading.Thread(target=consume)
    consumer.start()
    try:
        yield
    finally:
        stopped.set()
        consumer.join()
