import json
import pickle
from dataclasses import replace

import numpy as np
import pytest

from infocap_core.space.geometry import angles_deg
from infocap_core.walkers import WalkerSpace, load_space, point_lights, save_space
from infocap_core.walkers.body import SHOULDERS
from infocap_core.walkers.preparation import prepare
from infocap_core.walkers.schemes import FAMILIES
from tests.support.gestures import refusal
from tests.support.walks import crowd, marker_motion, marker_points, motion_of, trial_of

CYCLE = np.arange(20) / 20


@pytest.fixture(scope="module", params=FAMILIES)
def space(request):
    return WalkerSpace.fit(crowd(16), request.param)


def test_another_walk_of_a_subject_is_identified(space):
    for seed in range(6):
        assert space.identify(trial_of(seed, 1).walk)[0][0] == f"p{seed}"


def test_markers_are_identified_among_skeletons_in_cm_and_never_mistaken_in_ets(space):
    for seed in range(6):
        walk, _ = prepare(marker_motion(*marker_points(motion_of(seed, 1))))
        name, degrees = space.identify(walk)[0]
        assert name == f"p{seed}" or (space.family == "ets" and degrees > 30)


def test_a_caricature_exaggerates_the_departure_from_the_mean(space):
    mean, true, caricature = (space.walker(level * space.positions["p3"]) for level in (0, 1, 2.4))
    assert mean.vector == pytest.approx(space.members.mean(axis=0))
    assert caricature.vector - mean.vector == pytest.approx(2.4 * (true.vector - mean.vector))
    quickest = min(space.positions.values(), key=lambda each: space.walker(each).period_s)
    assert refusal(space.walker, 100 * quickest).code == "invalid_option"


def test_an_attributes_axis_widens_the_shoulders_and_sorts_strangers(space):
    axis = space.axis("Build", "BROAD")
    left, right = zip(
        *(space.walker(s * axis).markers(CYCLE)[0, SHOULDERS, 0, 1] for s in (-1, 1)), strict=True
    )
    assert left[1] - right[1] > left[0] - right[0] + 0.02
    sides = [space.position(trial_of(seed).walk) @ axis > 0 for seed in range(16, 36)]
    assert np.mean(np.equal(sides, [True, False] * 10)) >= 0.8
    assert refusal(space.axis, "build", "tall").code == "invalid_label"


def test_a_label_on_which_a_subjects_walks_differ_is_dropped():
    trials = [*crowd(3), replace(trial_of(0, 1), labels={"build": "slight", "age": "30"})]
    assert WalkerSpace.fit(trials).subjects[0].labels == {"age": "30"}


def test_copies_of_one_walk_span_no_space():
    copies = [replace(trial_of(0), subject=name) for name in "abc"]
    assert refusal(WalkerSpace.fit, copies).code == "too_few_walkers"


def test_random_walkers_are_at_equal_angles(space):
    rng = np.random.default_rng(0)
    for axis, angle in ((None, 90), (space.axis("build", "broad"), 82.9)):
        positions = space.random(4, rng, axis)
        assert angles_deg(positions[0], positions[1:]) == pytest.approx(angle, abs=0.01)


def test_caricature_helps_a_noisy_observer(space):
    accuracy = space.accuracy(noise=1.5)
    assert (np.diff(accuracy) > 0).all()
    assert accuracy[0] < 0.5 < 0.9 < accuracy[-1]


def test_point_lights_within_the_space_extrapolate_exactly():
    space = WalkerSpace.fit(crowd(16))
    caricature = space.walker(2.4 * space.positions["p1"])
    assert space.extrapolate(point_lights(caricature)).vector == pytest.approx(caricature.vector)


def test_a_strangers_point_lights_extrapolate_better_than_the_mean_walker(space):
    stranger = trial_of(30).walk.walker()
    guesses = (
        space.extrapolate(point_lights(stranger)),
        space.walker(np.zeros(1)).converted("cm", 2),
    )
    extrapolated, mean = (np.linalg.norm(guess.vector - stranger.vector) for guess in guesses)
    assert extrapolated < mean / 2
    assert point_lights(guesses[0]) == pytest.approx(point_lights(stranger))


def test_either_family_has_the_same_point_lights():
    cm, ets = (point_lights(trial_of(1).walk.walker(family, 4)) for family in FAMILIES)
    assert ets == pytest.approx(cm, abs=0.003)


@pytest.mark.parametrize("name", ["space.json", "space.json.gz"])
def test_a_saved_space_is_the_same_space(space, tmp_path, name):
    save_space(space, tmp_path / name)
    loaded = load_space(tmp_path / name)
    assert loaded.subjects == space.subjects
    assert loaded.identify(trial_of(1, 1).walk) == space.identify(trial_of(1, 1).walk)


def test_a_damaged_foreign_or_newer_file_is_refused(space, tmp_path):
    save_space(space, path := tmp_path / "space.json")
    good, rng = path.read_bytes(), np.random.default_rng(0)
    document = json.loads(good)
    damaged = [b"", good[:-9], b"[]", b'{"a":' * 9999, pickle.dumps(document), b'{"format":"\xff"}']
    damaged += [good.replace(b'"version":1', b'"version":2'), good.replace(b"p3", b"p4")]
    for place in rng.choice([at for at in range(len(good)) if good[at : at + 2] == b"0."], 20):
        damaged.append(good[:place] + b"1" + good[place + 1 :])
    for content in damaged:
        path.write_bytes(content)
        assert refusal(load_space, path).code == "invalid_space"
    for unsound in (replace(space, harmonics=3), replace(space, components=16)):
        save_space(unsound, path)
        assert refusal(load_space, path).code == "invalid_space"
