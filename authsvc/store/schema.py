"""The migrations, in the SQL that both databases share.

Ids are random text and flags are 0 or 1, so rows move between the databases unchanged.
Times are seconds since the epoch. The small tables that every login touches are `{clustered}`.
"""

from authsvc.store.database import ADMINISTRATION, Database
from infocap_core import InfocapError

_INITIAL = """
CREATE TABLE master_keys (
    id TEXT PRIMARY KEY,
    active INTEGER NOT NULL
);
CREATE TABLE signing_keys (
    id TEXT PRIMARY KEY,
    public_key BYTEA NOT NULL,
    master_key_id TEXT REFERENCES master_keys,
    wrapped_key BYTEA,
    published_until DOUBLE PRECISION
);
CREATE TABLE apps (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    level TEXT NOT NULL,
    min_strength INTEGER NOT NULL
);
CREATE TABLE origins (
    origin TEXT NOT NULL,
    app_id TEXT NOT NULL REFERENCES apps,
    PRIMARY KEY (origin, app_id)
);
CREATE TABLE api_keys (
    id TEXT PRIMARY KEY,
    app_id TEXT NOT NULL REFERENCES apps,
    digest BYTEA NOT NULL UNIQUE,
    created_at DOUBLE PRECISION NOT NULL,
    expires_at DOUBLE PRECISION
);
CREATE TABLE users (
    id TEXT PRIMARY KEY,
    app_id TEXT NOT NULL REFERENCES apps,
    name TEXT NOT NULL,
    revision BIGINT NOT NULL,
    UNIQUE (app_id, name)
) {clustered};
CREATE TABLE gestures (
    user_id TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    name TEXT NOT NULL,
    enrolment_id TEXT NOT NULL UNIQUE,
    master_key_id TEXT NOT NULL REFERENCES master_keys,
    sensor TEXT NOT NULL,
    strength INTEGER NOT NULL,
    enrolled_at DOUBLE PRECISION NOT NULL,
    bound INTEGER NOT NULL,
    PRIMARY KEY (user_id, name)
) {clustered};
CREATE INDEX gestures_by_master_key ON gestures (master_key_id);
CREATE TABLE gesture_parts (
    user_id TEXT NOT NULL,
    gesture TEXT NOT NULL,
    part TEXT NOT NULL,
    padding BYTEA NOT NULL,
    sealed BYTEA NOT NULL,
    PRIMARY KEY (user_id, gesture, part),
    FOREIGN KEY (user_id, gesture) REFERENCES gestures ON DELETE CASCADE
);
CREATE TABLE device_keys (
    id TEXT PRIMARY KEY,
    user_id TEXT NOT NULL,
    gesture TEXT NOT NULL,
    public_key BYTEA NOT NULL,
    added_at DOUBLE PRECISION NOT NULL,
    UNIQUE (user_id, gesture, public_key),
    FOREIGN KEY (user_id, gesture) REFERENCES gestures ON DELETE CASCADE
);
CREATE TABLE failures (
    user_id TEXT NOT NULL,
    id TEXT NOT NULL,
    gesture TEXT NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    pending_until DOUBLE PRECISION,
    PRIMARY KEY (user_id, id),
    FOREIGN KEY (user_id, gesture) REFERENCES gestures ON DELETE CASCADE
) {clustered};
CREATE TABLE challenges (
    digest BYTEA PRIMARY KEY,
    id TEXT NOT NULL,
    app_id TEXT NOT NULL REFERENCES apps,
    user_name TEXT NOT NULL,
    purpose TEXT NOT NULL,
    gesture TEXT NOT NULL,
    may_replace INTEGER NOT NULL,
    needs_device_key INTEGER NOT NULL,
    expires_at DOUBLE PRECISION NOT NULL,
    calls INTEGER NOT NULL,
    request_digest BYTEA,
    sealed_reply BYTEA
);
CREATE INDEX challenges_by_user ON challenges (app_id, user_name);
CREATE INDEX challenges_by_expiry ON challenges (expires_at);
CREATE TABLE audit (
    app_id TEXT NOT NULL REFERENCES apps,
    id TEXT NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    event TEXT NOT NULL,
    user_id TEXT,
    details TEXT NOT NULL,
    PRIMARY KEY (app_id, id)
) {clustered};
CREATE INDEX audit_by_user ON audit (user_id, id);
CREATE TABLE revocations (
    kind TEXT NOT NULL,
    target_id TEXT NOT NULL,
    PRIMARY KEY (kind, target_id)
);
CREATE TABLE backups (
    master_key_id TEXT NOT NULL,
    path TEXT NOT NULL,
    taken_at DOUBLE PRECISION NOT NULL
)
"""

_NEAR_MISSES = """
CREATE TABLE near_misses (
    user_id TEXT NOT NULL,
    id TEXT NOT NULL,
    gesture TEXT NOT NULL,
    expires_at DOUBLE PRECISION NOT NULL,
    padding BYTEA NOT NULL,
    sealed BYTEA NOT NULL,
    PRIMARY KEY (user_id, id),
    FOREIGN KEY (user_id, gesture) REFERENCES gestures ON DELETE CASCADE
);
CREATE INDEX near_misses_by_expiry ON near_misses (expires_at)
"""

# A signing key is published first, may sign from `ready_at`, and does from `signs_from`.
_STANDBY_KEYS_AND_PROBES = """
ALTER TABLE signing_keys ADD COLUMN ready_at DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE signing_keys ADD COLUMN signs_from DOUBLE PRECISION DEFAULT 0;
CREATE TABLE probes (filler BYTEA NOT NULL)
"""

_HOSTED_LOGINS = """
ALTER TABLE apps ADD COLUMN title TEXT;
ALTER TABLE apps ADD COLUMN colour TEXT;
CREATE TABLE redirect_uris (
    app_id TEXT NOT NULL REFERENCES apps,
    uri TEXT NOT NULL,
    PRIMARY KEY (app_id, uri)
);
ALTER TABLE device_keys ADD COLUMN name TEXT;
ALTER TABLE device_keys ADD COLUMN last_used_at DOUBLE PRECISION;
ALTER TABLE device_keys ADD COLUMN browser_digest BYTEA;
ALTER TABLE challenges ADD COLUMN passed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE challenges ADD COLUMN new_device INTEGER NOT NULL DEFAULT 0;
ALTER TABLE challenges ADD COLUMN browser_digest BYTEA;
ALTER TABLE challenges ADD COLUMN level TEXT;
ALTER TABLE challenges ADD COLUMN login_id TEXT;
CREATE TABLE recovery_codes (
    id TEXT PRIMARY KEY,
    user_id TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    digest BYTEA NOT NULL,
    UNIQUE (user_id, digest)
);
CREATE TABLE recovery_failures (
    user_id TEXT PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    failures INTEGER NOT NULL,
    at DOUBLE PRECISION NOT NULL
);
CREATE TABLE hosted_logins (
    id TEXT PRIMARY KEY,
    app_id TEXT NOT NULL REFERENCES apps,
    user_name TEXT NOT NULL,
    expires_at DOUBLE PRECISION NOT NULL,
    request TEXT NOT NULL,
    progress TEXT NOT NULL,
    ticket_digest BYTEA UNIQUE,
    browser_digest BYTEA
);
CREATE INDEX hosted_logins_by_user ON hosted_logins (app_id, user_name);
CREATE INDEX hosted_logins_by_expiry ON hosted_logins (expires_at)
"""

_SUPPORT = """
ALTER TABLE api_keys ADD COLUMN role TEXT NOT NULL DEFAULT 'backend';
CREATE INDEX audit_by_event ON audit (app_id, event, id);
CREATE TABLE counters (
    app_id TEXT NOT NULL REFERENCES apps,
    day INTEGER NOT NULL,
    shard INTEGER NOT NULL,
    logins INTEGER NOT NULL DEFAULT 0,
    first_try INTEGER NOT NULL DEFAULT 0,
    within_three INTEGER NOT NULL DEFAULT 0,
    confirmed INTEGER NOT NULL DEFAULT 0,
    waits INTEGER NOT NULL DEFAULT 0,
    lockouts INTEGER NOT NULL DEFAULT 0,
    replays INTEGER NOT NULL DEFAULT 0,
    refused_enrolments INTEGER NOT NULL DEFAULT 0,
    strength_0 INTEGER NOT NULL DEFAULT 0,
    strength_1 INTEGER NOT NULL DEFAULT 0,
    strength_2 INTEGER NOT NULL DEFAULT 0,
    strength_3 INTEGER NOT NULL DEFAULT 0,
    strength_4 INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (app_id, day, shard)
) {clustered}
"""

# Append only. A migration's place in this list is its version.
MIGRATIONS = [_INITIAL, _NEAR_MISSES, _STANDBY_KEYS_AND_PROBES, _HOSTED_LOGINS, _SUPPORT]

# What a copy of the store holds, each table after those that it refers to. Near misses and
# logins under way are left out, or a backup would keep them long past their few minutes.
TABLES = (
    "master_keys",
    "signing_keys",
    "apps",
    "origins",
    "redirect_uris",
    "api_keys",
    "users",
    "gestures",
    "gesture_parts",
    "device_keys",
    "failures",
    "recovery_codes",
    "recovery_failures",
    "challenges",
    "audit",
    "counters",
    "revocations",
    "backups",
)


def migrate(database: Database) -> None:
    """Bring the schema up to date in one transaction, however many processes start at once."""
    with database.write(ADMINISTRATION) as session:
        session.run("CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)")
        [(applied,)] = session.rows("SELECT count(*) FROM migrations")
        if applied > len(MIGRATIONS):
            raise InfocapError(
                "store_too_new", "A newer version of authsvc wrote this store. Upgrade this one."
            )
        for version, script in enumerate(MIGRATIONS[applied:], start=applied + 1):
            for statement in script.format(clustered=database.clustered).split(";"):
                session.run(statement)
            session.run("INSERT INTO migrations VALUES (:version)", version=version)
