"""Recordings of real people, through a real server."""

import gzip
import json
from collections import defaultdict

import pytest

from benchmarks.measuring import DATA

CORPORA = DATA / "gestures"
ACCOUNTS = 20


def genuine_traces(corpus):
    by_subject = defaultdict(list)
    with gzip.open(CORPORA / f"{corpus}.jsonl.gz") as lines:
        for record in map(json.loads, lines):
            if record["kind"] == "genuine":
                by_subject[record["subject"]].append(record["trace"])
    return dict(list(by_subject.items())[:ACCOUNTS])


def outcome(app, user, trace):
    reply = app.verify(user, trace)
    if reply.status == 422:  # a faulty recording, such as one that loses the hand
        return "refused"
    return "accepted" if reply["accepted"] else "rejected"


@pytest.mark.public_data
@pytest.mark.parametrize("corpus", ["svc2004_task2", "airsig"])
def test_after_a_restart_owners_are_accepted_and_other_people_rejected(own, corpus):
    people = genuine_traces(corpus)
    server = own.start()
    app = own.new_app(server)
    statuses = {user: app.try_enrol(user, traces[:5]).status for user, traces in people.items()}
    assert set(statuses.values()) <= {201, 422}
    users = [user for user, status in statuses.items() if status == 201]
    assert len(users) >= 0.75 * ACCOUNTS
    assert server.stop() == 0

    app = app.at(own.start())
    owners = [outcome(app, user, trace) for user in users for trace in people[user][5:9]]
    assert owners.count("accepted") >= 0.85 * len(owners)
    others = []
    for index, user in enumerate(users):
        app.call("POST", f"/v1/users/{user}/unlock")
        others += [outcome(app, user, people[users[index - step]][5]) for step in range(1, 5)]
    assert "accepted" not in others
    assert others.count("rejected") >= 0.9 * len(others)
