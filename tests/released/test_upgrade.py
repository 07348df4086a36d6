"""Real people enrol with the release, and come back after the server has been upgraded."""

import subprocess
import sys

import numpy as np
import pytest

from benchmarks.inputs.drawings import changed
from tests.authsvc.support.client import Backend
from tests.authsvc.support.deployment import ROOT, Deployment
from tests.support.gestures import real_accounts

RELEASE = "00c14d5"
CORPUS = "svc2004_task2"
# Each person's second sitting starts with their eleventh signature.
LATER_DAY = 10


@pytest.fixture
def release(tmp_path):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"commit {RELEASE} is not in this checkout")
    (folder := tmp_path / "release").mkdir()
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder


def on_a_cramped_screen(trace):
    """Far narrower and slower, on a pad that does not say how large it is."""
    drawing = changed(
        trace.to_dict(), lambda c: {"x": c["x"] * 0.4, "y": c["y"] * 0.65, "t": c["t"] * 1.5}
    )
    return drawing | {"tracks": [{a: list(k[a]) for a in "txy"} for k in drawing["tracks"]]}


def log_in(app, user, drawings):
    """The rejected attempts, up to the first that gets in."""
    rejected = []
    for drawing in drawings:
        if (reply := app.verify(user, drawing))["accepted"]:
            break
        rejected.append(reply["attempt"])
    return rejected


def share_accepted(app, tries):
    accepted = []
    for user, drawing in tries:
        accepted.append(app.verify(user, drawing)["accepted"])
        app.call("POST", f"/v1/users/{user}/unlock")
    return np.mean(accepted)


@pytest.mark.thorough
@pytest.mark.public_data
def test_owners_return_on_a_later_day_and_another_screen_and_others_stay_out(tmp_path, release):
    people = {f"user-{n}": own for n, own in enumerate(real_accounts(CORPUS))}
    forgeries = dict(zip(people, real_accounts(CORPUS, "forgery"), strict=True))
    with Deployment(tmp_path / "service", "sqlite") as deployment:
        command = [sys.executable, "-c", "from authsvc.cli import main; main()", "apps", "create"]
        key = subprocess.check_output([*command, "shop", *deployment.options], cwd=release)
        server = deployment.start(cwd=release)
        app = Backend(server.port, "shop", key.decode().strip())
        for user, own in people.items():
            app.try_enrol(user, [trace.to_dict() for trace in own[:5]]).expect(201)
        assert app.confirm("user-0").refusal == (404, "not_found")  # so this is the release
        assert server.stop() == 0

        app = app.at(deployment.start())
        later = {user: own[LATER_DAY:] for user, own in people.items()}
        logins = [log_in(app, user, [t.to_dict() for t in own[:3]]) for user, own in later.items()]
        assert np.mean([len(rejected) < 3 for rejected in logins]) >= 0.97

        cramped = {user: list(map(on_a_cramped_screen, own[3:])) for user, own in later.items()}
        tried = {user: log_in(app, user, drawings[:3]) for user, drawings in cramped.items()}
        failed = {user: rejected for user, rejected in tried.items() if len(rejected) == 3}
        assert len(failed) >= 10
        assert all(app.confirm(user, *rejected)["learned"] for user, rejected in failed.items())
        assert share_accepted(app, [(u, d) for u in failed for d in cramped[u][3:]]) >= 0.9

        for change in (on_a_cramped_screen, lambda trace: trace.to_dict()):
            tries = [(user, change(t)) for user in people for t in forgeries[user][::2]]
            assert share_accepted(app, tries) <= 0.06
        users = list(people)
        strangers = [(u, cramped[users[n - k]][0]) for n, u in enumerate(users) for k in (1, 2, 3)]
        assert share_accepted(app, strangers) == 0
