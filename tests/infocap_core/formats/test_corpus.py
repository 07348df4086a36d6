import gzip
import json

import pytest

from benchmarks.measuring import DATA
from infocap_core import Trace
from infocap_core.formats import Recording, read_corpus
from tests.infocap_core.formats.samples import AIR, TOUCH, refusal


def row(**changes):
    fields = {"subject": "s1", "gesture": "word", "kind": "genuine", "rep": 1, "trace": TOUCH}
    return json.dumps(fields | changes, ensure_ascii=False) + "\n"


@pytest.mark.parametrize(("name", "pack"), [("c.jsonl", bytes), ("c.jsonl.gz", gzip.compress)])
def test_recordings_come_in_the_order_of_the_file(save, name, pack):
    text = row(subject=2, kind="forgery", trace=AIR) + "\n" + row()
    assert read_corpus(save(pack(text.encode()), name)) == [
        Recording("2", "word", "forgery", Trace.from_dict(AIR)),
        Recording("s1", "word", "genuine", Trace.from_dict(TOUCH)),
    ]


def test_an_unusable_capture_is_kept_as_its_refusal(save):
    _, failed = read_corpus(save(row() + row(trace={"sensor": "touch", "tracks": []})))
    assert failed.trace.code == "invalid_trace"
    assert "line 2" in str(failed.trace)


@pytest.mark.parametrize(
    ("bad_row", "cause"),
    [
        (row(kind="impostor"), "`kind`"),
        (row(trace=None), "`trace`"),
        (row()[:90], "ends too soon"),
        (row(subject="José"), "not UTF-8"),
    ],
    ids=["kind", "trace", "cut", "code page"],
)
def test_a_malformed_row_is_refused_by_its_line(save, bad_row, cause):
    path = save((row() + "\n" + bad_row).encode("cp1252"))
    error = refusal(read_corpus, path)
    assert error.code == "malformed_file"
    assert str(error).startswith(f"{path}: line 3")
    assert cause in str(error)


@pytest.mark.public_data
def test_a_real_corpus_reads_whole():
    recordings = read_corpus(DATA / "gestures" / "svc2004_task2.jsonl.gz")
    assert len(recordings) == 40 * (20 + 20)
    assert all(isinstance(recording.trace, Trace) for recording in recordings)
