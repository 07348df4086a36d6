from urllib.parse import quote

import pytest

from tests.authsvc.support.client import encode
from tests.authsvc.support.people import attempt, mapped, samples

VERIFY = "/v1/users/alice/verifications"
NESTED = b"[" * 10_000 + b"]" * 10_000
BAD_BODIES = {
    "empty": (b"", 400, "not JSON"),
    "cut short": (encode({"trace": attempt()})[:-9], 400, "not JSON"),
    "not UTF-8": (b'{"name": "\xff"}', 400, "not JSON"),
    "NaN": ({"trace": mapped(attempt(), x=lambda _: float("nan"))}, 400, "NaN"),
    "nested": (b'{"trace": ' + NESTED + b"}", 400, "nested"),
    "an array": (b"[]", 422, "Expected `object`"),
    "no trace": ({}, 422, "trace"),
    "a threshold": ({"trace": attempt(), "threshold": 0}, 422, "threshold"),
    "a level": ({"trace": attempt(), "level": "standard"}, 422, "level"),
    "a long field": ({"x" * 100_000: 0}, 422, "unknown field"),
    "1e308": ({"trace": mapped(attempt(), y=lambda _: 1e308)}, 422, "tracks[0].y"),
    "1e999": (
        b'{"trace": {"sensor": "touch", "tracks": [{"t": [0], "x": [1e999], "y": [0]}]}}',
        422,
        "tracks[0].x[0]",
    ),
    "a year": ({"trace": mapped(attempt(), t=lambda t: t * 1e7)}, 422, "limit is 60 s"),
    "a bad name": ({"trace": attempt(), "name": "phone\n"}, 422, "name"),
    "a bad format": ({"trace": {"format": "svg", "data": []}}, 422, "format"),
}


@pytest.mark.parametrize(("body", "status", "cause"), BAD_BODIES.values(), ids=BAD_BODIES)
def test_a_bad_body_is_refused_by_its_cause_and_costs_no_try(app, body, status, cause):
    app.enrol("alice")
    trail = app.audit()
    refused = app.call("POST", VERIFY, body)
    assert (refused.status, refused["status"]) == (status, status)
    assert cause in refused["detail"]
    assert len(refused.body) < 1000
    recorded, *earlier = app.audit()
    assert (recorded["code"], earlier, app.status("alice")["failures"]) == (
        refused["code"],
        trail,
        0,
    )


def test_a_bad_sample_is_named(app):
    traces = samples()
    traces[2]["tracks"][1]["x"].pop()
    refused = app.try_enrol("alice", traces)
    assert (refused["sample_index"], "tracks[1].x" in refused["detail"]) == (2, True)


@pytest.mark.parametrize(
    "name", ["%FF", "%FE", "a%00", "a%0A", "%2E%2E", "a%20b", "%C3%A9", "a%2541", "x" * 129]
)
def test_a_name_outside_the_rule_is_refused(app, name):
    assert app.try_enrol(name, samples()).refusal == (422, "invalid_name")


def test_an_encoded_slash_does_not_reach_another_call(app):
    app.enrol("alice")
    assert app.delete(quote("alice/gestures/default", safe="")).refusal == (422, "invalid_name")
    assert len(app.status("alice")["gestures"]) == 1


def test_names_compare_exactly_however_they_are_encoded(app):
    name = "auth0|A.b_c+d=e:f-g@example.org"
    app.enrol(quote(name, safe=""))
    assert app.status(name)["user"] == name
    assert app.status(name.lower()).status == 404


@pytest.mark.parametrize(
    "path", ["/v1/audit?limit=0", "/v1/audit?limit=x", "/v1/audit?app=b", "/v1/users/a?level=low"]
)
def test_a_bad_or_unknown_query_parameter_is_refused(app, path):
    assert app.call("GET", path).refusal == (422, "invalid_request")


def test_unknown_paths_and_methods_get_problem_documents(app):
    assert app.call("GET", "/v1//users").refusal == (404, "not_found")
    refused = app.call("PUT", "/v1/users/alice")
    assert refused.refusal == (405, "method_not_allowed")
    assert {"GET", "DELETE"} <= set(refused.headers["Allow"].split(", "))


def as_signature_pad(trace):
    strokes = [zip(track["x"], track["y"], track["t"], strict=True) for track in trace["tracks"]]
    data = [{"points": [{"x": x, "y": y, "time": t} for x, y, t in points]} for points in strokes]
    return {"format": "signature_pad", "data": data}


def test_every_call_that_takes_a_trace_takes_another_librarys_format(app):
    pads = [as_signature_pad(trace) for trace in samples()]
    assert app.call("POST", "/v1/strength", {"samples": pads}).status == 200
    assert app.try_enrol("alice", pads).status == 201
    assert app.verify("alice", as_signature_pad(attempt()))["accepted"]
    device = app.challenge("bob", "enrol")
    assert device.post("strength", {"samples": pads}).status == 200
    assert device.enrol(pads).status == 201
    assert app.challenge("bob").verify(as_signature_pad(attempt()))["accepted"]


def test_a_call_that_takes_no_body_refuses_a_field(app):
    app.enrol("alice")
    app.fail("alice", 1)
    for method, path in (("POST", "/v1/users/alice/unlock"), ("DELETE", "/v1/users/alice")):
        assert app.call(method, path, {"name": "phone"}).refusal == (422, "invalid_request")
    assert app.status("alice")["failures"] == 1
    app.call("POST", "/v1/users/alice/unlock", {}).expect(204)


def test_a_repeated_query_parameter_is_refused(app):
    assert app.call("GET", "/v1/audit?limit=1&limit=2").refusal == (422, "invalid_request")
