package blob

import "os"

// spoolFrom is the size from which contents are worth a file descriptor.
const spoolFrom = 512 << 10

// Spooled is Of for contents that are kept long and read seldom. Large ones wait
// in a temporary file with no name, which goes when the blob is collected.
// Where there can be no such file, as on Windows, they stay in RAM.
func Spooled(data []byte) Blob {
	if len(data) < spoolFrom {
		return Of(data)
	}
	file, err := os.CreateTemp("", "ludus-blob-")
	if err != nil {
		return Of(data)
	}
	if err = os.Remove(file.Name()); err == nil {
		_, err = file.Write(data)
	}
	if err != nil {
		_, _ = file.Close(), os.Remove(file.Name()) // nothing depends on it
		return Of(data)
	}
	size := len(data)
	return Stored(Hash(data), func(string) ([]byte, error) {
		contents := make([]byte, size)
		_, err := file.ReadAt(contents, 0)
		return contents, err
	})
}
