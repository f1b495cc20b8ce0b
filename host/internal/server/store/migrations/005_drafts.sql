-- What an entrant has typed in the site's editor. It belongs to no round.
CREATE TABLE drafts (
    entrant  TEXT NOT NULL REFERENCES entrants ON DELETE CASCADE,
    game     TEXT NOT NULL,
    language TEXT NOT NULL,
    revision INTEGER NOT NULL, -- counts the saves, so that a stale tab overwrites nothing
    source   TEXT NOT NULL,
    saved_at INTEGER NOT NULL,
    PRIMARY KEY (entrant, game, language)
) STRICT;
