-- Where the accepted to-dos are kept current.
CREATE TABLE calendars (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL UNIQUE CHECK (kind IN ('file', 'server')),
    settings TEXT NOT NULL,  -- JSON; never a secret
    synced_at REAL,
    problem TEXT,
    halted INTEGER NOT NULL DEFAULT 0  -- not tried again until the user acts
);

-- What was sent to a server. A row outlives its to-do until the entry has been withdrawn.
CREATE TABLE pushed (
    calendar INTEGER NOT NULL REFERENCES calendars ON DELETE CASCADE,
    uid TEXT NOT NULL,
    ours TEXT NOT NULL,  -- JSON: for each part of the entry, digests of what was written
    arrived INTEGER NOT NULL,  -- it has been on the server, so if it is missing it was deleted there
    revision INTEGER,  -- of the to-do, when the two were last brought into line
    etag TEXT,  -- of the entry at that time; empty if unknown, NULL if it was missing
    note TEXT,
    PRIMARY KEY (calendar, uid)
) WITHOUT ROWID;
