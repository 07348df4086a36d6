import csv
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from benchmarks.inputs.motions import trc, write_c3d
from benchmarks.measuring import DATA
from infocap_core.motion import read_motion
from infocap_core.walkers import point_lights, read_walks
from infocap_core.walkers.body import HEAD, HIPS, KNEES, ORIGIN, PELVIS, THORAX, leg_length
from infocap_core.walkers.preparation import SIZE_M, prepare
from infocap_core.walkers.synthesis import Person
from tests.support.gestures import refusal
from tests.support.walks import marker_motion, marker_points, motion_of, trial_of, write_amc


def lights(motion):
    return point_lights(prepare(motion)[0].walker())


def test_a_walk_is_centred_scaled_and_heads_along_x():
    walk = trial_of(1).walk
    origins = walk.markers[: walk.whole_cycles, :, ORIGIN]
    assert np.abs(origins.mean(axis=1)[:, :2]).max() < 1e-9
    assert origins[:, :, 2].mean() == pytest.approx(0, abs=1e-9)
    assert np.ptp(origins.mean(axis=1)[:, 2]) > 0.01
    posture = origins.mean(axis=0)
    assert np.abs(posture).mean() == pytest.approx(SIZE_M)
    assert posture[:, 2].argmax() == HEAD
    assert posture[HIPS[0]] - posture[HIPS[1]] == pytest.approx([0, 0.19, 0], abs=0.03)
    assert walk.period_s == pytest.approx(Person(1).period_s, rel=0.03)


@pytest.mark.parametrize("family", ["cm", "ets"])
def test_other_names_units_and_rest_pose_give_the_same_walker(tmp_path, family):
    amc = read_motion(write_amc(tmp_path / "a.amc", motion_of(1, fps=120)), cutoff_hz=None)
    expected = trial_of(1, fps=120).walk.walker(family).vector
    assert prepare(amc)[0].walker(family).vector == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "names",
    [
        "LeftHip LeftKnee LeftAnkle LeftShoulder LeftElbow LeftWrist",
        "lThigh lShin lFoot lShldr lForeArm lHand",
        "thigh_l calf_l foot_l upperarm_l lowerarm_l hand_l",
        "Bip01_L_Thigh Bip01_L_Calf Bip01_L_Foot Bip01_L_UpperArm Bip01_L_Forearm Bip01_L_Hand",
        "DEF-thigh.L DEF-shin.L DEF-foot.L DEF-upper_arm.L DEF-forearm.L DEF-hand.L",
        "rig:LeftUpLeg rig:LeftLeg rig:LeftFoot rig:LeftArm rig:LeftForeArm rig:LeftHand",
    ],
)
def test_the_usual_rigs_names_are_known(names):
    ours = "LeftUpLeg LeftLeg LeftFoot LeftArm LeftForeArm LeftHand"
    theirs, motion = dict(zip(ours.split(), names.split(), strict=True)), motion_of(1)
    skeleton = replace(motion.skeleton, names=[theirs.get(n, n) for n in motion.skeleton.names])
    assert lights(replace(motion, skeleton=skeleton)) == pytest.approx(lights(motion))


@pytest.mark.parametrize(
    "axes", [np.eye(3), np.roll(np.eye(3), 1, 1), np.diag([1, -1, -1]), np.diag([1, 1, -1])]
)
def test_markers_give_the_skeletons_point_lights_in_any_axes(tmp_path, axes):
    points, names = marker_points(motion_of(1))
    (tmp_path / "a.trc").write_text(trc(points @ axes, names, 60))
    write_c3d(tmp_path / "a.c3d", points @ axes, names, 60)
    for trial in read_walks([tmp_path]):
        assert point_lights(trial.walk.walker()) == pytest.approx(lights(motion_of(1)), abs=1e-5)


def test_a_tilted_kinects_joints_give_the_same_walker():
    points, names = marker_points(motion_of(1))
    joints = {"HJC": "Hip", "KNE": "Knee", "ANK": "Ankle", "TOE": "Foot", "SHO": "Shoulder"}
    joints |= {"ELB": "Elbow", "WRA": "Wrist"}
    names = [joints.get(n[1:], n) + {"L": "Left", "R": "Right"}.get(n[0], "") for n in names]
    sideways = np.cross(points[-1, 0] - points[0, 0], (0, 1, 0))
    tilt = Rotation.from_rotvec(12 * sideways / np.linalg.norm(sideways), degrees=True)
    tilted = marker_motion(points @ tilt.as_matrix(), names)
    assert lights(tilted) == pytest.approx(lights(motion_of(1)), abs=0.01)


def test_a_chest_that_a_converter_left_no_length_gets_it_back():
    skeleton = motion_of(1).skeleton
    spine, arms = skeleton.names.index("Spine"), slice(2, 9)

    def trunk(tip, drop):
        tips, positions = skeleton.tips.copy(), skeleton.positions.copy()
        tips[[0, spine]] = (0, 12, 0), (0, tip, 0)
        positions[:, arms] -= (skeleton.rotations[:, spine] @ (0, drop, 0))[:, np.newaxis]
        changed = replace(skeleton, tips=tips, positions=positions)
        return lights(replace(motion_of(1), skeleton=changed))

    assert trunk(tip=0, drop=12) == pytest.approx(lights(motion_of(1)))
    assert trunk(tip=0, drop=0) == pytest.approx(lights(motion_of(1)))
    assert trunk(tip=20, drop=12) != pytest.approx(lights(motion_of(1)), abs=0.02)


def test_a_treadmill_gives_the_same_walker():
    points, names = marker_points(motion_of(1))
    on_the_spot = points - points.mean(axis=1, keepdims=True) * (1, 0, 1)
    assert lights(marker_motion(on_the_spot, names)) == pytest.approx(
        lights(motion_of(1)), abs=0.01
    )


def test_optitracks_and_qualisys_marker_names_are_known():
    points, names = marker_points(motion_of(1))
    parts = {"HJC": "Waist{}Front", "KNE": "{}KneeOut", "ANK": "{}AnkleOut", "TOE": "{}ToeTip"}
    parts |= {"SHO": "{}ShoulderTop", "ELB": "{}ElbowOut", "WRA": "{}WristIn"}
    theirs = [parts.get(name[1:], name).format(name[0]) for name in names]
    expected = lights(marker_motion(points, [name.replace("HJC", "ASI") for name in names]))
    assert lights(marker_motion(points, theirs)) == pytest.approx(expected)


def test_a_knee_without_a_marker_is_found_between_two_clusters():
    skeleton, (points, names) = motion_of(1).skeleton, marker_points(motion_of(1))
    cluster = np.array([[0, -15, 6], [3, -25, 5], [-3, -25, 5]])
    for bone, label in (("LeftUpLeg", "L.Thigh"), ("LeftLeg", "L.Shank")):
        joint = skeleton.names.index(bone)
        worn = skeleton.positions[:, [joint]] + cluster @ skeleton.rotations[:, joint].mT
        points, names = np.hstack([points, worn / 100]), names + [f"{label}.{n}" for n in "ABC"]
    names[names.index("LKNE")] = "Unlabelled"
    knees = [
        prepare(motion)[0].markers[:, KNEES[0], ORIGIN]
        for motion in (marker_motion(points, names), motion_of(1))
    ]
    assert np.abs(knees[0] - knees[1]).max() < 0.01


@pytest.mark.parametrize("seed", range(6))
def test_standing_starting_and_turning_are_left_out(seed):
    trial = trial_of(seed, rest_s=2)
    sets_off, turns = 3 * 60, (3 + 3 * Person(seed).period_s) * 60
    assert sets_off - 20 < trial.frames.start
    assert trial.frames.stop < turns + 20
    assert len(trial.frames) >= 2 * trial.walk.cycle_frames
    assert trial.walk.walker().vector == pytest.approx(
        trial_of(seed).walk.walker().vector, abs=0.02
    )


def test_a_window_is_kept_unless_it_is_too_short_or_too_long():
    motion = motion_of(1, cycles=12)
    assert prepare(motion, range(100, 250))[1] == range(100, 250)
    walk, frames = prepare(motion, range(200, 700))
    assert 200 <= frames.start < frames.stop <= 702
    assert len(frames) / walk.cycle_frames == pytest.approx(4, abs=0.1)
    assert refusal(prepare, motion, range(100, 150)).code == "invalid_window"
    assert refusal(prepare, motion, range(700, 900)).code == "invalid_window"
    assert refusal(prepare, motion_of(1, rest_s=2), range(100)).code == "not_a_walk"


def circling(points):
    turns = Rotation.from_euler("y", np.arange(len(points))[:, np.newaxis] * 0.8, degrees=True)
    return points @ turns.as_matrix()


def bouncing(points):
    height = points[:, :1, 1:2]
    return points - 2 * (height - height.mean()) * (0, 1, 0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda points: points[:50], "no whole gait cycle"),
        (lambda points: points[:1].repeat(200, axis=0), "no whole gait cycle"),
        (lambda points: points[::-1], "backwards"),
        (lambda points: points[::3], "too quick"),
        (circling, "heading"),
        (bouncing, "a run"),
    ],
)
def test_what_is_not_a_walk_is_refused_with_its_cause(change, cause):
    points, names = marker_points(motion_of(0))
    error = refusal(prepare, marker_motion(change(points), names))
    assert error.code == "not_a_walk"
    assert cause in str(error)


def test_a_missing_or_collapsed_limb_is_named():
    points, names = marker_points(motion_of(1))
    error = refusal(prepare, marker_motion(points, [name.replace("RELB", "M7") for name in names]))
    assert (error.code, "right elbow" in str(error)) == ("missing_landmark", True)
    points[:, names.index("LTOE")] = points[:, names.index("LANK")]
    assert "left ankle" in str(refusal(prepare, marker_motion(points, names)))
    assert refusal(prepare, marker_motion(0 * points, names)).code == "missing_landmark"


@pytest.mark.public_data
def test_real_stretches_have_the_periods_of_those_found_from_the_roots_path():
    folder = DATA / "mocap" / "walks"
    rows = {row["file"]: row for row in csv.DictReader((folder / "index.csv").read_text().split())}
    trials = read_walks([folder])
    assert {t.path.name: t.subject for t in trials} == {f: r["subject"] for f, r in rows.items()}
    for trial in trials:
        row = rows[trial.path.name]
        period = (int(row["window_end"]) - int(row["window_start"])) / int(row["cycles"])
        assert trial.walk.cycle_frames == pytest.approx(period, rel=0.12)
        origins = trial.walk.markers[:, :, ORIGIN]
        trunk = np.linalg.norm(origins[0, THORAX] - origins[0, PELVIS]) / leg_length(origins)
        assert 0.55 < trunk < 0.68


@pytest.mark.public_data
def test_real_marker_walks_are_read_and_other_movements_refused():
    folders = [DATA / "mocap" / name for name in ("bvh", "c3d", "cmu", "trc")]
    trials = read_walks(folders, lambda error: None)
    names = "Gait.c3d PiG_Motion-FlatFoot-Hole.c3d Gait.trc motion_capture_walk.trc"
    assert [trial.path.name for trial in trials] == [*names.split(), "subject01_walk1.trc"]
    assert trials[0].subject == trials[2].subject  # one recording, exported twice
    assert len({trial.subject for trial in trials}) == 4
    usual = trial_of(1).walk.markers[:, :, ORIGIN].mean(axis=0)
    for trial in trials:
        posture = trial.walk.markers[:, :, ORIGIN].mean(axis=0)
        assert np.abs(posture - usual).max() < 0.15
