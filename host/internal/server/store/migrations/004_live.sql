-- Live standings remember their matches.

ALTER TABLE rankings ADD COLUMN live TEXT NOT NULL DEFAULT 'null'; -- live.Notes, as JSON

-- A game's live matches under one set of terms. Only the current round has any.
CREATE TABLE live_series (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    round INTEGER NOT NULL REFERENCES rounds,
    terms TEXT NOT NULL, -- their hash, which covers the games, rules, limits, prices and runtimes
    game  TEXT NOT NULL,
    seed  TEXT NOT NULL, -- a secret for ever
    UNIQUE (round, terms, game)
) STRICT;

CREATE TABLE live_matches (
    series INTEGER NOT NULL REFERENCES live_series ON DELETE CASCADE,
    id     INTEGER NOT NULL,
    result BLOB NOT NULL, -- an encoded live.Result: its format, a hash of its dice and lineup, and each seat's outcome
    PRIMARY KEY (series, id)
) STRICT, WITHOUT ROWID;

-- The time that each bot has taken in a series.
CREATE TABLE live_paces (
    series INTEGER NOT NULL REFERENCES live_series ON DELETE CASCADE,
    bot    TEXT NOT NULL, -- its hash, and any parameters
    pace   TEXT NOT NULL, -- live.Pace, as JSON
    PRIMARY KEY (series, bot)
) STRICT, WITHOUT ROWID;

-- Who sits in the matches of a run of rankings. It outlasts them, so that links to those matches go on working.
CREATE TABLE live_draws (
    first_ranking INTEGER PRIMARY KEY,
    last_ranking  INTEGER NOT NULL,
    round         INTEGER NOT NULL REFERENCES rounds,
    game          TEXT NOT NULL,
    seed          TEXT NOT NULL,
    matches       INTEGER NOT NULL, -- the most that any of the rankings had
    drawn_at      INTEGER NOT NULL,
    draw          TEXT NOT NULL -- live.Draw, as JSON
) STRICT;
CREATE INDEX live_draws_by_game ON live_draws (round, game);

-- How each version stood when it was last in the live standings.
CREATE TABLE live_figures (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    round      INTEGER NOT NULL REFERENCES rounds,
    rank       INTEGER, -- NULL if it was not ranked
    bots       INTEGER NOT NULL,
    matches    INTEGER NOT NULL,
    mean       REAL NOT NULL,
    low        REAL, -- with high, the 95% interval
    high       REAL,
    faults     INTEGER NOT NULL
) STRICT;
