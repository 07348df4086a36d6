from dataclasses import replace

import pytest

from tests.authsvc.support.client import send
from tests.authsvc.support.people import samples


def key_id(app):
    return app.key.split("_")[1]


def works(app):
    return app.call("GET", "/v1/audit").status == 200


@pytest.mark.parametrize("header", [None, "Bearer", "Bearer wrong", "Basic {key}", "Bearer {key}é"])
def test_a_call_without_a_current_key_is_refused(app, header):
    headers = {"Authorization": header.format(key=app.key)} if header else {}
    refused = send(app.port, "GET", "/v1/audit", headers=headers)
    assert refused.refusal == (401, "invalid_api_key")
    assert refused.headers["WWW-Authenticate"] == "Bearer"


def test_keys_are_created_listed_and_revoked_while_serving(shared, app):
    second = replace(app, key=shared.cli("api-keys", "create", app.name))
    listing = shared.cli("api-keys", "list", app.name)
    assert [line.split()[0] for line in listing.splitlines()[1:]] == [key_id(app), key_id(second)]
    assert app.key[-64:] not in listing
    device = app.challenge("alice", "enrol")
    shared.cli("api-keys", "revoke", app.name, key_id(app))
    assert (works(app), works(second)) == (False, True)
    assert device.enrol(samples()).refusal == (401, "invalid_challenge")


def test_a_rotated_key_overlaps_with_its_successor(shared, app, clock):
    successor = replace(app, key=shared.cli("api-keys", "rotate", app.name, key_id(app)))
    assert (works(app), works(successor)) == (True, True)
    clock.advance(24 * 3600)
    assert (works(app), works(successor)) == (False, True)


def test_a_key_is_revoked_only_through_its_own_app(shared, server, app):
    other = shared.new_app(server)
    assert shared.try_cli("api-keys", "revoke", other.name, key_id(app)).exit_code == 1
    assert works(app)


def test_settings_are_listed_and_change_one_at_a_time(own):
    own.cli("apps", "create", "shop", "--origin", "https://shop.example")
    own.cli("apps", "set", "shop", "--level", "strict")
    assert own.cli("apps", "list").split()[5:] == ["shop", "strict", "2", "https://shop.example"]
    own.cli("apps", "set", "shop", "--no-origins")
    assert own.cli("apps", "list").split()[5:] == ["shop", "strict", "2"]
    assert "exists" in own.try_cli("apps", "create", "shop").stderr


@pytest.mark.parametrize(
    "origin", ["*", "null", "shop.example", "https://shop.example/", "https://shop.example:443"]
)
def test_an_origin_that_no_browser_sends_is_refused_and_makes_no_app(own, origin):
    assert "is not an origin" in own.try_cli("apps", "create", "shop", "--origin", origin).stderr
    assert own.rows("SELECT * FROM apps") == []
