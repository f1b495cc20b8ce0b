-- What a class needs: names of any text, sign-in links, and a record of uploads and copies.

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
