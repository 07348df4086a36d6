"""A job from upload to CSV, beside the same work in process: `python -m benchmarks.lab_service`."""

import io
import json
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import URLError

import numpy as np
from scipy.ndimage import gaussian_filter1d
from threadpoolctl import threadpool_limits
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from authsvc.lab.analyst import png
from benchmarks.measuring import best_ms, heading, row
from infocap_core import study
from infocap_core.study.figures import diagnostic_figures, overview_figure
from infocap_core.study.recordings import read_recording

# Takes, frames and features.
JOBS = [(2, 200, 3), (2, 2_000, 111), (12, 500, 111)]
# Long enough for the lab to have its next process ready.
REST_S = 2.5

_open = urllib.request.build_opener(urllib.request.ProxyHandler({})).open


def write_takes(folder: Path, takes: int, frames: int, features: int) -> None:
    random = np.random.default_rng(0)
    movement = gaussian_filter1d(random.normal(size=(frames, features)), 8, axis=0)
    for take in range(takes):
        slips = gaussian_filter1d(random.normal(0, 0.2, movement.shape), 8, axis=0)
        np.savetxt(folder / f"take_{take}.csv", movement + slips, "%.6f", ",")


def in_process(folder: Path) -> str:
    comparisons, settings = study.plan([folder]).comparisons, study.Settings()
    read_once = lru_cache(read_recording)
    outcomes = [study.measure(comparison, settings, read_once) for comparison in comparisons]
    png(overview_figure(outcomes))
    for figure in diagnostic_figures(comparisons[0], settings).values():
        png(figure)
    return study.to_csv(outcomes)


def over_http(url: str, folder: Path) -> float:
    """Milliseconds until the CSV has come."""
    files = [FileStorage(io.BytesIO(file.read_bytes()), file.name) for file in folder.iterdir()]
    boundary, body = encode_multipart({"files": files})
    headers = {"Content-Type": f'multipart/form-data; boundary="{boundary}"'}
    started = time.perf_counter()
    job = url + json.load(_open(urllib.request.Request(f"{url}/jobs", body, headers)))["link"]
    while not (status := json.load(_open(f"{job}/status")))["expires_at"]:
        time.sleep(0.05)
    _open(f"{job}/throughput.csv").read()
    assert (status["state"], status["problem"]) == ("done", None)
    return 1000 * (time.perf_counter() - started)


@contextmanager
def serving() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    with TemporaryDirectory() as data:
        command = [str(Path(sys.executable).with_name("authsvc")), "lab", "--data", data]
        with subprocess.Popen([*command, "--port", str(port)], stderr=subprocess.DEVNULL) as lab:
            try:
                while not _answers(f"http://127.0.0.1:{port}/healthz"):
                    assert lab.poll() is None, "the lab did not start"
                    time.sleep(0.05)
                yield f"http://127.0.0.1:{port}"
            finally:
                lab.terminate()


def _answers(url: str) -> bool:
    with suppress(URLError, ConnectionError):
        return bool(_open(url).read())
    return False


def main() -> None:
    threadpool_limits(1)
    heading("Job", "MiB", "In process, ms", "Idle lab, ms", "Ratio", "Right after a job, ms")
    with serving() as url:
        for takes, frames, features in JOBS:
            with TemporaryDirectory() as name:
                folder = Path(name)
                write_takes(folder, takes, frames, features)
                time.sleep(REST_S)
                alone = best_ms(partial(in_process, folder), repeats=2)
                idle, queued = over_http(url, folder), over_http(url, folder)
                mib = sum(file.stat().st_size for file in folder.iterdir()) / 2**20
                job = f"{takes} takes of {frames:,} x {features}"
                row(job, mib, alone, idle, idle / alone, queued)


if __name__ == "__main__":
    main()
