"""Trials on the people who had no part in any choice of evidence, constant or threshold.

Keep it so: develop on the others, and look at these only to report.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from benchmarks.corpora import Corpus, Row, read_rows

WORDS_BY_PEN = "Words, by pen"
WORDS = ("Kyoto", "fjord", "Quiz", "maple", "Brew", "2048", "Sphinx", "vague")
_LETTER_GAP, _LIFT_MS = 100, 200


def corpora() -> dict[str, Corpus]:
    letters = _set_aside("digilets", developed_on=slice(None, None, 3))
    found = {
        WORDS_BY_PEN: Corpus.of(list(_words(letters)), enrolled=3),
        "Digits, by pen": Corpus.of([row for row in letters if row["gesture"].isdigit()], 3),
    }
    for tool in ("finger", "pen"):
        rows = _set_aside(f"mmg_{tool}_speeds", developed_on=slice(0, 8, 2))
        rows.sort(key=lambda row: row["speed"] != "medium")  # to enrol with
        found[f"Symbols at three speeds, by {tool}"] = Corpus.of(rows, enrolled=5)
    return found


def _set_aside(corpus: str, developed_on: slice) -> list[Row]:
    rows = read_rows(f"more/{corpus}")
    subjects = sorted({row["subject"] for row in rows}, key=lambda subject: int(subject[1:]))
    return [row for row in rows if row["subject"] not in subjects[developed_on]]


def _words(letters: list[Row]) -> Iterator[Row]:
    """Each person's first, second, ... drawings of a word's letters, set side by side."""
    drawn: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in letters:
        drawn[row["subject"]][row["gesture"]].append(row["trace"])
    for subject, own in drawn.items():
        for word in WORDS:
            for traces in zip(*(own[letter] for letter in word), strict=True):
                yield {
                    "subject": subject,
                    "gesture": word,
                    "kind": "genuine",
                    "trace": _joined(traces),
                }


def _joined(traces: tuple[Row, ...]) -> Row:
    tracks, starts = [], {"t": 0.0, "x": 0.0}
    for trace in traces:
        shifts = {}
        for axis, gap in (("t", _LIFT_MS), ("x", _LETTER_GAP)):
            values = np.concatenate([track[axis] for track in trace["tracks"]])
            shifts[axis] = starts[axis] - values.min()
            starts[axis] += np.ptp(values) + gap
        for track in trace["tracks"]:
            tracks.append(
                track | {a: (np.array(track[a]) + by).tolist() for a, by in shifts.items()}
            )
    return {"sensor": "touch", "tracks": tracks}
