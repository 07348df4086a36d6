"""The peer: a bare Flask route that parses a login's body and makes one durable SQLite write."""

import os
import sqlite3
import threading

import flask


def create_app() -> flask.Flask:
    app, lock = flask.Flask("bare"), threading.Lock()
    database = sqlite3.connect(os.environ["BARE_DB"], isolation_level=None, check_same_thread=False)
    database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL")
    database.execute("CREATE TABLE IF NOT EXISTS logins (user, tracks)")

    @app.post("/v1/users/<user>/verifications")
    def log_in(user: str) -> dict[str, bool]:
        tracks = flask.request.get_json()["trace"]["tracks"]
        with lock:
            database.execute("INSERT INTO logins VALUES (?, ?)", (user, len(tracks)))
        return {"accepted": True}

    @app.get("/healthz")
    def health() -> dict[str, str]:
        return {"status": "ok"}

    return app
