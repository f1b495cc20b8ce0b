-- Entrants get display names, sign-in links, and a record of uploads and copies.

ALTER TABLE entrants ADD COLUMN display_name TEXT NOT NULL DEFAULT '';
ALTER TABLE entrants ADD COLUMN email TEXT NOT NULL DEFAULT '';
ALTER TABLE entrants ADD COLUMN roster_id TEXT NOT NULL DEFAULT '';
ALTER TABLE entrants ADD COLUMN signed_up INTEGER NOT NULL DEFAULT 0; -- by themselves, so nobody vouches for the name
ALTER TABLE entrants ADD COLUMN token_number INTEGER NOT NULL DEFAULT 0; -- how often the token has changed
ALTER TABLE entrants ADD COLUMN signed_in_at INTEGER;
UPDATE entrants SET signed_in_at = (SELECT max(created_at) FROM sessions WHERE entrant = name);

CREATE TABLE links (
    key_hash   TEXT PRIMARY KEY,
    entrant    TEXT NOT NULL REFERENCES entrants,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX links_by_entrant ON links (entrant, created_at);

-- Where the last server could be reached, for links that a command prints.
CREATE TABLE site (
    id      INTEGER PRIMARY KEY CHECK (id = 1),
    address TEXT NOT NULL
) STRICT;

-- How an upload did in its trial matches.
CREATE TABLE trials (
    game     TEXT NOT NULL,
    sha256   TEXT NOT NULL,
    matches  INTEGER NOT NULL,
    crashes  INTEGER NOT NULL,
    illegal  INTEGER NOT NULL,
    crashing INTEGER NOT NULL, -- too often to be ranked
    PRIMARY KEY (game, sha256)
) STRICT;

-- An entrant's last upload to a game, if it was not entered.
CREATE TABLE setbacks (
    entrant     TEXT NOT NULL REFERENCES entrants,
    game        TEXT NOT NULL,
    times       INTEGER NOT NULL, -- in a row
    received_at INTEGER NOT NULL,
    file_name   TEXT NOT NULL,
    reason      TEXT NOT NULL,
    explanation TEXT NOT NULL,
    held_sha256 TEXT NOT NULL, -- empty for a refusal
    held        BLOB, -- a crashing bot, until its author decides
    PRIMARY KEY (entrant, game)
) STRICT;

-- The first release compared an upload only with each other entrant's latest, and so could
-- flag the author who had been copied. All are compared again; until then, equal bytes stay flagged.
DROP TABLE copies;
UPDATE submissions SET compared = 0;

-- Who had a submission's strategy first, unless that was its own entrant.
CREATE TABLE origins (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    first      INTEGER REFERENCES submissions, -- or NULL for a starter, or for
    listed     TEXT NOT NULL, -- a bot of the contest file
    identical  INTEGER NOT NULL,
    agreement  REAL NOT NULL
) STRICT;

INSERT INTO origins
SELECT s.id, first.id, '', 1, 1.0 FROM submissions s
JOIN submissions first ON first.id = (SELECT min(id) FROM submissions WHERE game = s.game AND sha256 = s.sha256)
WHERE first.entrant != s.entrant;

-- Bots' replies to a game's quiz. They are kept because a script takes seconds to give them.
CREATE TABLE fingerprints (
    game  TEXT NOT NULL,
    quiz  TEXT NOT NULL,
    bot   TEXT NOT NULL, -- its hash, and any parameters
    marks BLOB NOT NULL,
    UNIQUE (game, quiz, bot)
) STRICT;

CREATE TABLE quiz_seed (
    id   INTEGER PRIMARY KEY CHECK (id = 1),
    seed TEXT NOT NULL
) STRICT;
