package commitment

import (
	"path/filepath"

	"ludus/host/internal/archive"
	"ludus/host/internal/files"
)

// WithheldFile marks a final that was handed out without the entrants' bots, and holds WithheldNote.
const WithheldFile = "withheld.txt"

// WithheldNote tells the reader of such a final what it lacks.
const WithheldNote = `The organiser publishes the entrants' bots when the season ends, so this final lacks them and cannot be played again yet.
Keep it: its other files must be the same, byte for byte, in the whole final.
`

// Withheld counts the bots that a final was handed out without.
func (r Reveal) Withheld(f *archive.ResultFolder) (count int) {
	if !files.Exists(filepath.Join(f.Dir, WithheldFile)) {
		return 0
	}
	for _, entry := range r.Playing() {
		if _, err := f.Fetch(entry.SHA256); err != nil {
			count++
		}
	}
	return count
}
