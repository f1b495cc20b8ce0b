-- The organiser may keep a final back: it is played and stored, and published only on their word.
ALTER TABLE season ADD COLUMN keep_back INTEGER NOT NULL DEFAULT 0;
ALTER TABLE rounds ADD COLUMN played_at INTEGER; -- when its final was stored; NULL for that of an earlier release
