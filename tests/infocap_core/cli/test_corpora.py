import json
from pathlib import Path

import pytest

from benchmarks.measuring import DATA
from infocap_core import DecisionModel
from infocap_core.synthesis import Writer


def write_corpus(name, writers, forgeries=4):
    """`writers` maps each subject and gesture to who draws it."""
    rows = [
        {"subject": subject, "gesture": gesture, "kind": kind, "trace": draw(repeat, rate_hz=60)}
        for (subject, gesture), writer in writers.items()
        for kind, draw, count in (("genuine", writer.draw, 8), ("forgery", writer.forge, forgeries))
        for repeat in range(count)
    ]
    Path(name).write_text("\n".join(map(json.dumps, rows)))
    return rows


PEOPLE = {(f"s{seed}", "secret"): Writer(seed) for seed in range(6)}


def test_evaluate_counts_every_kind_of_error(infocap):
    rows = write_corpus("own.jsonl", PEOPLE | {("s6", "secret"): Writer(1, impulses=3, strokes=1)})
    rows[7]["trace"]["tracks"] = []
    Path("own.jsonl").write_text("\n".join(map(json.dumps, rows)))

    report = infocap("evaluate own.jsonl --json --impostors 10 --plot det.png").json()["own.jsonl"]

    assert report["refusals"] == {"weak_gesture": 1}
    assert report["failure_to_enrol"]["value"] == pytest.approx(1 / 7)
    assert report["failure_to_acquire"]["value"] == pytest.approx(1 / 18)
    standard = report["adapting"]["levels"]["standard"]
    assert standard["false_non_match"]["value"] == pytest.approx(1 / 18)
    trials = {kind: rate["trials"] for kind, rate in standard["false_match"].items()}
    assert trials == {"forgery": 24, "stranger": 60}
    assert standard["false_match"]["stranger"]["value"] == 0
    assert Path("det.png").read_bytes().startswith(b"\x89PNG")
    assert "strict: false match, forgery" in infocap("evaluate own.jsonl").stdout


def test_a_subject_with_no_usable_capture_counts_as_a_failure_to_enrol(infocap):
    rows = write_corpus("own.jsonl", dict(list(PEOPLE.items())[:2]), forgeries=0)
    for row in rows[:8]:
        row["trace"]["tracks"] = []
    Path("own.jsonl").write_text("\n".join(map(json.dumps, rows)))
    Path("none.jsonl").write_text("\n".join(map(json.dumps, rows[:8])))

    report = infocap("evaluate own.jsonl --json").json()["own.jsonl"]

    assert (report["subjects"], report["failure_to_enrol"]["value"]) == (2, 0.5)
    assert "line 1: The trace has no tracks" in infocap("evaluate none.jsonl").stderr


def test_people_who_draw_one_shape_are_lookalikes_whatever_it_is_called(infocap):
    write_corpus("one.jsonl", {(f"s{n}", "signature"): Writer(1, strokes=n) for n in (1, 2, 3)}, 0)
    assert list(infocap("evaluate one.jsonl --json").json()["one.jsonl"]["static"]["eer"]) == [
        "lookalike"
    ]


def test_an_operators_model_judges_the_same_templates(infocap):
    write_corpus("own.jsonl", PEOPLE)
    assert infocap("calibrate own.jsonl -o own.onnx").exit_code == 0
    verify = "verify --enrol sample-1.json sample-2.json sample-3.json --model own.onnx --json"
    owner, forger = (infocap(verify, f"--attempt {who}.json").json() for who in ("owner", "forger"))
    assert (owner["accepted"], forger["accepted"]) == (True, False)
    assert owner["model"] == DecisionModel.load("own.onnx").name != DecisionModel.shipped().name


def test_with_no_forgeries_the_shipped_judge_stays(infocap):
    write_corpus("own.jsonl", PEOPLE, forgeries=0)
    assert "forger" in infocap("calibrate own.jsonl").stdout
    assert DecisionModel.load("model.onnx").judge == DecisionModel.shipped().judge


def test_too_few_subjects_fit_no_model(infocap):
    write_corpus("own.jsonl", dict(list(PEOPLE.items())[:2]))
    assert "at least 5 subjects" in infocap("calibrate own.jsonl").stderr
    assert not Path("model.onnx").exists()


@pytest.mark.public_data
@pytest.mark.thorough
def test_calibrate_rebuilds_the_shipped_model(infocap):
    assert infocap("calibrate", *sorted((DATA / "gestures").iterdir())).exit_code == 0
    rebuilt, shipped = DecisionModel.load("model.onnx"), DecisionModel.shipped()
    assert rebuilt.thresholds == shipped.thresholds
    assert rebuilt.judge["weights"] == pytest.approx(shipped.judge["weights"], abs=0.05)
    assert rebuilt.judge["intercept"] == pytest.approx(shipped.judge["intercept"], abs=0.1)
