"""The program that reads users' files: `python -m authsvc.lab.analyst`, one process a job.

It answers one request at a time, in JSON, and writes nothing to the job's folder.
"""

import io
import json
import logging
import os
import resource
import sys
import tempfile
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import msgspec

from authsvc.lab.jobs import Job
from authsvc.server.logs import JsonFormatter
from infocap_core import InfocapError
from infocap_core.processes import when_parent_ends
from infocap_core.study import Comparison, Settings, measure
from infocap_core.study.figures import diagnostic_figures, overview_figure
from infocap_core.study.recordings import read_once
from infocap_core.synthesis import Writer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OUT_OF_MEMORY = 12
_DOTS_PER_INCH = 144

_log = logging.getLogger("authsvc")


class Request(msgspec.Struct, frozen=True, tag=True):
    folder: str


class Measure(Request, frozen=True):
    """Answered with an outcome."""

    names: tuple[str, str, str]


class Draw(Request, frozen=True):
    """Answered with `Pictures`: of one comparison or, with no names, of the whole job."""

    names: tuple[str, str, str] | None


class Pictures(msgspec.Struct, frozen=True):
    png_by_kind: dict[str, bytes] = {}
    refusal: tuple[str, str] | None = None


def main(descriptor: int, memory_bytes: int, cpu_s: int) -> NoReturn:
    _keep_output_from_the_log()
    when_parent_ends(lambda: os._exit(0))
    # Only the exit closes this, so the lab knows the exit status as soon as it finds us gone.
    lab = Connection(descriptor)
    try:
        _limit(memory_bytes, cpu_s)
        _warm_up()
        lab.send_bytes(b"")
        while True:
            request = msgspec.json.decode(lab.recv_bytes(), type=Measure | Draw)
            lab.send_bytes(msgspec.json.encode(_answer(request)))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except (EOFError, ConnectionError):
        os._exit(0)
    except Exception:
        _log.exception("fault")
        os._exit(1)


def _answer(request: Measure | Draw) -> object:
    job = Job(Path(request.folder))
    if request.names is None:
        return Pictures({"overview": png(overview_figure(job.outcomes()))})
    comparison, settings = Comparison(*request.names, job.uploads), job.record().settings
    if isinstance(request, Measure):
        return measure(comparison, settings, read_once)
    try:
        figures = diagnostic_figures(comparison, settings)
    except InfocapError as error:
        return Pictures(refusal=(error.code, str(error).replace(f"{job.uploads}/", "")))
    return Pictures({kind: png(figure) for kind, figure in figures.items()})


def png(figure: "Figure") -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=_DOTS_PER_INCH)
    return picture.getvalue()


def _limit(memory_bytes: int, cpu_s: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    # The lab keeps the time. This ends a process that outlives it, stuck in a library's C code.
    resource.setrlimit(resource.RLIMIT_CPU, (cpu_s, cpu_s))


def _warm_up() -> None:
    """Load the kernels and the fonts while no job is waiting for them."""
    with tempfile.TemporaryDirectory() as folder:
        for repeat, name in enumerate(("a.json", "b.json")):
            Path(folder, name).write_text(json.dumps(Writer(0).draw(repeat)))
        outcome = measure(Comparison("", "a.json", "b.json", Path(folder)), Settings())
    png(overview_figure([outcome]))


def _keep_output_from_the_log() -> None:
    """Libraries print what they find in a file. Only our own lines may reach the operator."""
    handler = logging.StreamHandler(os.fdopen(os.dup(sys.stderr.fileno()), "w"))
    handler.setFormatter(JsonFormatter())
    _log.addHandler(handler)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
