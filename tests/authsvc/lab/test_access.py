import base64
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from authsvc.cli import main
from authsvc.lab.site import ROUTES
from tests.authsvc.lab.support import KEY, takes
from tests.authsvc.support.deployment import free_port, wait_until


def refusal_to_start(data, *options, key=None):
    words = ["lab", "--data", str(data), "--port", str(free_port()), *options]
    result = CliRunner().invoke(main, words, env={"AUTHSVC_LAB_KEY": key}, catch_exceptions=False)
    assert result.exit_code == 1
    return result.output


def test_it_does_not_start_beyond_loopback_without_a_key_nor_with_a_weak_one(tmp_path):
    assert "needs a key" in refusal_to_start(tmp_path / "new", "--host", "0.0.0.0")
    assert "20 or more" in refusal_to_start(tmp_path / "new", key="secret")
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.test"},
        {"Host": "127.0.0.1.rebound.test"},
        {"Host": "localhost.rebound.test:8001"},
        {"Host": "[::1"},
        {"X-Forwarded-For": "192.0.2.1"},
    ],
    ids=str,
)
def test_with_no_key_it_answers_no_other_name_and_no_proxy(lab, pair, headers):
    assert lab.call("GET", f"{pair}/status", headers=headers).refusal == (403, "host_not_allowed")
    assert lab.try_submit(takes(2), headers).refusal == (403, "host_not_allowed")


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9000", "[::1]:8001"])
def test_it_answers_at_the_far_end_of_a_tunnel(lab, host):
    assert lab.call("GET", "/", headers={"Host": host}).status == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_another_origins_page_can_neither_submit_nor_delete(lab, pair, headers):
    assert lab.try_submit(takes(2), headers).refusal == (403, "origin_not_allowed")
    assert lab.call("DELETE", pair, headers=headers).refusal == (403, "origin_not_allowed")
    assert lab.call("GET", pair, headers=headers).status == 200


def test_every_reply_forbids_caching_framing_and_referring(lab, pair):
    for path in ("/", pair, f"{pair}/throughput.csv", "/jobs/unknown", "/jobs"):
        headers = lab.call("GET", path).headers
        assert (headers["Cache-Control"], headers["Referrer-Policy"]) == ("no-store", "no-referrer")
        assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
        assert "Access-Control-Allow-Origin" not in headers


def test_a_key_guards_every_call_but_health_and_reaches_no_log_and_no_job(start):
    lab = start(key=KEY, AUTHSVC_MASTER_KEYS="another secret")

    def call(method, path, authorization):
        return lab.call(method, path, headers={"Authorization": authorization, "Host": "lab.test"})

    def basic(password):
        return "Basic " + base64.b64encode(f"anyone:{password}".encode()).decode()

    link = lab.submit(takes(2))
    for method, path, _ in ROUTES:
        path = path.replace("/jobs/<token>", link).partition("<")[0]
        for wrong in ("", "Bearer", f"Bearer {KEY}x", basic(KEY[:-1]), "Basic é", "Basic !", KEY):
            assert call(method, path, wrong).status == (200 if path == "/healthz" else 401)
    assert call("GET", link, basic(KEY)).status == call("GET", link, f"Bearer {KEY}").status == 200
    assert KEY not in lab.log_file.read_text()
    for pid in wait_until(lab.analysts):
        variables = Path(f"/proc/{pid}/environ").read_bytes()
        assert os.fsencode(lab.data) in variables
        assert b"AUTHSVC" not in variables
