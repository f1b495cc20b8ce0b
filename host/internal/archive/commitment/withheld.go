package commitment

// WithheldFile marks a final that was handed out without the entrants' bots, and holds WithheldNote.
const WithheldFile = "withheld.txt"

// WithheldNote tells the reader of such a final what it lacks.
const WithheldNote = `The organiser publishes the entrants' bots when the season ends, so this final lacks them and cannot be played again yet.
Keep it: its other files must be the same, byte for byte, in the whole final.
`
