import itertools

import numpy as np
import pytest

from benchmarks.inputs import drawings
from benchmarks.inputs.edits import EDITS
from benchmarks.measuring import DATA
from infocap_core import InfocapError, Trace, checked_enrolment, fingerprint, is_copy
from infocap_core.replay.index import likeliest, search_key
from infocap_core.signal.movement import movements
from infocap_core.synthesis import Writer
from tests.support import gestures
from tests.support.gestures import refusal, samples, template_of

WRITERS = [Writer(1), Writer(5, fingers=2), Writer(4, "leap")]
DISGUISES = {
    "none": lambda d: d,
    "shifted": lambda d: drawings.retimed(drawings.mapped(d, lambda p: p + 90j), lambda t: t + 1e6),
    "scaled": lambda d: drawings.scaled(d, 0.85),
    "tilted": lambda d: drawings.turned(d, 8),
    "resampled": lambda d: drawings.resampled(d, 60),
    "jittered": lambda d: drawings.jittered(d, 1.5),
    "faster": lambda d: drawings.retimed(d, lambda t: 0.9 * t),
    "retimed unevenly": lambda d: drawings.retimed(d, lambda t: t + 30 * np.sin(t / 250)),
    "cut short": lambda d: drawings.kept(d, lambda c: (c["t"] > 150) & (c["t"] < 2600)),
    "reordered": lambda d: d | {"tracks": d["tracks"][::-1]},
} | EDITS


def outline(writer, drawing):
    return fingerprint(template_of(writer).movement(Trace.from_dict(drawing)))


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_disguised_enrolment_sample_is_a_copy(writer, disguise):
    earlier = checked_enrolment(samples(writer)).fingerprints
    assert is_copy(outline(writer, DISGUISES[disguise](writer.draw(2))), earlier)


def test_longer_pauses_between_strokes_hide_no_copy():
    writer = Writer(3, strokes=4)
    drawing = writer.draw(2)
    assert is_copy(outline(writer, drawings.paused(drawing, 80)), [outline(writer, drawing)])


@pytest.mark.parametrize("writer", WRITERS)
def test_new_drawings_are_no_copies(writer):
    outlines = [outline(writer, writer.draw(repeat)) for repeat in range(60)]
    assert not any(is_copy(new, outlines[:index]) for index, new in enumerate(outlines))


def test_a_point_that_the_matcher_ignores_hides_no_copy():
    writer = WRITERS[2]
    drawing = writer.draw(7)
    decoy = drawings.scaled(Writer(8, "leap").draw(), 5)["tracks"][0] | {"name": "thumb"}
    padded = drawing | {"tracks": [decoy, *drawing["tracks"]]}
    assert is_copy(outline(writer, padded), [outline(writer, drawing)])


def test_one_history_holds_gestures_of_one_finger_and_of_several():
    one, two = (outline(writer, writer.draw()) for writer in WRITERS[:2])
    assert [is_copy(one, [two]), is_copy(one, [two, one]), is_copy(two, [one, two])] == [0, 1, 1]


def test_a_damaged_history_is_an_error_and_not_a_pass():
    good = outline(WRITERS[0], WRITERS[0].draw())
    for damaged in (good[:-1], b"", b"\x03" + good[1:], b"\x02\x92" + 2 * b"\x92\xc4\x00\xc4\x00"):
        assert refusal(is_copy, good, [damaged]).code == "invalid_fingerprint"


@pytest.mark.parametrize("seed", range(20))
def test_any_outline_gives_a_verdict_and_a_key(seed):
    rng, good = np.random.default_rng(seed), outline(WRITERS[0], WRITERS[0].draw())
    moves = rng.integers(-6 * seed - 1, 6 * seed + 2, 384, np.int8).tobytes()
    for odd in (good[:-384] + moves, rng.bytes(588), rng.bytes(780)):
        assert not is_copy(good, [odd])
        assert not is_copy(odd, [good])
        assert likeliest(search_key(odd, good), search_key(good, odd)) == [0]


def test_copies_that_are_already_remembered_do_not_excuse_another():
    drawing = WRITERS[0].draw(2)
    copies = [outline(WRITERS[0], edit(drawing)) for edit in EDITS.values()]
    assert is_copy(copies[1], [copies[0]] * 5 + copies[2:])


@pytest.mark.parametrize("writer", WRITERS)
def test_among_hundreds_the_index_finds_the_original_of_98_in_100_copies_that_match(writer):
    marks = [outline(writer, writer.draw(repeat)) for repeat in range(300)]
    keys, found = b"".join(search_key(mark, marks[0]) for mark in marks), []
    for place, edit in itertools.product(range(7, 300, 30), EDITS.values()):
        if gestures.judge(writer, copy := edit(writer.draw(place))):
            found.append(place in likeliest(search_key(outline(writer, copy), marks[0]), keys))
    assert np.mean(found) >= 0.98


def real_outline(trace):
    return fingerprint(*movements([trace]))


@pytest.mark.public_data
def test_real_repeats_trip_the_check_at_most_once_in_a_thousand():
    tripped = []
    for path in (DATA / "gestures").iterdir():
        for drawn in gestures.real_accounts(path.name.partition(".")[0]):
            history = []
            for trace in drawn:
                try:
                    new = real_outline(trace)
                except InfocapError:
                    continue
                tripped += [is_copy(new, history)] if history else []
                history.append(new)
    assert len(tripped) > 5000
    assert np.mean(tripped) <= 0.001


@pytest.mark.public_data
@pytest.mark.parametrize("corpus", ["svc2004_task2", "biotouch", "airsig"])
def test_disguised_real_traces_are_copies(corpus):
    for *_, trace in gestures.real_accounts(corpus):
        drawing = trace.to_dict()
        width = np.ptp(np.concatenate([track["x"] for track in drawing["tracks"]]))
        copy = drawings.jittered(drawings.scaled(drawings.resampled(drawing, 75), 1.1), width / 400)
        assert is_copy(real_outline(Trace.from_dict(copy)), [real_outline(trace)])


@pytest.mark.public_data
@pytest.mark.parametrize("corpus", ["svc2004_task2", "biotouch", "airsig"])
def test_at_most_2_in_100_edited_real_traces_pass_both_the_matcher_and_the_check(corpus):
    matched, got_in = [], []
    for own in gestures.real_accounts(corpus)[:30]:
        try:
            enrolment = checked_enrolment(own[:5])
        except InfocapError:
            continue
        for edit in EDITS.values():
            try:
                copy = enrolment.template.movement(Trace.from_dict(edit(own[3].to_dict())))
            except InfocapError:
                continue
            matched.append(enrolment.template.verify(copy).accepted)
            got_in.append(matched[-1] and not is_copy(fingerprint(copy), enrolment.fingerprints))
    assert sum(matched) > 300
    assert sum(got_in) <= 0.02 * sum(matched)
