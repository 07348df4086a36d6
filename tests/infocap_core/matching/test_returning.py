"""The owner on another day or another screen, and what a confirmation teaches."""

import numpy as np
import pytest

from benchmarks.inputs import drawings
from infocap_core import DecisionModel, Template, Trace, enrol
from infocap_core.synthesis import Writer
from tests.support import gestures
from tests.support.gestures import judge, template_of, traces

WRITER = Writer(1)
CLEAN = WRITER.draw(7)
HABIT_WEIGHT = -DecisionModel.shipped().judge["weights"]["habit_change"]


def redrawn(drawing, x=1, y=1, t=1, pad=None):
    result = drawings.changed(
        drawing, lambda c: {"x": c["x"] * x, "y": c["y"] * y, "t": c["t"] * t}
    )
    return result | ({"surface": {"width": pad[0], "height": pad[1]}} if pad else {})


def on_phone(repeat):
    return redrawn(WRITER.draw(repeat), pad=(360, 240))


ON_PHONE = enrol(traces(map(on_phone, range(5))))


def score(template, drawing):
    return template.verify(Trace.from_dict(drawing)).score


@pytest.mark.parametrize("factor", [0.1, 0.7, 2, 10])
def test_a_change_of_size_is_charged_once_and_within_its_bound(factor):
    charge = judge(WRITER, CLEAN).score - judge(WRITER, drawings.scaled(CLEAN, factor)).score
    assert 0.3 < charge < 1.5 * HABIT_WEIGHT + 0.1


@pytest.mark.parametrize(
    "change", [{"t": 1.3}, {"t": 2}, {"t": 0.7}, {"x": 1.4}, {"x": 0.7, "y": 0.7, "t": 1.3}]
)
def test_a_changed_day_costs_something_and_is_accepted(change):
    match = judge(WRITER, redrawn(CLEAN, **change))
    assert match.threshold < match.score < judge(WRITER, CLEAN).score


def test_on_a_larger_pad_the_owner_may_draw_larger_or_not():
    usual = score(ON_PHONE, on_phone(7))
    assert score(ON_PHONE, redrawn(CLEAN, 2, 2, pad=(720, 480))) == pytest.approx(usual, abs=0.1)
    assert score(ON_PHONE, redrawn(CLEAN, pad=(720, 480))) == pytest.approx(usual, abs=0.1)
    assert score(ON_PHONE, redrawn(CLEAN, 2, 2)) < usual - 1


@pytest.mark.parametrize("pad", [(1e-7, 1e7), (1e7, 1e7), (100, 900), (500, 330), (250, 170)])
def test_no_claimed_surface_earns_more_than_drawing_at_the_best_size(pad):
    forged = WRITER.forge()
    claimed = ON_PHONE.verify(Trace.from_dict(redrawn(forged, pad=pad)))
    assert claimed.throughput_bps == ON_PHONE.verify(Trace.from_dict(forged)).throughput_bps
    sizes = np.geomspace(0.5, 2, 15)
    assert claimed.score < max(score(ON_PHONE, redrawn(forged, s, s)) for s in sizes) + 0.1


def test_confirming_teaches_a_new_way_of_drawing_and_is_pure():
    def shakily(repeat):
        drawing = WRITER.draw(repeat)
        share = 31 / drawing["tracks"][-1]["t"][-1]
        return drawings.changed(drawing, lambda c: {"x": c["x"] + 6 * np.sin(c["t"] * share * 3)})

    template, stored = template_of(WRITER), template_of(WRITER).to_bytes()
    *first, later = traces(map(shakily, range(10, 14)))
    assert not any(map(template.verify, [*first, later]))
    taught = template
    for attempt in first:
        taught = Template.from_bytes(taught.confirm(attempt).to_bytes())
    assert taught.verify(later)
    assert taught.verify(Trace.from_dict(CLEAN))
    assert template.to_bytes() == stored


@pytest.mark.parametrize(
    "drawing",
    [
        Writer(2).draw(),
        Writer(1, fingers=2).draw(),
        gestures.first_half(CLEAN),
        gestures.twice(CLEAN),
    ],
    ids=["a stranger's", "other fingers", "half", "twice"],
)
def test_what_is_not_near_the_gesture_is_never_learned(drawing):
    template, (far, owner) = template_of(WRITER), traces([drawing, CLEAN])
    assert template.confirm(far) is template
    assert template.confirm(far, match=template.verify(owner)) is template


def test_a_person_who_alternates_between_two_screens_keeps_both():
    def on_tablet(repeat):
        return redrawn(WRITER.draw(repeat), 2.4, 1.8, 1.4)

    template = template_of(WRITER).confirm(Trace.from_dict(on_tablet(10)))
    for repeat in range(11, 31):
        template = template.adapt(Trace.from_dict((on_tablet, WRITER.draw)[repeat % 2](repeat)))
    assert score(template, on_tablet(40)) > judge(WRITER, on_tablet(40)).score + 2
    assert score(template, WRITER.draw(41)) > judge(WRITER, WRITER.draw(41)).score - 2


def test_a_mistaken_confirmation_fades():
    template = template_of(WRITER)
    mistake = gestures.scoring(template, CLEAN, -4, -2)
    template = template.confirm(mistake)
    assert template.verify(mistake)
    for attempt in traces(map(WRITER.draw, range(10, 15))):
        template = template.adapt(attempt)
    assert not template.verify(mistake)


@pytest.mark.public_data
def test_a_real_forgery_that_was_confirmed_fades_after_a_few_logins():
    accepted = []
    for own, forgeries in zip(
        gestures.real_accounts("svc2004_task2"),
        gestures.real_accounts("svc2004_task2", "forgery"),
        strict=True,
    ):
        enrolled = enrol(own[:5])
        if (template := enrolled.confirm(forgeries[0])) is not enrolled:
            at_once = np.mean([template.verify(each).accepted for each in forgeries[:5]])
            for attempt in own[5:11]:
                template = template.adapt(attempt)
            accepted.append([at_once, np.mean([bool(template.verify(f)) for f in forgeries[:5]])])
    at_once, later = np.mean(accepted, axis=0)
    assert later < 0.1 < at_once
