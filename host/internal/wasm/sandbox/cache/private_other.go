//go:build !unix

package cache

import "io/fs"

// isPrivate relies on the folder inheriting the access list of the user's profile.
func isPrivate(fs.FileInfo) bool { return true }
