-- Times are milliseconds since 1970, in UTC. Hashes are SHA-256 in hexadecimal.

-- The one contest of this folder. It has no row until a server opens it.
CREATE TABLE contest (
    id        INTEGER PRIMARY KEY CHECK (id = 1),
    name      TEXT NOT NULL,
    secret    TEXT NOT NULL,
    terms     BLOB NOT NULL, -- the very bytes that the commitment covers
    opened_at INTEGER NOT NULL,
    deadline  INTEGER,
    closed_at INTEGER,
    frozen    INTEGER NOT NULL DEFAULT 0 -- the uploads that arrived before the close have been judged
) STRICT;

CREATE TABLE modules (
    sha256 TEXT PRIMARY KEY,
    wasm   BLOB NOT NULL
) STRICT;

CREATE TABLE entrants (
    name       TEXT PRIMARY KEY,
    likeness   TEXT NOT NULL UNIQUE, -- equal for names that look alike
    organiser  INTEGER NOT NULL,
    token_hash TEXT UNIQUE, -- NULL once revoked
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE sessions (
    key_hash   TEXT PRIMARY KEY,
    entrant    TEXT NOT NULL REFERENCES entrants,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_by_entrant ON sessions (entrant, created_at);

-- An entrant's latest submission to a game is the one that plays.
CREATE TABLE submissions (
    id          INTEGER PRIMARY KEY,
    entrant     TEXT NOT NULL REFERENCES entrants,
    game        TEXT NOT NULL,
    version     INTEGER NOT NULL,
    sha256      TEXT NOT NULL REFERENCES modules,
    size        INTEGER NOT NULL,
    received_at INTEGER NOT NULL,
    compared    INTEGER NOT NULL DEFAULT 0, -- with earlier bots, in search of copies
    explanation TEXT NOT NULL,
    UNIQUE (game, entrant, version)
) STRICT;
CREATE INDEX submissions_by_entrant ON submissions (entrant);
CREATE INDEX submissions_by_module ON submissions (sha256);
CREATE INDEX submissions_to_compare ON submissions (id) WHERE NOT compared;

CREATE TABLE disqualifications (
    entrant TEXT NOT NULL REFERENCES entrants,
    game    TEXT NOT NULL,
    reason  TEXT NOT NULL,
    PRIMARY KEY (entrant, game)
) STRICT;

CREATE TABLE copies (
    submission INTEGER NOT NULL REFERENCES submissions,
    original   TEXT NOT NULL, -- an entrant, or a bot of the contest file
    identical  INTEGER NOT NULL,
    agreement  REAL NOT NULL,
    PRIMARY KEY (submission, original)
) STRICT;

CREATE TABLE rankings (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    game        TEXT NOT NULL,
    final       INTEGER NOT NULL,
    seed        TEXT NOT NULL,
    finished_at INTEGER NOT NULL,
    result      BLOB NOT NULL -- one game of a results.json of format 1
) STRICT;
