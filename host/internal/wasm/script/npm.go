package script

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"ludus/host/internal/files"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
)

// FromNPM returns the archives of some packages, each given as NAME@VERSION. It runs none of their code. Errors end in what to do otherwise.
func FromNPM(ctx context.Context, otherwise string, packages ...string) (archives [][]byte, _ error) {
	dir, err := os.MkdirTemp("", "ludus-runtime")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	npm := exec.CommandContext(ctx, "npm", append([]string{"pack", "--ignore-scripts", "--loglevel=error"}, packages...)...)
	npm.Dir = dir
	said, err := npm.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("npm is needed to fetch %s; install Node.js, or %s", packages[0], otherwise)
	} else if err != nil {
		summary := text.Shorten(text.Printable(strings.Join(strings.Fields(string(said)), " ")), 400)
		return nil, fmt.Errorf("npm pack %s failed (%w): %s; try again, or %s", packages[0], err, summary, otherwise)
	}
	for _, name := range packages {
		name = strings.NewReplacer("@", "-", "/", "-").Replace(strings.TrimPrefix(name, "@")) + ".tgz"
		archive, err := files.Read(filepath.Join(dir, name), pack.MaxSize)
		if err != nil {
			return nil, err
		}
		archives = append(archives, archive)
	}
	return archives, nil
}

// Member returns one file of a package's archive.
func Member(data []byte, npmPackage, name string) ([]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	for archive := tar.NewReader(io.LimitReader(unzipped, pack.MaxSize)); err == nil; {
		var header *tar.Header
		if header, err = archive.Next(); err == nil && header.Name == name && header.Size <= pack.MaxSize {
			if data, err = io.ReadAll(archive); err == nil {
				return data, nil
			}
		}
	}
	return nil, fmt.Errorf("is not npm's package %s: %s cannot be read from it", npmPackage, name)
}
