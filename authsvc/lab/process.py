"""The analyst's process from outside: starting it, waiting for its answers, killing it."""

import os
import subprocess
import sys
from collections.abc import Callable
from multiprocessing import Pipe
from pathlib import Path

import msgspec

from authsvc.lab import analyst
from authsvc.lab.limits import LONGEST_WARM_UP_S, MAX_RESULTS_BYTES, MIB, Limits
from infocap_core.study.running import LostError

_WATCH_EVERY_S = 0.1
# All else stays behind, since it may hold this service's key or the login service's.
_INHERITED = ("HOME", "LANG", "LC_", "LD_LIBRARY_PATH", "MPL", "NUMBA_", "PATH", "PYTHON", "XDG_")


class Process:
    """`watch` is called all through a wait, and ends it by raising."""

    def __init__(self, limits: Limits, scratch: Path) -> None:
        self._limits = limits
        self._is_warm = False
        self._connection, theirs = Pipe()
        variables = {name: v for name, v in os.environ.items() if name.startswith(_INHERITED)}
        variables |= {"TMPDIR": str(scratch), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        numbers = theirs.fileno(), limits.memory_mib * MIB, limits.job_seconds + LONGEST_WARM_UP_S
        with theirs:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", analyst.__name__, *map(str, numbers)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=variables,
            )

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def wait_until_warm(self, watch: Callable[[], None]) -> None:
        if not self._is_warm:
            self._receive(watch)
            self._is_warm = True

    def ask(self, request: analyst.Request, watch: Callable[[], None]) -> bytes:
        self.wait_until_warm(watch)
        try:
            self._connection.send_bytes(msgspec.json.encode(request))
        except OSError:
            raise self._lost() from None
        return self._receive(watch)

    def kill(self) -> None:
        with self._child, self._connection:
            self._child.kill()

    def _receive(self, watch: Callable[[], None]) -> bytes:
        watch()
        while not self._connection.poll(_WATCH_EVERY_S):
            watch()
        try:
            return self._connection.recv_bytes(MAX_RESULTS_BYTES)
        except (EOFError, OSError):
            raise self._lost() from None

    def _lost(self) -> LostError:
        self.kill()
        if self._child.returncode == analyst.OUT_OF_MEMORY:
            limit = f"{self._limits.memory_mib:,} MiB"
            return LostError("memory_limit", f"This needs more memory than the limit of {limit}.")
        return LostError(
            "crashed", "The analysis crashed. A file may be damaged, or too large for its memory."
        )
