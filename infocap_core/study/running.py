"""Many comparisons, on all cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from threadpoolctl import threadpool_limits

from infocap_core.study.measuring import measure
from infocap_core.study.outcomes import Comparison, Failure, Outcome
from infocap_core.study.recordings import Settings, read_once


def measure_all(comparisons: Sequence[Comparison], settings: Settings) -> Iterator[Outcome]:
    """Each one's outcome, in order. One that kills its process costs only its own result."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    done, alone = 0, False
    while done < len(comparisons):
        # After a death, the first one waiting runs alone, to learn whether it was the cause.
        batch = comparisons[done : done + 1] if alone else comparisons[done:]
        pool = ProcessPoolExecutor(min(cores or 1, len(batch)), initializer=_start_worker)
        try:
            for future in [pool.submit(_measure, comparison, settings) for comparison in batch]:
                yield future.result()
                done += 1
            alone = False
        except BrokenProcessPool:
            if alone:
                lost = batch[0]
                message = f"{lost.a} and {lost.b}: The process died, perhaps for lack of memory."
                yield Failure(lost.group, lost.a, lost.b, "process_died", message)
                done += 1
            alone = not alone
        finally:
            pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, with no traceback.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's workers would wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _measure(comparison: Comparison, settings: Settings) -> Outcome:
    return measure(comparison, settings, read_once)
