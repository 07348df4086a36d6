"""Verification, enrolment and strength from Python: `python -m benchmarks.matching`.

The peers align the attempt with each of 5 references, on features prepared beforehand. Our time
includes preparing the attempt and deciding, and in one column validating its JSON form too.
"""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np
from dtaidistance import dtw_ndim
from tslearn.metrics import ctw_path

from benchmarks import dtw_peer
from benchmarks.corpora import NAMES, Corpus
from benchmarks.inputs.drawings import Drawing
from benchmarks.measuring import best_ms, heading, row
from infocap_core import InfocapError, Template, Trace, enrol, strength, warm_up
from infocap_core.arrays import FloatArray
from infocap_core.signal.movement import movements
from infocap_core.synthesis import Writer

ACCOUNTS = 40


def positions_at_100_hz(drawing: Drawing) -> FloatArray:
    (movement,) = movements([Trace.from_dict(drawing)])
    known = np.arange(len(movement.drawn)) * movement.frame_ms
    grid = np.arange(0, known[-1], 10)
    return np.column_stack([np.interp(grid, known, axis) for axis in movement.drawn.T])


def login_ms(template: Template, attempt: Drawing) -> float:
    return best_ms(lambda: template.verify(Trace.from_dict(attempt)))


def tslearn_ms(samples: list[Drawing], attempt: Drawing) -> float:
    ours, *references = map(positions_at_100_hz, [attempt, *samples])
    return best_ms(lambda: [ctw_path(ours, reference) for reference in references], repeats=2)


def dtaidistance_ms(samples: list[Drawing], attempt: Drawing) -> float:
    ours, *references = map(dtw_peer.features, [attempt, *samples])
    return best_ms(lambda: [dtw_ndim.distance_fast(ours, reference) for reference in references])


def real_timings(drawings: list[Drawing], genuine: list[list[int]]) -> Iterator[list[float]]:
    for rows in genuine[:: max(len(genuine) // ACCOUNTS, 1)]:
        *samples, attempt = (drawings[n] for n in rows[:6])
        try:
            template = enrol([Trace.from_dict(sample) for sample in samples], check=False)
            ours = best_ms(partial(template.verify, Trace.from_dict(attempt)))
            whole = login_ms(template, attempt)
            peers = tslearn_ms(samples, attempt), dtaidistance_ms(samples, attempt)
        except InfocapError:
            continue
        yield [ours, whole, peers[0], peers[0] / ours, peers[1], peers[1] / ours]


def against_peers() -> None:
    heading(
        "Corpus",
        "Verify, ms",
        "From JSON, ms",
        "tslearn CTW, ms",
        "Ratio",
        "dtaidistance DTW, ms",
        "Ratio",
    )
    for name in NAMES:
        corpus = Corpus.named(name)
        genuine = [samples + own for samples, own, _ in corpus.accounts if len(samples) == 5]
        if genuine:
            columns = zip(*real_timings(corpus.drawings, genuine), strict=True)
            row(name, *map(median, columns))


def by_size(name: str, writer: Writer) -> None:
    *drawings, attempt = map(writer.draw, range(6))
    samples = [Trace.from_dict(drawing) for drawing in drawings]
    template = enrol(samples, check=False)
    stored, trace = template.to_bytes(), Trace.from_dict(attempt)
    tracemalloc.start()
    Template.from_bytes(stored).verify(trace)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    row(
        f"{name}, {attempt['tracks'][-1]['t'][-1] / 1000:.0f} s",
        best_ms(partial(template.verify, trace)),
        best_ms(lambda: Template.from_bytes(stored).verify(trace)),
        best_ms(partial(strength, [trace])),
        best_ms(partial(strength, samples)),
        best_ms(partial(enrol, samples), repeats=3),
        len(stored) // 1024,
        peak_bytes // 1024,
        tslearn_ms(drawings, attempt),
    )


def main() -> None:
    warm_up()
    if NAMES:
        against_peers()
    heading(
        "Generated gesture",
        *("Verify, ms", "From bytes and verify, ms", "Strength of 1, ms", "Strength of 5, ms"),
        *("Enrol 5, ms", "Template, KiB", "Peak memory, KiB", "tslearn CTW, ms"),
    )
    for impulses in (20, 200):
        by_size("One finger", Writer(31, impulses=impulses))
        by_size("Two fingers", Writer(32, impulses=impulses, fingers=2))
        by_size("Leap, 3 points", Writer(33, "leap", impulses=impulses))


if __name__ == "__main__":
    main()
