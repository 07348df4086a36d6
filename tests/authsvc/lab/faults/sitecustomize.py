"""On a lab's PYTHONPATH, makes files with certain names behave as the worst real ones would."""

import ctypes
import os
import signal
import sys
import time
import traceback
from pathlib import Path


def _hang(_file):
    """Until the test says otherwise."""
    while not (Path(os.environ["TMPDIR"]).parents[1] / "released").exists():
        time.sleep(0.05)


def _talk(file):
    print(file, flush=True)
    print(file, file=sys.stderr, flush=True)
    raise RuntimeError(file)


def _crash_when_drawn(_file):
    if "diagnostic_figures" in [frame.f_code.co_name for frame, _ in traceback.walk_stack(None)]:
        os.abort()


_FAULTS = {
    "undrawable.csv": _crash_when_drawn,
    "hang.csv": _hang,
    "talk.csv": _talk,
    "segfault.csv": lambda _file: ctypes.string_at(0),
    "hungry.csv": lambda _file: bytes(3 * 2**30),
    "fatal.csv": lambda _file: os.killpg(0, signal.SIGKILL),
}


def _on_event(event, arguments):
    if event == "open" and (fault := _FAULTS.get(str(arguments[0]).rpartition("/")[2])):
        fault(str(arguments[0]))


if "authsvc.lab.analyst" in sys.orig_argv:
    sys.addaudithook(_on_event)
