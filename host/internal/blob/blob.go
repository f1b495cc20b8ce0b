// Package blob names contents by their SHA-256. Result folders, workers and the
// server's database all hand out bots by that name, so it is checked here, once.
package blob

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
)

// Blob is some contents, which may still have to be fetched.
type Blob struct {
	SHA256 string `json:"sha256,omitempty"`
	read   func() ([]byte, error)
}

// Fetch returns the contents that are kept under a well-formed hash. It need not check them.
type Fetch func(sha256 string) ([]byte, error)

// Of returns the blob of contents that are at hand.
func Of(data []byte) Blob {
	return Blob{Hash(data), func() ([]byte, error) { return data, nil }}
}

// Stored returns a blob that is fetched, and checked, each time that it is read.
func Stored(sha256 string, fetch Fetch) Blob {
	return Blob{sha256, func() ([]byte, error) {
		if !IsHash(sha256) {
			return nil, fmt.Errorf("has the malformed hash %.80q", sha256)
		}
		data, err := fetch(sha256)
		if err != nil {
			return nil, fmt.Errorf("cannot be read: %w", err)
		}
		if found := Hash(data); found != sha256 {
			return nil, fmt.Errorf("has been changed: its SHA-256 is %s, not the recorded %s", found, sha256)
		}
		return data, nil
	}}
}

// Checked is Stored for a fetch that vouches for what it gives, since hashing a runtime takes a while.
func Checked(sha256 string, fetch Fetch) Blob {
	return Blob{sha256, func() (data []byte, err error) {
		if data, err = fetch(sha256); err != nil {
			err = fmt.Errorf("cannot be read: %w", err)
		}
		return data, err
	}}
}

// Read returns the contents, which must not be changed. An error is a sentence
// without its subject, such as "has been changed": put the blob's name before it.
func (b Blob) Read() ([]byte, error) { return b.read() }

// Hash returns the SHA-256 of some bytes, in hexadecimal.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// IsHash reports whether a string has the form that Hash returns.
var IsHash = regexp.MustCompile(`^[0-9a-f]{64}$`).MatchString
