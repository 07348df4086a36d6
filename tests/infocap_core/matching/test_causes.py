from collections import defaultdict

import pytest

from benchmarks.causes import CHANGES, findings
from benchmarks.corpora import ADMITTED, Corpus
from infocap_core import Trace
from infocap_core.synthesis import Writer
from tests.support.gestures import template_of

WRITERS = [Writer(1), Writer(4), Writer(5, "leap")]


def causes(writer, drawing):
    return template_of(writer).causes(Trace.from_dict(drawing))


@pytest.mark.parametrize(("cause", "change"), CHANGES.values(), ids=CHANGES)
def test_a_known_change_is_named(cause, change):
    for writer in WRITERS:
        assert cause in causes(writer, change(writer.draw(7)))


def test_a_stranger_drew_another_gesture_and_nothing_else_is_said():
    assert causes(Writer(1), Writer(2).draw()) == ("other_gesture",)


def test_a_second_finger_is_named():
    assert causes(Writer(1), Writer(1, fingers=2).draw()) == ("other_fingers",)


@pytest.mark.public_data
def test_on_real_traces_the_right_cause_is_named_nine_times_in_ten():
    named = defaultdict(list)
    for name in ADMITTED:
        for change, is_named in findings(Corpus.named(name), every=3):
            named[change].append(is_named)
    assert len(named) == len(CHANGES) + 1
    assert [change for change, each in named.items() if sum(each) < 0.9 * len(each)] == []
