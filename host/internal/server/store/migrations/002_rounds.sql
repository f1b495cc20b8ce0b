-- A data folder holds a season of rounds. The contest of an earlier release becomes round 1.

-- The current round is the one with the highest number.
CREATE TABLE rounds (
    id               INTEGER PRIMARY KEY,
    name             TEXT NOT NULL,
    secret           TEXT NOT NULL,
    terms            BLOB NOT NULL, -- the very bytes that the commitment covers
    opened_at        INTEGER NOT NULL,
    deadline         INTEGER,
    closed_at        INTEGER,
    frozen           INTEGER NOT NULL DEFAULT 0, -- the uploads that arrived before the close have been judged
    restored         INTEGER NOT NULL DEFAULT 0, -- from a copy of the folder, so its secret may be known
    held             INTEGER NOT NULL DEFAULT 0, -- it had closed when it was restored, and waits for the organiser
    first_commitment TEXT, -- if the round was reopened with a new secret
    published_at     INTEGER,
    code_public      INTEGER NOT NULL DEFAULT 0 -- anyone may have the bots of its final
) STRICT;

INSERT INTO rounds (id, name, secret, terms, opened_at, deadline, closed_at, frozen, published_at, code_public)
SELECT id, name, secret, terms, opened_at, deadline, closed_at, frozen,
       (SELECT max(finished_at) FROM rankings WHERE final), EXISTS (SELECT 1 FROM rankings WHERE final)
FROM contest;

-- What the organiser has chosen for all rounds. It always has its one row.
CREATE TABLE season (
    id            INTEGER PRIMARY KEY CHECK (id = 1),
    withhold_code INTEGER NOT NULL DEFAULT 0, -- until the season ends
    best_rounds   INTEGER NOT NULL DEFAULT 0, -- how many count, or 0 for all
    ended_at      INTEGER,
    deadline_flag INTEGER, -- what --deadline last said, with 0 for "none"
    stamp_file    TEXT NOT NULL DEFAULT '', -- with stamp, tells the folder from a copy of it
    stamp         TEXT NOT NULL DEFAULT ''
) STRICT;

INSERT INTO season (id, deadline_flag) VALUES (1, (SELECT deadline FROM contest));

DROP TABLE contest;

-- The games that a round's terms list.
CREATE TABLE round_games (
    round INTEGER NOT NULL REFERENCES rounds,
    game  TEXT NOT NULL,
    PRIMARY KEY (round, game)
) STRICT;

INSERT INTO round_games SELECT rounds.id, value ->> 'game' FROM rounds, json_each(CAST(terms AS TEXT), '$.games');

-- The rounds to come, in order. Each opens when the final before it is published.
CREATE TABLE plans (
    id       INTEGER PRIMARY KEY,
    deadline INTEGER,
    name     TEXT NOT NULL DEFAULT '', -- empty to keep the name
    terms    BLOB -- NULL to keep the terms
) STRICT;

-- Versions count on through the season, and a bot plays until it is replaced.
ALTER TABLE submissions ADD COLUMN round INTEGER NOT NULL DEFAULT 1; -- in which it was received
ALTER TABLE rankings ADD COLUMN round INTEGER NOT NULL DEFAULT 1;
CREATE INDEX rankings_by_round ON rankings (round, game);

-- Who was in a round when it froze: with a bot, which went into the seed, or disqualified.
CREATE TABLE entries (
    round        INTEGER NOT NULL REFERENCES rounds,
    game         TEXT NOT NULL,
    entrant      TEXT NOT NULL REFERENCES entrants,
    submission   INTEGER REFERENCES submissions,
    disqualified TEXT, -- the reason
    PRIMARY KEY (round, game, entrant),
    CHECK ((submission IS NULL) != (disqualified IS NULL))
) STRICT;

INSERT INTO entries SELECT 1, game, entrant, NULL, reason FROM disqualifications WHERE (SELECT frozen FROM rounds);
INSERT OR IGNORE INTO entries SELECT 1, game, entrant, max(id), NULL FROM submissions WHERE (SELECT frozen FROM rounds) GROUP BY game, entrant;

-- Bots that were taken out after a round's close. They are not carried into the next.
CREATE TABLE removals (
    round      INTEGER NOT NULL REFERENCES rounds,
    game       TEXT NOT NULL,
    entrant    TEXT NOT NULL REFERENCES entrants,
    reason     TEXT NOT NULL,
    removed_at INTEGER NOT NULL,
    PRIMARY KEY (entrant, game, round)
) STRICT;

-- The files of a published final, from which its folder is repaired.
CREATE TABLE published_files (
    round  INTEGER NOT NULL REFERENCES rounds,
    name   TEXT NOT NULL, -- with slashes
    sha256 TEXT NOT NULL REFERENCES modules,
    PRIMARY KEY (round, name)
) STRICT;
