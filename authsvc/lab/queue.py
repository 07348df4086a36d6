"""The order of the jobs, on huey. It holds their ids alone, and the folders can refill it."""

import threading
from collections.abc import Callable
from pathlib import Path

from huey import SqliteHuey
from huey.consumer import Worker
from huey.serializer import JSONSerializer

from authsvc.lab.jobs import Job, Record

_POLL_S = 0.05


class Queue:
    def __init__(self, data: Path) -> None:
        file = data / "queue.db"
        # SQLite would make it readable by all. Its log files take this one's mode.
        file.touch(mode=0o600)
        # huey's default serializer is pickle.
        self._huey = SqliteHuey("lab", filename=file, results=False, serializer=JSONSerializer())
        self._run: Callable[[str], None]
        self._task = self._huey.task(name="run")(lambda job_id: self._run(job_id))

    def add(self, job: Job, record: Record) -> None:
        # The oldest first, so that a job that a restart cut short keeps its place.
        self._task(job.id, priority=-record.submitted_at)

    def waiting(self) -> set[str]:
        return {task.args[0] for task in self._huey.pending()}

    def consume(self, run: Callable[[str], None], stopped: threading.Event) -> None:
        """Calls `run` with each job's id, one at a time, until `stopped`."""
        self._run = run
        worker = Worker(self._huey, stopped, _POLL_S, _POLL_S, backoff=1)
        while not stopped.is_set():
            worker.loop()
