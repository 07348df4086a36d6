"""Traces in their JSON form, changed as devices, people and attackers change them."""

import zlib
from functools import cache

import msgspec
import numpy as np
import pytest

from benchmarks.inputs.drawings import changed, kept, retimed
from benchmarks.measuring import DATA
from infocap_core import InfocapError, Trace, enrol
from infocap_core.formats import read_corpus


def traces(drawings):
    return [Trace.from_dict(drawing) for drawing in drawings]


def samples(writer, count=5):
    return traces(map(writer.draw, range(count)))


@cache
def template_of(writer):
    return enrol(samples(writer))


def judge(writer, drawing):
    return template_of(writer).verify(Trace.from_dict(drawing))


def refusal(call, *arguments, **options):
    with pytest.raises(InfocapError) as caught:
        call(*arguments, **options)
    return caught.value


def edited(stored, fields):
    """A template's bytes with those fields replaced, and a checksum to match."""
    body = stored[:4] + msgspec.msgpack.encode(msgspec.msgpack.decode(stored[4:-4]) | fields)
    return body + zlib.crc32(body).to_bytes(4, "little")


@cache
def real_accounts(corpus, kind="genuine"):
    """Each subject's traces of each gesture, or the forgeries of it, in recording order."""
    accounts = {}
    for recording in read_corpus(DATA / "gestures" / f"{corpus}.jsonl.gz"):
        if recording.kind == kind and isinstance(recording.trace, Trace):
            accounts.setdefault((recording.subject, recording.gesture), []).append(recording.trace)
    return list(accounts.values())


def touch(*paths, duration_ms=3000):
    """One finger for each array of complex points, all down together."""
    return {
        "sensor": "touch",
        "tracks": [
            {"t": np.linspace(0, duration_ms, len(path)), "x": path.real, "y": path.imag}
            for path in paths
        ],
    }


def backwards(drawing):
    return kept(retimed(drawing, np.negative), lambda _: slice(None, None, -1))


def twice(drawing):
    again = retimed(drawing, lambda t: t + drawing["tracks"][-1]["t"][-1] + 100)["tracks"]
    if drawing["sensor"] == "touch":
        return drawing | {"tracks": drawing["tracks"] + again}
    pairs = zip(drawing["tracks"], again, strict=True)
    return drawing | {"tracks": [a | {k: np.r_[a[k], b[k]] for k in "txyz"} for a, b in pairs]}


def stopped(drawing, share):
    times = np.concatenate([track["t"] for track in drawing["tracks"]])
    return kept(drawing, lambda columns: columns["t"] <= times.min() + share * np.ptp(times))


def first_half(drawing):
    return stopped(drawing, 0.5)


def first_three_quarters(drawing):
    return stopped(drawing, 0.75)


def after_a_scribble(drawing):
    """With 2 s of loops before it, as tall as its first track, that end where it starts."""
    t, height = np.arange(-2000.0, 0, 10), np.std(drawing["tracks"][0]["y"])
    loops = {
        "x": np.sin(t / 70) + np.sin(t / 190),
        "y": np.sin(t / 55) + np.sin(t / 130),
        "z": 0 * t,
    }
    start_ms = drawing["tracks"][0]["t"][0]

    def prefixed(columns):
        if columns["t"][0] > start_ms:
            return {}
        lead = {a: columns[a][0] + height * loops[a] for a in loops if a in columns}
        lead |= {"t": start_ms + t, "pressure": 0 * t}
        return {name: np.r_[lead[name], column] for name, column in columns.items()}

    return changed(drawing, prefixed)


def shaken(drawing, amount):
    """Drawn with a tremor of that many units, which is another for each drawing."""
    phase = drawing["tracks"][0]["x"][0]
    return changed(
        drawing,
        lambda c: {
            "x": c["x"] + amount * np.sin(c["t"] / 31 + phase),
            "y": c["y"] + amount * np.sin(c["t"] / 43 + 2 * phase),
        },
    )


def scoring(template, drawing, low, high):
    """The drawing, shaken until its score is between those distances from the threshold."""
    attempts = (Trace.from_dict(shaken(drawing, amount)) for amount in np.arange(0, 30, 0.1))
    return next(t for t in attempts if low < (m := template.verify(t)).score - m.threshold < high)
