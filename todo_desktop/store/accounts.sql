-- AUTOINCREMENT: a sync that outlives its account must never write into a later one.
CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    address TEXT NOT NULL UNIQUE,
    settings TEXT NOT NULL DEFAULT '{}',  -- JSON; never a secret
    synced_at TEXT,                       -- when the last whole pass ended
    problem TEXT                          -- why the last pass did not
);

-- A folder's cursor: up to `mark`, every message that arrived on or after `since` has been fetched.
CREATE TABLE folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    name TEXT NOT NULL,
    validity INTEGER NOT NULL,  -- UIDVALIDITY; 0 for a local folder
    mark INTEGER,               -- the highest UID, or a digest of a local folder's sizes and times
    since TEXT,
    UNIQUE (account_id, name)
);

-- Each message that was fetched, so that an interrupted pass goes on where it stopped.
CREATE TABLE fetched (
    folder_id INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    uid INTEGER NOT NULL,  -- for a local message, a digest
    refusals INTEGER NOT NULL DEFAULT 0,
    retry_at REAL,  -- Unix time; set while the server will not hand it over
    PRIMARY KEY (folder_id, uid)
) WITHOUT ROWID;

CREATE INDEX fetched_again ON fetched (folder_id) WHERE retry_at IS NOT NULL;
