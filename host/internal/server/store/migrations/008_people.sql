-- Teams, sign-in through a provider, corrections to accounts, and the history of drafts.

ALTER TABLE entrants ADD COLUMN first_name TEXT NOT NULL DEFAULT '';
ALTER TABLE entrants ADD COLUMN last_name TEXT NOT NULL DEFAULT '';

-- A team is an entrant that nobody signs in as. Its members share its bots, and their own rest.
ALTER TABLE entrants ADD COLUMN is_team INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entrants ADD COLUMN team TEXT REFERENCES entrants;
ALTER TABLE entrants ADD COLUMN founder TEXT NOT NULL DEFAULT ''; -- of a team that is from no roster
CREATE INDEX entrants_by_team ON entrants (team);

ALTER TABLE submissions ADD COLUMN uploader TEXT NOT NULL DEFAULT ''; -- who may since have been deleted
UPDATE submissions SET uploader = entrant;

CREATE TABLE team_invitations (
    team    TEXT NOT NULL REFERENCES entrants ON DELETE CASCADE,
    entrant TEXT NOT NULL REFERENCES entrants ON DELETE CASCADE,
    PRIMARY KEY (entrant, team)
) STRICT;

-- Who was in which team when a round froze.
CREATE TABLE memberships (
    round   INTEGER NOT NULL REFERENCES rounds,
    entrant TEXT NOT NULL REFERENCES entrants ON DELETE CASCADE,
    team    TEXT NOT NULL REFERENCES entrants ON DELETE CASCADE,
    PRIMARY KEY (round, entrant)
) STRICT;

-- Whose last upload of a round had been refused when it froze.
CREATE TABLE refusals (
    round   INTEGER NOT NULL REFERENCES rounds,
    game    TEXT NOT NULL,
    entrant TEXT NOT NULL REFERENCES entrants ON DELETE CASCADE,
    reason  TEXT NOT NULL,
    PRIMARY KEY (round, game, entrant)
) STRICT;

-- Live matches know a bot by its name, so whoever took one of these could read another's logs.
CREATE TABLE former_names (
    name            TEXT PRIMARY KEY,
    entrant         TEXT NOT NULL, -- whose it was, or empty if they have been deleted
    last_submission INTEGER NOT NULL -- at the time, so that no number is used twice
) STRICT;

CREATE TABLE identities (
    issuer  TEXT NOT NULL,
    subject TEXT NOT NULL,
    entrant TEXT NOT NULL REFERENCES entrants ON DELETE CASCADE,
    PRIMARY KEY (issuer, subject),
    UNIQUE (entrant, issuer)
) STRICT;

-- Texts that an entrant's draft no longer holds.
CREATE TABLE draft_history (
    id       INTEGER PRIMARY KEY,
    entrant  TEXT NOT NULL REFERENCES entrants ON DELETE CASCADE,
    game     TEXT NOT NULL,
    language TEXT NOT NULL,
    major    INTEGER NOT NULL, -- much of it was replaced
    saved_at INTEGER NOT NULL,
    source   TEXT NOT NULL
) STRICT;
CREATE INDEX draft_history_by_draft ON draft_history (entrant, game, language);

ALTER TABLE trials ADD COLUMN all_illegal INTEGER NOT NULL DEFAULT 0;

-- The organiser's own games that the form for the next round offers.
CREATE TABLE offered_games (
    game   TEXT PRIMARY KEY,
    sha256 TEXT NOT NULL REFERENCES modules
) STRICT;
