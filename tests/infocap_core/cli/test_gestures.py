import json
from pathlib import Path

import numpy as np
import pytest

from infocap_core import read_trace, throughput
from infocap_core.synthesis import Writer

SAMPLES = " ".join(f"sample-{n}.json" for n in range(1, 6))


@pytest.mark.parametrize(("attempt", "status"), [("owner.json", 0), ("forger.json", 1)])
def test_verify_exits_with_its_verdict(infocap, attempt, status):
    result = infocap(f"verify --enrol {SAMPLES} --attempt {attempt} --json")
    assert (result.exit_code, result.json()["accepted"]) == (status, status == 0)
    plain = infocap(f"verify --attempt {attempt} --level strict --enrol={SAMPLES}")
    assert plain.exit_code == status
    assert plain.stdout.startswith(["Accepted", "Rejected"][status])


@pytest.mark.parametrize(
    ("command", "named"),
    [
        (f"verify --enrol {SAMPLES} --attempt absent.json", "absent.json"),
        (f"verify --enrol {SAMPLES} other.json --attempt owner.json", "other.json: This sample"),
        (f"verify --enrol {SAMPLES} --attempt owner.json forger.json", "forger.json"),
        (f"verify --enrol {SAMPLES} --attempt owner.json --model owner.json", "invalid_model"),
        ("verify --enrol sample-1.json --attempt owner.json", "sample_count"),
        ("convert enrol.json", "enrol.json"),
        ("throughput owner.json owner.json", "identical_sequences"),
        ("throughput owner.json air.json", "air.json: This is a leap trace"),
        ("throughput owner.json forger.json --fps nan", "fps must be"),
        ("examples owner.json/folder", "owner.json"),
        ("evaluate owner.json", "line 1"),
        ("evaluate owner.json --plot absent/det.png", "absent"),
        ("evaluate owner.json --plot det.doc", "det.doc"),
        ("calibrate owner.json --output forger.json", "--force"),
    ],
)
def test_an_error_exits_with_2_and_names_its_cause(infocap, command, named):
    Path("other.json").write_text(json.dumps(Writer(2).draw()))
    Path("air.json").write_text(json.dumps(Writer(2, "leap").draw()))
    result = infocap(command)
    assert (result.exit_code, result.stdout) == (2, "")
    assert named in result.stderr


def test_strength_is_provisional_for_one_file(infocap):
    assert infocap("strength sample-1.json --json").json()["throughput_bps"] is None
    assert "provisional" in infocap("strength sample-1.json").stdout
    assert infocap(f"strength {SAMPLES} --json").json()["score"] >= 2


def test_convert_prints_the_trace(infocap):
    Path("drawn.csv").write_text("X;Y;t_ms\r\n1,5;2;0\r\n3;4,5;16\r\n")
    assert infocap("convert drawn.csv").json() == read_trace("drawn.csv").to_dict()
    assert infocap("convert owner.json").json() == json.loads(Path("owner.json").read_text())


def test_throughput_takes_traces_or_tables(infocap):
    own, forged = (
        infocap(f"throughput sample-1.json {f}.json --json").json() for f in ("owner", "forger")
    )
    assert own["bps"] > forged["bps"] > 0
    assert own["fps"] == 60
    a, b = np.random.default_rng(0).normal(size=(2, 80, 4)).cumsum(axis=1)
    np.savetxt("a.txt", a)
    np.savetxt("b.csv", a + b / 3, delimiter=",")
    tables = infocap("throughput a.txt b.csv --fps 30 --reduction none --json").json()
    assert tables["bps"] == pytest.approx(throughput(a, a + b / 3, 30, reduction="none").bps)
    assert infocap("throughput a.txt owner.json").exit_code == 2


def test_examples_never_overwrite_a_file(infocap):
    Path("owner.json").write_text("mine")
    assert infocap("examples .").exit_code == 0
    assert Path("owner.json").read_text() == "mine"
