import sqlite3
import threading
from contextlib import closing

import psycopg
import pytest

from authsvc.location import Location, attach
from authsvc.opening import open_service
from authsvc.store import schema, sqlite
from infocap_core import InfocapError
from tests.authsvc.support.client import at_once


def test_processes_that_start_together_migrate_once(deploy, kind):
    deployment = deploy(kind)
    location = Location(deployment.data, deployment.url)
    at_once(lambda _: open_service(location, deployment.clock).database.close(), range(6))
    versions = deployment.rows("SELECT version FROM migrations ORDER BY version")
    assert versions == [(number,) for number, _ in enumerate(schema.MIGRATIONS, 1)]
    assert len(location.ring().ids()) == (1 if kind == "sqlite" else 0)


def test_a_later_migration_runs_once_and_a_newer_store_is_refused(own, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "CREATE TABLE later (id TEXT)"])
        schema.migrate(own.service.database)
        schema.migrate(own.service.database)
    assert own.rows("SELECT * FROM later") == []
    with pytest.raises(InfocapError, match="newer version"):
        schema.migrate(own.service.database)


def test_reading_then_writing_under_a_lock_loses_no_update(own):
    own.cli("apps", "create", "counter", "--min-strength", 0)

    def increment(_):
        database = attach(Location(own.data, own.url), own.clock).database
        for _ in range(20):
            with database.write("counter") as session:
                [(value,)] = session.rows("SELECT min_strength FROM apps")
                session.run("UPDATE apps SET min_strength = :value", value=value + 1)
        database.close()

    at_once(increment, range(4))
    assert own.rows("SELECT min_strength FROM apps") == [(80,)]


def test_sqlite_waits_for_another_writer_but_not_for_ever(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "_PATIENCE_S", 1.0)
    with closing(sqlite.SqliteDatabase(tmp_path / "store.db")) as database:
        schema.migrate(database)
        with closing(sqlite3.connect(tmp_path / "store.db", check_same_thread=False)) as other:
            other.execute("BEGIN IMMEDIATE")
            with pytest.raises(InfocapError, match="cannot be used"):
                schema.migrate(database)
            threading.Timer(0.05, other.rollback).start()
            schema.migrate(database)


@pytest.mark.parametrize("sql", ["SELECT nothing FROM apps", "INSERT INTO probes VALUES (NULL)"])
def test_a_mistake_in_our_sql_is_not_taken_for_an_outage(own, sql):
    with pytest.raises((sqlite3.Error, psycopg.Error)):
        own.rows(sql)


def test_a_failed_transaction_changes_nothing(own):
    def write_then_fail():
        with own.service.database.write("test") as session:
            session.run("INSERT INTO revocations VALUES ('user', 'someone')")
            raise LookupError

    with pytest.raises(LookupError):
        write_then_fail()
    assert own.rows("SELECT * FROM revocations") == []


def test_sqlite_keeps_a_write_ahead_log_and_a_backup_covers_every_lasting_table(deploy):
    deployment = deploy("sqlite")
    deployment.cli("init")
    assert deployment.rows("PRAGMA journal_mode") == [("wal",)]
    tables = deployment.rows("SELECT name FROM sqlite_master WHERE type = 'table'")
    assert {name for (name,) in tables} == {
        *schema.TABLES,
        "migrations",
        "near_misses",
        "probes",
        "hosted_logins",
    }


def test_a_write_is_flushed_also_after_one_that_was_not(own):
    setting, flushed = {
        "sqlite": ("PRAGMA synchronous", 2),
        "postgres": ("SHOW synchronous_commit", "on"),
    }[own.kind]
    for flush in [False, True] * 8:  # until the drivers reuse their prepared statements
        with own.service.database.write("test", flush=flush) as session:
            assert (session.rows(setting) == [(flushed,)]) == flush
