"""What `authsvc serve --quickstart` shows: an API key, and requests that work when pasted.

It is a flag because standard output is often a log, where no key may appear unasked.
"""

import secrets
import shlex
import socket
import sys
import threading
import time
from pathlib import Path

import click

from authsvc.accounts.service import Service
from authsvc.admin import apps
from authsvc.demo import shop as demo
from authsvc.node.run import Settings

_APP = "quickstart"


def greet_when_serving(settings: Settings, examples: Path, service: Service) -> None:
    def greet() -> None:
        _wait_for(settings.host, settings.port)
        click.echo(_greeting(settings, examples, service))

    threading.Thread(target=greet, daemon=True).start()


def _wait_for(host: str, port: int) -> None:
    while True:
        try:
            return socket.create_connection((host, port)).close()
        except ConnectionRefusedError:
            time.sleep(0.1)


def _greeting(settings: Settings, examples: Path, service: Service) -> str:
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    url = f"http://{host}:{settings.port}"
    # A new user each time: on a second run the same requests would be a conflict and a replay.
    user = f"{url}/v1/users/user-{secrets.token_hex(3)}"

    def request(call: str, file: str) -> str:
        body = shlex.quote(f"@{examples.resolve() / file}")
        headers = '-H "Authorization: Bearer $KEY" -H "Content-Type: application/json"'
        return f"  curl -sS -w '\\n' {shlex.quote(f'{user}/{call}')} {headers} -d {body}"

    return "\n".join(
        [
            f"\nServing on {url}. Press Ctrl-C to stop.\n",
            *([f"Try it in a browser: {url}{demo.PREFIX}/\n"] if settings.demo else []),
            *_key_lines(settings, service),
            "\nEnrol five drawings of a gesture:",
            request("enrolments", "enrol.json"),
            "\nIts owner is accepted:",
            request("verifications", "verify-owner.json"),
            "\nA forger is rejected:",
            request("verifications", "verify-forger.json"),
            "",
        ]
    )


def _key_lines(settings: Settings, service: Service) -> list[str]:
    if all(app.name != _APP for app, *_ in apps.describe(service)):
        key = apps.create(service, _APP, apps.Changes())
        return [
            "In another terminal, set your API key. It is shown only this once:",
            f"  KEY={key}",
        ]
    location = settings.location
    command = [str(Path(sys.argv[0]).resolve()), "api-keys", "create", _APP]
    command += ["--data", str(location.data_dir.resolve())]
    if location.key_file:
        command += ["--key-file", str(location.key_file.resolve())]
    return [
        "In another terminal, set KEY to the API key from the first run, or get another:",
        f"  KEY=$({shlex.join(command)})",
    ]
