import io
import socket
from contextlib import ExitStack

import pytest

from authsvc.lab.form import read_form
from authsvc.lab.limits import MAX_FILES, MAX_UNFINISHED_JOBS, MIB
from tests.authsvc.lab.support import FORM, form, take, takes
from tests.authsvc.support.deployment import wait_until

PAIR = takes(2)


def named(name):
    return form(PAIR | {name: take(3)})


REFUSALS = {
    "parent": (named("../out.csv"), 422, "invalid_name"),
    "inner parent": (named("a/../../../out.csv"), 422, "invalid_name"),
    "absolute": (named("/out.csv"), 422, "invalid_name"),
    "nameless": (named(""), 422, "invalid_name"),
    "long name": (named("é" * 130 + ".csv"), 422, "invalid_name"),
    "deep": (named("a/" * 8 + "b.csv"), 422, "invalid_name"),
    "same name": (form([*PAIR.items()] * 2), 422, "duplicate_name"),
    "file as folder": (named("wave_0.csv/a.csv"), 422, "duplicate_name"),
    "no file": (form({}, fps=60), 400, "invalid_form"),
    "unknown field": (form(PAIR, threshold=1), 400, "invalid_form"),
    "long field": (form(PAIR, fps="1" * 200), 400, "invalid_form"),
    "cut short": (form(PAIR)[:-30], 400, "invalid_form"),
    "no form": (b"x" * MIB, 400, "invalid_form"),
    "alignment": (form(PAIR, alignment="best"), 422, "invalid_option"),
    "layout": (form(PAIR, layout="all"), 422, "invalid_option"),
    "fps text": (form(PAIR, fps="fast"), 422, "invalid_option"),
    "fps nan": (form(PAIR, fps="nan"), 422, "invalid_option"),
    "fps zero": (form(PAIR, fps=0), 422, "invalid_option"),
    "one file": (form(takes(1)), 422, "no_comparison"),
    "comparisons": (form({f"{n}.csv": b"" for n in range(64)}), 422, "too_many_comparisons"),
    "files": (form({f"{n}.csv": b"" for n in range(MAX_FILES + 1)}), 413, "too_many_files"),
    "large": (form({"a.csv": b"1" * 2 * MIB}), 413, "body_too_large"),
    "large in chunks": ([form({"a.csv": b"1" * 2 * MIB})], 413, "body_too_large"),
}


@pytest.mark.parametrize(("body", "status", "code"), REFUSALS.values(), ids=REFUSALS)
def test_a_bad_upload_is_refused_by_name_and_leaves_nothing(lab, body, status, code):
    before = {*lab.data.glob("jobs/*")}
    reply = lab.call("POST", "/jobs", body, FORM)
    assert reply.refusal == (status, code)
    assert str(lab.data) not in reply["detail"]
    assert {*lab.data.glob("jobs/*")} == before
    assert [*lab.data.glob("scratch/*/job"), *lab.data.parent.rglob("out.csv")] == []


def test_options_that_would_be_ignored_are_refused(lab):
    assert lab.call("POST", "/jobs?fps=60", form(PAIR), FORM).refusal == (400, "invalid_form")
    assert lab.call("POST", "/jobs", b"{}").refusal == (400, "invalid_form")


@pytest.mark.parametrize("past_a_read", range(-2, 8))
def test_files_arrive_byte_for_byte_wherever_a_read_ends(tmp_path, past_a_read):
    files = {"a.c3d": b"\r\n--Xx9bound\r\n\r\x00\n", "empty.csv": b"", "ä/b c.csv": b"1,2\r\n"}
    last = {"x\x1b\u202e.csv": b"3"}
    files["a.c3d"] += b"0" * (2**16 + past_a_read - len(form(files | last, fps=59.94)))
    body = form(files | last, fps=59.94)
    settings, _ = read_form(io.BytesIO(body), len(body), "Xx9boundary", tmp_path)
    assert settings.fps == 59.94
    stored = {str(p.relative_to(tmp_path)): p.read_bytes() for p in tmp_path.rglob("*.*")}
    assert stored == files | {"x\ufffd\ufffd.csv": b"3"}


def test_uploads_under_way_take_places_in_the_queue_until_they_are_dropped(lab):
    body = form(PAIR)
    head = f"POST /jobs HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n"
    head += f"Content-Type: {FORM['Content-Type']}\r\n\r\n"
    with ExitStack() as stalled:
        for _ in range(MAX_UNFINISHED_JOBS):
            connection = stalled.enter_context(socket.create_connection(("127.0.0.1", lab.port)))
            connection.sendall(head.encode() + body[:500])
        wait_until(lambda: len([*lab.data.glob("scratch/*.upload")]) == MAX_UNFINISHED_JOBS)
        refused = lab.try_submit(PAIR)
        assert (*refused.refusal, refused.headers["Retry-After"]) == (503, "queue_full", "60")
    wait_until(lambda: not [*lab.data.glob("scratch/*.upload")])
    assert lab.try_submit(takes(1)).refusal == (422, "no_comparison")
