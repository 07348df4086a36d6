import numpy as np
import pytest

from benchmarks.inputs.motions import vicon_csv
from infocap_core.walkers import read_walks
from infocap_core.walkers.listing import read_listing
from infocap_core.walkers.population import MAX_WALKS, by_subject
from infocap_core.walkers.subjects import on_one_skeleton
from infocap_core.walkers.synthesis import Person
from tests.support.gestures import refusal
from tests.support.walks import crowd, marker_points, motion_of, trial_of, write_amc


def write(folder, walks):
    for name, (seed, take) in walks.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(Person(seed).bvh(take))


def test_walks_are_one_subjects_by_name_or_as_one_recording(tmp_path):
    walks = {"07_01.bvh": (1, 0), "07_02.BVH": (2, 0), "ann-walk2.bvh": (3, 0), "x.bvh": (3, 0)}
    walks |= {"bob/trial1.bvh": (4, 0), "subject_5.bvh": (5, 0), "subject_6_1.bvh": (6, 0)}
    write(tmp_path, walks)
    write_amc(tmp_path / "y_slow.amc", motion_of(7, fps=120))
    (tmp_path / "y_slow.asf").rename(tmp_path / "y.asf")
    subjects = [trial.subject for trial in read_walks([tmp_path, *tmp_path.glob("y*")])]
    assert subjects == ["07", "07", "ann", "bob", "subject_5", "subject_6", "ann", "y"]


def test_people_on_one_rig_at_one_pace_stay_apart(tmp_path):
    rig, rows = Person(0).bvh().split("MOTION")
    for name, swing in (("ann", 1), ("bob", 1.3), ("cy", 0.7)):
        values = np.loadtxt(rows.splitlines()[3:])
        values[:, 12:30] *= swing  # the arms
        header = rig + "MOTION" + "\n".join(rows.splitlines()[:3])
        np.savetxt(tmp_path / f"{name}.bvh", values, header=header, comments="")
    trials = read_walks([tmp_path])
    assert list(by_subject(trials)) == ["ann", "bob", "cy"]
    walks = [trial.walk for trial in (*trials, *crowd(2)[1:])]
    assert on_one_skeleton(["ann", "bob", "cy", "di"], walks) == [["ann", "bob", "cy"]]


def test_one_name_in_several_folders_is_not_guessed_at(tmp_path):
    paces = ("slow", "usual", "fast")
    write(tmp_path, {f"s{n}/{p}_1.bvh": (n, take) for n in (1, 2) for take, p in enumerate(paces)})
    assert refusal(by_subject, read_walks([tmp_path])).code == "ambiguous_subject"


def test_a_table_is_a_walk_unless_it_lists_files(tmp_path):
    points, names = marker_points(motion_of(1))
    (tmp_path / "ann.csv").write_text(vicon := vicon_csv(points, names, 60))
    (tmp_path / "list.csv").write_text("file,subject\nann.csv,Ann")
    for path, subject in ((tmp_path, "ann"), (tmp_path / "list.csv", "Ann")):
        [trial] = read_walks([path])
        assert (trial.subject, trial.frames) == (subject, trial_of(1).frames)
    (tmp_path / "ann.csv").write_text(vicon.split("\n", 2)[2])
    assert "time column" in str(refusal(read_walks, [tmp_path / "ann.csv"]))
    (tmp_path / "list.csv").write_text("name\na.bvh\nb.bvh")
    assert refusal(read_walks, [tmp_path / "list.csv"]).code == "invalid_listing"


def test_a_list_overrules_a_folder_and_lends_its_names(tmp_path):
    write(tmp_path, {"a.bvh": (1, 0), "b.bvh": (1, 1), "c.bvh": (2, 1), "d.bvh": (2, 1)})
    rows = "file,subject,window_start,window_end,mood\na.bvh,A,20,120,sad\nb.bvh,B,NA,NA\nd.bvh,D"
    (tmp_path / "list.csv").write_text(rows)
    trials = read_walks([tmp_path / "list.csv", tmp_path])
    assert [trial.subject for trial in trials] == ["A", "B", "D", "D"]
    assert (trials[0].frames, trials[0].labels) == (range(20, 120), {"mood": "sad"})


def test_a_folders_stray_file_is_left_out_and_a_named_one_stops_all(tmp_path):
    write(tmp_path, {"a.bvh": (1, 0)})
    (tmp_path / "short.bvh").write_text(Person(2).bvh(cycles=0.8))
    (tmp_path / "._a.bvh").write_text("A copier's own notes")
    errors = []
    assert len(read_walks([tmp_path], errors.append)) == 1
    assert [(e.code, "short.bvh" in str(e)) for e in errors] == [("not_a_walk", True)]
    assert refusal(read_walks, [tmp_path / "short.bvh"], errors.append).code == "not_a_walk"


def test_too_few_or_too_many_are_refused(tmp_path):
    assert refusal(read_walks, [tmp_path]).code == "too_few_walkers"
    assert refusal(by_subject, crowd(2) * 2).code == "too_few_walkers"
    paths = [tmp_path / f"{number}.bvh" for number in range(MAX_WALKS + 1)]
    assert refusal(read_walks, paths).code == "too_many_walks"


@pytest.mark.parametrize(
    "text",
    [
        "file,subject,window_start,window_end,sex\nd/a.bvh,07,5,90,f\n",
        "\ufeffMy walks;;\r\n\r\nSex;Window Start;File;WINDOW-END;Subject;\r\n"
        "f;5,0;d\\a.bvh;90;07;\r\n;;;;\r\n",
        '"file"\t"subject"\t"window_start"\t"window_end"\t"sex"\n# a note\n'
        " d/a.bvh \t07\t5.0\t90\tf",
    ],
)
def test_a_list_is_read_as_people_save_it(tmp_path, text):
    (tmp_path / "list.csv").write_text(text)
    [entry] = read_listing(tmp_path / "list.csv")
    assert (entry.path, entry.subject) == (tmp_path / "d" / "a.bvh", "07")
    assert (entry.window, entry.labels) == (range(5, 90), {"sex": "f"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,sex\na.bvh,f", "`file`"),
        ("file,window_start,window_end\na.bvh,5,", "line 2"),
        ("Title\nfile,window_start,window_end\na.bvh,0.5,2.5", "line 3"),
        ("file,window_start,window_end\na.bvh,90,5", "rising"),
        ("file,sex\n,f", "no file"),
        ("file,sex\na.bvh,f,tall", "more cells"),
        ('file,sex\n"a.bvh,f', "line 2"),
    ],
)
def test_a_bad_list_is_refused_with_its_line(tmp_path, text, cause):
    (tmp_path / "list.csv").write_text(text)
    error = refusal(read_listing, tmp_path / "list.csv")
    assert (error.code, cause in str(error)) == ("invalid_listing", True)
