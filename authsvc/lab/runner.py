"""Taking a job from its first comparison, or from where a restart left it, to its plots."""

import logging
import shutil
import threading
import time
from contextlib import suppress

import msgspec

from authsvc.lab import disk
from authsvc.lab.analyst import Draw, Measure, Pictures, Request
from authsvc.lab.folders import Folders
from authsvc.lab.jobs import Job, Plot, Problem, decode_outcome
from authsvc.lab.limits import LONGEST_WARM_UP_S, MAX_RESULTS_BYTES, MAX_STARTS, MIB, Limits
from authsvc.lab.process import Process
from infocap_core import InfocapError
from infocap_core.atomic import write_atomically
from infocap_core.study import Comparison, Failure, Measurement, Outcome
from infocap_core.study.running import with_second_try

# A pair's diagnostics cost many times its measurement.
_DIAGNOSED_GROUPS = 3
_POLL_S, _PAUSE_AFTER_FAULT_S = 0.05, 5

_log = logging.getLogger("authsvc")


class _StoppedError(Exception):
    pass


class Runner:
    """Keeps a warm process ready for the next job. No process serves two jobs."""

    def __init__(self, folders: Folders, limits: Limits, stopped: threading.Event) -> None:
        self._folders, self._limits, self._stopped = folders, limits, stopped
        self._process = Process(limits, folders.scratch)
        self._deadline = 0.0
        self._free_bytes = 0

    def run_until_stopped(self) -> None:
        while not self._stopped.is_set():
            try:
                if job := self._folders.next_in_line():
                    self._run(job)
                else:
                    self._stopped.wait(_POLL_S)
            except Exception:  # such as a full disk, which may pass
                _log.exception("fault")
                self._stopped.wait(_PAUSE_AFTER_FAULT_S)

    def _run(self, job: Job) -> None:
        with suppress(FileNotFoundError):  # its user has deleted it
            record = job.record()
            try:
                _finish(job, self._attempt(job, record.starts))
            except _StoppedError:
                job.update(state="queued", starts=record.starts)
            finally:
                self.close()
                if not self._stopped.is_set():
                    self._revive()

    def close(self) -> None:
        self._process.kill()

    def _attempt(self, job: Job, starts: int) -> Problem | None:
        if starts >= MAX_STARTS:
            return Problem("interrupted", f"The lab went down {starts} times during this job.")
        job.update(state="running", starts=starts + 1)
        self._deadline = time.monotonic() + LONGEST_WARM_UP_S
        self._free_bytes = MAX_RESULTS_BYTES - job.outcomes_file.stat().st_size
        try:
            self._revive().wait_until_warm(lambda: self._watch(job))
            self._deadline = time.monotonic() + self._limits.job_seconds
            for comparison in job.remaining():
                job.add_outcomes([self._measure(job, comparison)])
            return self._draw(job)
        except InfocapError as error:
            return Problem(error.code, str(error))

    def _measure(self, job: Job, comparison: Comparison) -> Outcome:
        names = comparison.group, comparison.a, comparison.b
        request = Measure(str(job.folder), names)
        return with_second_try(comparison, *[lambda: decode_outcome(self._ask(job, request))] * 2)

    def _draw(self, job: Job) -> Problem | None:
        """The overview, then the diagnostics of the first measured pair of some groups."""
        firsts: dict[str, tuple[str, str, str]] = {}
        for each in job.outcomes():
            if isinstance(each, Measurement):
                firsts.setdefault(each.group, (each.group, each.a, each.b))
        plots: list[Plot] = []
        problem = None
        for names in [None, *firsts.values()][: 1 + _DIAGNOSED_GROUPS] if firsts else []:
            answer = self._ask(job, Draw(str(job.folder), names))
            pictures = msgspec.json.decode(answer, type=Pictures)
            if pictures.refusal:
                problem = Problem(*pictures.refusal)
            for kind, png in pictures.png_by_kind.items():
                plots.append(Plot(f"plot-{len(plots)}.png", kind, list(names[1:] if names else ())))
                write_atomically(job.folder / plots[-1].file, png)
            job.update(plots=plots)
        return problem

    def _ask(self, job: Job, request: Request) -> bytes:
        answer = self._revive().ask(request, lambda: self._watch(job))
        self._free_bytes -= len(answer)
        if self._free_bytes < 0:
            raise InfocapError(
                "results_limit", f"The results passed the limit of {MAX_RESULTS_BYTES // MIB} MiB."
            )
        return answer

    def _watch(self, job: Job) -> None:
        if self._stopped.is_set():
            raise _StoppedError
        job.folder.stat()  # raises once the job is deleted
        if time.monotonic() > self._deadline:
            raise InfocapError(
                "time_limit", f"The job was stopped at the limit of {self._limits.job_seconds:,} s."
            )

    def _revive(self) -> Process:
        if not self._process.is_alive():
            self._process.kill()
            self._process = Process(self._limits, self._folders.scratch)
        return self._process


def _finish(job: Job, problem: Problem | None) -> None:
    """Each comparison that `problem` cut off gets a row that says so."""
    remaining = job.remaining()
    if problem:
        cause = problem.code, problem.detail
        job.add_outcomes([Failure(each.group, each.a, each.b, *cause) for each in remaining])
    with suppress(FileNotFoundError):
        shutil.rmtree(job.uploads)
    measured = any(isinstance(each, Measurement) for each in job.outcomes())
    state = "done" if measured and not remaining else "failed"
    used = disk.used_bytes(job.folder)
    job.update(state=state, problem=problem, finished_at=time.time(), disk_bytes=used)
    fields = {"job": job.id, "state": state, "code": problem and problem.code}
    _log.info("job", extra={"fields": fields})
