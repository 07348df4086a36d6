"""The made-up people of these tests, and their gestures."""

import math
from functools import cache

from benchmarks.inputs.drawings import as_json, turned
from infocap_core.synthesis import Writer
from tests.support.gestures import scoring, template_of

OWNER, STRANGER, OTHER = Writer(1), Writer(2), Writer(3)


def samples(writer=OWNER):
    return [writer.draw(repeat) for repeat in range(5)]


def attempt(number=0, writer=OWNER):
    """A fresh drawing: none of the enrolment samples."""
    return writer.draw(100 + number)


@cache
def near_miss(number=0):
    """The owner's, with a hand just too shaky to get in."""
    return scoring(template_of(OWNER), attempt(50 + number), -2, -0.5).to_dict()


def sideways(number=0):
    return as_json(turned(attempt(number), 90))


def circle(repeat):
    """Each is drawn at an uneven pace of its own, so that none is a copy of another."""
    even = [2 * math.pi * step / 100 for step in range(101)]
    angles = [a + 0.08 * math.sin(2 * a + 1.25 * repeat) for a in even]
    radius, pace = 100 + 3 * repeat, 10 + 0.3 * repeat
    track = {
        "t": [pace * step for step in range(101)],
        "x": [radius * math.cos(a) + 2 * math.sin((3 + repeat) * a) for a in angles],
        "y": [radius * math.sin(a) + 2 * math.cos((2 + repeat) * a) for a in angles],
    }
    return {"sensor": "touch", "tracks": [track]}


def mapped(trace, **changes):
    """The trace with a function applied to each value of the named columns."""
    tracks = [
        track | {name: list(map(change, track[name])) for name, change in changes.items()}
        for track in trace["tracks"]
    ]
    return trace | {"tracks": tracks}


def drawings(writer, *repeats):
    """At a touchscreen's rate."""
    return [writer.draw(repeat, 60) for repeat in repeats]
