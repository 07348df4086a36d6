"""What commit 00c14d5 stored opens today. `write.py` made the files."""

import gzip
from pathlib import Path

import jwt
import numpy as np
import pytest

from benchmarks.inputs import drawings, edits
from infocap_core import DecisionModel, Template, Trace
from infocap_core.synthesis import Writer
from tests.authsvc.support.client import Backend
from tests.authsvc.support.deployment import POSTGRES_URL, Deployment
from tests.support.gestures import edited, refusal, template_of, traces

FILES = Path(__file__).with_name("files")
WRITERS = {"finger": Writer(1), "fingers": Writer(5, fingers=2), "air": Writer(4, "leap")}


def released(name):
    return gzip.decompress((FILES / f"{name}.gz").read_bytes())


@pytest.mark.parametrize("name", WRITERS)
def test_a_template_keeps_every_reference_and_tells_its_owner_from_others(name):
    writer, template = WRITERS[name], Template.from_bytes(released(f"{name}.template"))
    assert (template.profile.enrolled, len(template.profile.references)) == (5, 7)
    assert all(map(template.verify, traces(map(writer.draw, range(10, 30)))))
    assert not any(map(template.verify, traces(map(writer.forge, range(20)))))
    stranger = Writer(50, writer.sensor, fingers=writer.fingers)
    assert not template.verify(Trace.from_dict(stranger.draw()))


@pytest.mark.parametrize("name", WRITERS)
def test_a_template_is_stored_again_in_todays_format_and_goes_on_learning(name):
    template = Template.from_bytes(released(f"{name}.template"))
    (attempt,) = traces([WRITERS[name].draw(10)])
    again = Template.from_bytes(template.to_bytes())
    assert again.verify(attempt) == template.verify(attempt)
    assert len(again.adapt(attempt).profile.references) == 8


@pytest.mark.parametrize(
    "field", [{"fingers": 2}, {"sensor": "leap"}, {"enrolled": 9}, {"numbers": b""}, {"steps": b""}]
)
def test_a_template_whose_parts_do_not_fit_is_refused(field):
    stored = edited(released("finger.template"), field)
    assert refusal(Template.from_bytes, stored).code == "invalid_template"


@pytest.mark.parametrize("seed", range(10))
def test_any_bands_give_a_template_that_accepts_nobody(seed):
    rng, count = np.random.default_rng(seed), 7 * 12 * 40
    steps = rng.integers(-seed * 14, seed * 14 + 1, count, np.int8).tobytes()
    template = Template.from_bytes(edited(released("finger.template"), {"steps": steps}))
    assert not template.verify(Trace.from_dict(Writer(1).draw(10)))


def test_a_calibrated_model_tells_the_owner_from_a_forger_in_either_format_of_template():
    model, writer = DecisionModel.load(FILES / "calibrated.onnx"), WRITERS["finger"]
    for template in (Template.from_bytes(released("finger.template")), template_of(writer)):
        owner, forger = (
            [template.verify(each, model=model) for each in traces(map(draw, range(10, 20)))]
            for draw in (writer.draw, writer.forge)
        )
        assert all(owner)
        assert not any(forger)
        assert owner[0].model == model.name != DecisionModel.shipped().name


def test_a_model_keeps_its_thresholds_and_its_leniency():
    template, (attempt,) = template_of(Writer(1)), traces([Writer(1).draw(7)])
    raised, lenient = (
        template.verify(attempt, model=DecisionModel.load(FILES / f"{name}.onnx"))
        for name in ("raised", "lenient")
    )
    assert (raised.accepted, raised.near, raised.threshold) == (False, False, 31.25)
    today = template.verify(attempt)
    assert lenient.score - lenient.threshold == pytest.approx(today.score - today.threshold + 1)


@pytest.mark.parametrize("way", ["in place", "restored", "restored on PostgreSQL"])
def test_a_store_or_a_backup_keeps_its_users_keys_failures_history_and_deletions(tmp_path, way):
    if "PostgreSQL" in way and not POSTGRES_URL:
        pytest.skip("AUTHSVC_TEST_DATABASE_URL is not set")
    with Deployment(tmp_path, "postgres" if "PostgreSQL" in way else "sqlite") as deployment:
        deployment.data.mkdir()
        deployment.key_file.write_bytes(released("master.keys"))
        if way == "in place":
            (deployment.data / "authsvc.db").write_bytes(released("authsvc.db"))
        else:
            (backup := tmp_path / "backup.db").write_bytes(released("backup.db"))
            deployment.cli("restore", backup, "--revocations", FILES / "revocations.json")
        app = Backend(deployment.start().port, "shop", released("api-key").decode())

        assert app.status("alice")["failures"] == 1
        assert app.status("bob").status == 404
        replays = [app.verify("alice", Writer(1).draw(repeat)) for repeat in (0, 5)]
        assert [reply["reason"] for reply in replays] == ["replay", "replay"]
        assert app.confirm("alice", replays[0]["attempt"])["learned"] == 0
        assert all(app.verify("alice", Writer(1).draw(n))["accepted"] for n in (10, 11))
        assert not app.verify("alice", Writer(1).forge())["accepted"]
        edited_copy = drawings.as_json(edits.swayed(edits.sheared(Writer(1).draw(5))))
        assert app.verify("alice", edited_copy)["reason"] == "replay"

        if way != "in place":  # A restore makes new signing keys.
            return

        # Its signing key goes on until backends can know the next, which it never published.
        assert "signs from" in deployment.try_cli("signing-key", "rotate").stderr
        signers = []
        for repeat in (12, 13):
            assertion = app.challenge("alice").verify(Writer(1).draw(repeat))["assertion"]
            signers.append(jwt.get_unverified_header(assertion)["kid"])
            deployment.clock.advance(60)
        assert signers[0] != signers[1]
