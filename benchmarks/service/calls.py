"""Each call alone, on a small and a large gesture, beside its mathematics with no service."""

import json
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from http.client import HTTPConnection
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import authsvc
from benchmarks.measuring import heading, row
from benchmarks.service import servers, stores
from infocap_core import Template, Trace, checked_enrolment, strength
from infocap_core.synthesis import Writer

_Input = TypeVar("_Input")
_REPEATS = 15
_USER = "/v1/users/alice"


def time_calls() -> None:
    small, large = (_timings(Writer(31, impulses=impulses)) for impulses in (20, 200))
    heading("Call", "3 s gesture, ms", "Library alone", "29 s gesture, ms", "Library alone")
    for call in small:
        row(call, *small[call], *large[call])


def _timings(writer: Writer) -> dict[str, tuple[float, float]]:
    samples = [writer.draw(turn) for turn in range(5)]
    # Each login needs a new drawing, or it would be a replay.
    attempts = [writer.draw(turn) for turn in range(5, 5 + 2 * _REPEATS)]
    logins = [json.dumps({"trace": attempt}) for attempt in attempts]
    stored = checked_enrolment(map(Trace.from_dict, samples)).template.to_bytes()

    def in_library(call: Callable[[list[Trace]], object], count: int) -> float:
        return _median_ms(lambda _: call([*map(Trace.from_dict, samples[:count])]), range(_REPEATS))

    verify_ms = _median_ms(
        lambda a: Template.from_bytes(stored).adapt(Trace.from_dict(a)), attempts
    )
    with (
        stores.empty("SQLite") as store,
        servers.authsvc(store.location, workers=1) as server,
        closing(HTTPConnection("127.0.0.1", server.port)) as connection,
        TemporaryDirectory() as folder,
        authsvc.open(folder) as kiosk,
    ):

        def post(path: str, body: str, token: str = store.api_key) -> Any:
            connection.request("POST", path, body, {"Authorization": f"Bearer {token}"})
            reply = json.load(connection.getresponse())
            assert "code" not in reply, reply
            assert reply.get("accepted", True), reply
            return reply

        def over_http(path: str, **body: object) -> float:
            return _median_ms(lambda text: post(path, text), [json.dumps(body)] * _REPEATS)

        def from_device(login: str) -> None:
            wanted = json.dumps({"purpose": "verify", "require_device_key": False})
            post("/v1/device/verifications", login, post(f"{_USER}/challenges", wanted)["token"])

        kiosk.enrol("alice", [*map(Trace.from_dict, samples)])
        return {
            "Strength of 1": (
                over_http("/v1/strength", samples=samples[:1]),
                in_library(strength, 1),
            ),
            "Strength of 5": (over_http("/v1/strength", samples=samples), in_library(strength, 5)),
            "Enrolment": (
                over_http(f"{_USER}/enrolments", samples=samples, replace=True),
                in_library(checked_enrolment, 5),
            ),
            "Login": (
                _median_ms(lambda text: post(f"{_USER}/verifications", text), logins[:_REPEATS]),
                verify_ms,
            ),
            "Challenge, then a device's login": (
                _median_ms(from_device, logins[_REPEATS:]),
                verify_ms,
            ),
            "Kiosk login, with no HTTP": (
                _median_ms(lambda a: kiosk.verify("alice", Trace.from_dict(a)), attempts),
                verify_ms,
            ),
        }


def _median_ms(call: Callable[[_Input], object], inputs: Iterable[_Input]) -> float:
    seconds = []
    for each in inputs:
        started = time.perf_counter()
        call(each)
        seconds.append(time.perf_counter() - started)
    return 1000 * median(seconds)
