-- Until the organiser chooses, the entrants' bots are withheld just if the season has more than one round.
ALTER TABLE season ADD COLUMN code_chosen INTEGER NOT NULL DEFAULT 0; -- whether withhold_code counts

-- Earlier releases did not tell a choice to publish from their default.
UPDATE season SET code_chosen = withhold_code;
