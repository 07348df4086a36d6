"""Times each reader on a recording and on one ten times as long: `python -m benchmarks.readers`.

A trace's peer is the standard library merely parsing the file. A motion's is its format's library
or a plain parse, with no checks, gaps or filter.
"""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ezc3d
import numpy as np
import pybvh

from benchmarks.inputs import motions
from benchmarks.measuring import best_ms, heading, row
from infocap_core.formats import read_corpus, read_trace
from infocap_core.motion import read_motion
from infocap_core.synthesis import Writer

Reader = Callable[[Path], object]


def parse_json(path: Path) -> object:
    return [json.loads(line) for line in path.read_text().splitlines()]


def parse_csv(path: Path, delimiter: str = ",") -> object:
    _, *rows = csv.reader(path.read_text().splitlines(), delimiter=delimiter)
    if delimiter == ";":
        return [[float(cell.replace(",", ".")) for cell in line] for line in rows]
    return [list(map(float, line)) for line in rows]


def points(track: dict[str, Any], fields: str) -> list[tuple[float, ...]]:
    return list(zip(*(track[field] for field in fields), strict=True))


def json_lines(documents: Iterable[object]) -> str:
    return "\n".join(map(json.dumps, documents))


def leap_frame(t_ms: float, *position: float) -> dict[str, Any]:
    """With the bones and bases that make up most of a real frame."""
    joints = dict.fromkeys(
        (f"{joint}Position" for joint in ("tip", "btip", "dip", "pip", "mcp", "carp")), position
    )
    return {
        "timestamp": round(t_ms * 1000),
        "hands": [{"id": 1, "type": "right", "palmPosition": position, "wrist": position}],
        "pointables": [
            {"id": 10 + finger, "handId": 1, "type": finger, "bases": [[position] * 3] * 4} | joints
            for finger in range(5)
        ],
    }


def cases(impulses: int) -> dict[str, tuple[str, Reader, Reader]]:
    """For each format: the file's text, our reader and its peer."""
    touch = Writer(1, impulses=impulses, strokes=1).draw()
    rows = points(touch["tracks"][0], "txy")
    air = points(Writer(1, "leap", impulses=impulses).draw()["tracks"][0], "txyz")
    pad = [{"points": [{"time": t, "x": x, "y": y} for t, x, y in rows]}]
    sheet = "t,x,y\n" + "".join(f"{t},{x},{y}\n" for t, x, y in rows)
    german = sheet.replace(",", ";").replace(".", ",")
    recording = {"subject": "s1", "gesture": "word", "kind": "genuine", "trace": touch}
    return {
        "trace JSON": (json.dumps(touch), read_trace, parse_json),
        "signature_pad": (json.dumps(pad), read_trace, parse_json),
        "LeapJS frames": (json_lines(leap_frame(*point) for point in air), read_trace, parse_json),
        "CSV trace": (sheet, read_trace, parse_csv),
        "CSV, decimal commas": (german, read_trace, partial(parse_csv, delimiter=";")),
        "corpus of 100": (json_lines([recording] * 100), read_corpus, parse_json),
    }


def parse_amc(path: Path) -> object:
    lines = (line.split() for line in path.read_text().splitlines()[3:])
    return [(name, list(map(float, values))) for name, *values in lines]


def pose_bvh(path: Path) -> object:
    return pybvh.read_bvh_file(path, world_up="+y").node_positions()


def motion_cases(folder: Path, frames: int) -> Iterator[tuple[Path, str, Reader]]:
    """For each format: a file of 20 markers, and its peer's name and reader."""
    walk, rng = motions.Walk(frames), np.random.default_rng(0)
    lossy = np.where(rng.random((frames, len(motions.MARKERS), 1)) < 0.005, np.nan, walk.points)
    logged = np.flatnonzero(rng.random(frames) > 0.01)
    (folder / "walk.asf").write_text(motions.asf())
    load_csv = ("np.loadtxt", partial(np.loadtxt, delimiter=",", skiprows=1))
    texts: dict[str, tuple[str, tuple[str, Reader]]] = {
        "walk.csv": (motions.kinect_log(walk.points, 1000 * walk.t), load_csv),
        "lossy.csv": (motions.kinect_log(lossy[logged], 1000 * walk.t[logged]), load_csv),
        "walk.trc": (motions.trc(walk.points), ("np.loadtxt", partial(np.loadtxt, skiprows=6))),
        "walk.amc": (walk.amc(), ("split and float", parse_amc)),
        "walk.bvh": (walk.bvh(), ("pybvh, posed", pose_bvh)),
    }
    for name, (text, peer) in texts.items():
        (folder / name).write_text(text)
        yield folder / name, *peer
    yield motions.write_c3d(folder / "walk.c3d", walk.points), "ezc3d", lambda p: ezc3d.c3d(str(p))


def main() -> None:
    heading("Format", "KiB", "Ours, ms", "Parsing alone, ms")
    with TemporaryDirectory() as folder:
        path = Path(folder, "gesture")
        for impulses in (20, 200):
            for name, (text, *readers) in cases(impulses).items():
                path.write_text(text)
                row(name, len(text) // 1024, *(best_ms(partial(read, path)) for read in readers))
        heading("Motion", "Frames", "KiB", "Ours, ms", "Peer, ms", "Peer")
        for frames in (2_000, 20_000):
            for path, name, peer in motion_cases(Path(folder), frames):
                times = (best_ms(partial(read, path), 3) for read in (read_motion, peer))
                row(path.name, frames, path.stat().st_size // 1024, *times, name)


if __name__ == "__main__":
    main()
