"""What owners and forgers meet at a second sitting, and on another screen."""

from collections import defaultdict

import numpy as np

from benchmarks.corpora import Corpus
from benchmarks.inputs.drawings import Drawing, changed, joined
from benchmarks.measuring import heading, row
from infocap_core import LEVELS, Level, Template, Trace, enrol

# The only corpus with skilled forgers and a second day, which is each person's last ten signatures.
CORPUS, LATER = "svc2004_task2", slice(-10, None)
TRIES, FREE_TRIES = 3, 5
# Factors on x, y and t, and on the pad's width and height.
CHANGES = {
    "As they were": ({}, (1, 1)),
    "Smaller": ({"x": 0.7, "y": 0.7}, (1, 1)),
    "Slower": ({"t": 1.3}, (1, 1)),
    "Smaller and slower": ({"x": 0.7, "y": 0.7, "t": 1.3}, (1, 1)),
    "On a tablet": ({"x": 2.0, "y": 2.0, "t": 1.1}, (2, 2)),
    "In landscape": ({"x": 1.4}, (1.8, 1)),
}


def logins(corpus: Corpus) -> None:
    pad = float(np.percentile([np.ptp(joined(drawing, "x")) for drawing in corpus.drawings], 95))
    columns = "Tries accepted", "Logins", "Forgeries", "Tries, taught", "Forgeries, taught"
    heading("Drawn", *columns)
    for change in CHANGES:
        passed: dict[str, list[bool]] = defaultdict(list)
        for samples, own, impostors in corpus.accounts:
            fresh = enrol([_drawn(corpus.drawings[n], "As they were", pad) for n in samples], False)
            tries = [_drawn(corpus.drawings[n], change, pad) for n in own[LATER]]
            forged = [
                _drawn(corpus.drawings[n], change, pad) for n, k in impostors if k == "skilled"
            ]
            taught = fresh
            for trace in tries[:TRIES]:
                taught = taught.adapt(trace) if taught.verify(trace) else taught.confirm(trace)
            verdicts = _accepted(fresh, tries)
            runs = [any(verdicts[n - TRIES : n]) for n in range(TRIES, len(verdicts) + 1)]
            found = verdicts, runs, _accepted(fresh, forged)
            later = _accepted(taught, tries[TRIES:]), _accepted(taught, forged)
            for column, outcomes in zip(columns, found + later, strict=True):
                passed[column] += outcomes
        row(change, *(f"{np.mean(passed[column]):.1%}" for column in columns))


def forgers_chance(corpus: Corpus) -> None:
    """Each run of five forgeries is one attack, and each account's are in the order made."""
    traces = [Trace.from_dict(drawing) for drawing in corpus.drawings]
    heading("Level", "As enrolled", "After 15 logins")
    for level in LEVELS:
        fresh, adapted = [], []
        for samples, own, impostors in corpus.accounts:
            forgeries = [traces[n] for n, kind in impostors if kind == "skilled"]
            template = enrol([traces[n] for n in samples])
            fresh += _break_ins(template, forgeries, level)
            for n in own:
                template = template.adapt(traces[n])
            adapted += _break_ins(template, forgeries, level)
        row(level, *(f"{np.mean(attacks):.1%}" for attacks in (fresh, adapted)))


def _drawn(drawing: Drawing, change: str, pad: float) -> Trace:
    factors, (wider, taller) = CHANGES[change]
    redrawn = changed(drawing, lambda c: {axis: c[axis] * by for axis, by in factors.items()})
    return Trace.from_dict(redrawn | {"surface": {"width": pad * wider, "height": pad * taller}})


def _accepted(template: Template, traces: list[Trace], level: Level = "standard") -> list[bool]:
    return [template.verify(trace, level).accepted for trace in traces]


def _break_ins(template: Template, forgeries: list[Trace], level: Level) -> list[bool]:
    accepted = _accepted(template, forgeries, level)
    return [any(accepted[n : n + FREE_TRIES]) for n in range(0, len(accepted), FREE_TRIES)]
