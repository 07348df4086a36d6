"""The lab's processes: this one keeps the queue, one serves HTTP, and one does a job's work."""

import signal
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from authsvc import chores
from authsvc.lab import disk
from authsvc.lab.app import App
from authsvc.lab.calls import Calls
from authsvc.lab.folders import Folders
from authsvc.lab.intake import Intake
from authsvc.lab.limits import LONGEST_UPLOAD_S, Limits
from authsvc.lab.queue import Queue
from authsvc.lab.runner import Runner
from authsvc.server import hosting

_SWEEP_EVERY_S = 60


def serve(data: Path, host: str, port: int, key_digest: bytes | None, limits: Limits) -> None:
    """Serve until SIGTERM or SIGINT. A job under way then goes on at the next start."""
    # One worker, which alone can count the uploads under way.
    server = hosting.prepare(host, port, workers=1)
    with disk.claim(data):
        folders, queue = Folders(data, limits.keep_s), Queue(data)
        folders.clear_scratch(older_than_s=0)
        sweep = partial(_sweep, folders, queue)
        sweep()
        with (
            _running_jobs(folders, queue, limits),
            chores.sweeping(sweep, min(_SWEEP_EVERY_S, limits.keep_s)),
        ):
            hosting.serve(server, partial(_load_worker, data, key_digest, limits))


def _load_worker(data: Path, key_digest: bytes | None, limits: Limits) -> App:
    folders = Folders(data, limits.keep_s)
    return App(Calls(folders, limits), Intake(folders, Queue(data), limits), key_digest)


def _sweep(folders: Folders, queue: Queue) -> None:
    """Deletes what has expired. huey forgets a job as it starts, so this also queues it again."""
    waiting = queue.waiting()
    for job, record in folders.records().items():
        if record.finished_at is None and job.id not in waiting:
            queue.add(job, record)  # if it is still running, its second turn finds it finished
        elif folders.has_expired(record):
            with suppress(FileNotFoundError):
                folders.delete(job)
    folders.clear_scratch(older_than_s=2 * LONGEST_UPLOAD_S)


@contextmanager
def _running_jobs(folders: Folders, queue: Queue, limits: Limits) -> Iterator[None]:
    stopped = threading.Event()

    def consume() -> None:
        # A job's process inherits this. Ctrl-C reaches the whole group, and is not a crash.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
        with closing(Runner(folders, limits, stopped)) as runner:
            queue.consume(runner.run, stopped)

    consumer = threading.Thread(target=consume)
    consumer.start()
    try:
        yield
    finally:
        stopped.set()
        consumer.join()
