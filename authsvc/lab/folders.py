"""All the jobs, as folders. They are the queue too."""

import hashlib
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from authsvc.lab.jobs import Job, Record
from infocap_core.atomic import flush


class Folders:
    def __init__(self, data: Path, keep_s: float) -> None:
        self._keep_s = keep_s
        # Uploads under way, jobs on their way out, and the libraries' temporary files.
        self.scratch = data / "scratch"
        self._jobs = data / "jobs"
        self._finished: set[Path] = set()
        for folder in (self.scratch, self._jobs):
            folder.mkdir(mode=0o700, exist_ok=True)

    def find(self, token: str) -> Job:
        """The disk and the log know a job by its link's digest, from which no link can be made."""
        return Job(self._jobs / hashlib.sha256(token.encode()).hexdigest()[:32])

    def records(self, folders: Iterable[Path] | None = None) -> dict[Job, Record]:
        found = {}
        for job in map(Job, self._jobs.iterdir() if folders is None else folders):
            with suppress(FileNotFoundError, msgspec.DecodeError):
                found[job] = job.record()
        return found

    def next_in_line(self) -> Job | None:
        """The oldest unfinished job, so that one which a restart cut short keeps its place."""
        self._finished &= (present := set(self._jobs.iterdir()))
        records = self.records(present - self._finished)
        self._finished |= {job.folder for job, record in records.items() if record.finished_at}
        waiting = (job for job in records if job.folder not in self._finished)
        return min(waiting, key=lambda job: records[job].submitted_at, default=None)

    def expires_at(self, record: Record) -> float | None:
        return None if record.finished_at is None else record.finished_at + self._keep_s

    def has_expired(self, record: Record) -> bool:
        expires_at = self.expires_at(record)
        return expires_at is not None and expires_at <= time.time()

    @contextmanager
    def draft(self) -> Iterator[Job]:
        """A job that is removed again unless it is published."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            job = Job(Path(folder) / "job")
            job.folder.mkdir(mode=0o700)
            job.uploads.mkdir(mode=0o700)
            yield job

    def publish(self, draft: Job) -> str:
        """Returns the token of the job's link: 256 random bits, which are stored nowhere."""
        token = secrets.token_urlsafe(32)
        draft.folder.rename(self.find(token).folder)
        flush(self._jobs)
        return token

    def delete(self, job: Job) -> None:
        # Moved first, so that the job goes all at once, and nothing more can be written to it.
        shutil.rmtree(job.folder.rename(self.scratch / job.id))

    def clear_scratch(self, older_than_s: float) -> None:
        """Removes what a killed process left."""
        for entry in self.scratch.iterdir():
            with suppress(FileNotFoundError):
                if time.time() - entry.stat().st_mtime >= older_than_s:
                    shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
