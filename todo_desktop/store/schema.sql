-- Format 1. Instants are seconds since 1970. Dates and deadlines are ISO 8601, in the writer's zone.

-- The mail ---------------------------------------------------------------------------------------

CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    fingerprint TEXT NOT NULL UNIQUE,
    thread INTEGER NOT NULL,
    written REAL NOT NULL,  -- 0 when the message has no date
    date TEXT,
    message_id TEXT,
    ancestors TEXT NOT NULL,  -- JSON: message ids, oldest first
    people TEXT NOT NULL,  -- JSON: sender, to, cc
    subject TEXT NOT NULL,
    skipped TEXT,
    category TEXT,
    text TEXT NOT NULL,
    previous TEXT NOT NULL,
    quoted TEXT NOT NULL,
    actions TEXT NOT NULL  -- JSON: the action graph
);
CREATE INDEX messages_by_thread ON messages (thread);
CREATE INDEX messages_by_time ON messages (written, skipped);

-- Which accounts hold a message. No account means that it was imported from a file.
CREATE TABLE copies (
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    account INTEGER REFERENCES accounts ON DELETE CASCADE
);
CREATE UNIQUE INDEX copies_once ON copies (message, ifnull(account, -1));

-- The addresses that are the user's own.
CREATE TABLE own_addresses (
    address TEXT NOT NULL,
    account INTEGER REFERENCES accounts ON DELETE CASCADE
);

-- Two messages are in one thread when they share a key and at least one of them seeks it.
CREATE TABLE thread_keys (
    key TEXT NOT NULL,
    seeks INTEGER NOT NULL,
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    PRIMARY KEY (key, seeks, message)
) WITHOUT ROWID;
CREATE INDEX thread_keys_by_message ON thread_keys (message);

-- Predictions ------------------------------------------------------------------------------------

-- What the model found in one message. Never edited.
CREATE TABLE findings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    model TEXT NOT NULL,
    label TEXT NOT NULL CHECK (label IN ('sender', 'recipient', 'done', 'moved', 'cancelled')),
    assignees TEXT NOT NULL,  -- JSON
    title TEXT NOT NULL,
    confidence REAL NOT NULL,
    maybe INTEGER NOT NULL,
    sources TEXT NOT NULL,  -- JSON: spans, the trigger first
    due TEXT,
    due_words TEXT  -- JSON: a span
);
CREATE INDEX findings_by_message ON findings (message);

-- What a thread's findings add up to for one to-do. Worked out again whenever the thread grows.
CREATE TABLE suggestions (
    todo INTEGER PRIMARY KEY REFERENCES todos ON DELETE CASCADE,
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    finding INTEGER,  -- the prediction that gave the title
    subject TEXT NOT NULL,
    person_name TEXT,
    person_address TEXT,
    incoming INTEGER NOT NULL,  -- the user has not written any of its sources, so muting hides it
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    due TEXT,
    previous_due TEXT,
    confidence REAL NOT NULL,
    maybe INTEGER NOT NULL,
    last_mail REAL NOT NULL,
    news TEXT,
    news_finding INTEGER
);
CREATE INDEX suggestions_by_message ON suggestions (message);

CREATE TABLE evidence (
    finding INTEGER PRIMARY KEY REFERENCES findings ON DELETE CASCADE,
    todo INTEGER NOT NULL REFERENCES todos ON DELETE CASCADE,
    position INTEGER NOT NULL
);
CREATE INDEX evidence_by_todo ON evidence (todo, position);

-- The user's own ---------------------------------------------------------------------------------

-- A NULL kind, title, due or sources means "as suggested". An empty due means "no deadline".
CREATE TABLE todos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL DEFAULT 0,
    created REAL NOT NULL,
    modified REAL NOT NULL,
    picked_from INTEGER REFERENCES messages ON DELETE CASCADE,  -- where the user found it, if the model did not
    state TEXT NOT NULL DEFAULT 'suggested' CHECK (state IN ('suggested', 'accepted', 'done', 'dismissed')),
    reason TEXT CHECK (reason IN ('not_a_todo', 'not_mine', 'already_done')),
    closed REAL,
    snoozed_until REAL,
    answered_news INTEGER,
    kind TEXT CHECK (kind IN ('commitment', 'request', 'waiting')),
    title TEXT,
    due TEXT,
    sources TEXT  -- JSON: message id to spans, which replace the model's in that message
);
CREATE INDEX todos_by_message ON todos (picked_from) WHERE picked_from IS NOT NULL;

CREATE TABLE muted (address TEXT PRIMARY KEY) WITHOUT ROWID;

-- One thing that the user did, to one to-do or to several.
CREATE TABLE operations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    verb TEXT NOT NULL,
    at REAL NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);

-- What an operation did to each to-do or sender. It serves undo, and is what the model can learn from.
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY,
    operation INTEGER NOT NULL REFERENCES operations ON DELETE CASCADE,
    todo INTEGER REFERENCES todos ON DELETE SET NULL,
    message INTEGER REFERENCES messages ON DELETE CASCADE,
    finding INTEGER REFERENCES findings ON DELETE CASCADE,  -- the prediction that the user was looking at
    reason TEXT,
    before TEXT NOT NULL,  -- JSON: the columns of todos that changed, or "sender" and "muted"
    after TEXT NOT NULL
);
CREATE INDEX corrections_by_operation ON corrections (operation);
CREATE INDEX corrections_by_todo ON corrections (todo);
CREATE INDEX corrections_by_message ON corrections (message);
CREATE INDEX corrections_by_finding ON corrections (finding);

-- Search: one row for each to-do, under its id ------------------------------------------------------

CREATE VIRTUAL TABLE search USING fts5 (words, tokenize = 'unicode61 remove_diacritics 2');
CREATE TRIGGER unlist AFTER DELETE ON todos BEGIN DELETE FROM search WHERE rowid = old.id; END;
