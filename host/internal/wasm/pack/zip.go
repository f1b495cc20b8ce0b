package pack

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm"
)

// The limits of a package. Its canonical form, which is not compressed, always fits MaxSize.
const (
	MaxSize      = wasm.MaxModuleSize
	MaxUnpacked  = 30 << 20
	MaxFiles     = 1000
	maxPathBytes = 200

	// MaxRuntimeSize bounds a script's runtime, packed or not.
	MaxRuntimeSize  = 64 << 20
	maxRuntimeFiles = 10 * MaxFiles

	// maxRecords bounds the zip's directory, which also lists folders and litter.
	maxRecords = 20 * MaxFiles
)

var errUnpacked = unpacksPast(MaxUnpacked)

func holdsPast(limit int) error {
	return fmt.Errorf("holds more than %d files, which is the limit", limit)
}

func unpacksPast(limit uint64) error {
	return fmt.Errorf("unpacks to more than %d MiB, which is the limit", limit>>20)
}

func isZip(data []byte) bool {
	return bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("PK\x05\x06"))
}

// Zip packs files, by their paths with slashes, into the same bytes every time.
// Nothing is compressed, since a compressor's output may change between versions.
func Zip(files map[string][]byte) []byte {
	const version, flagUTF8, firstDay = 20, 1 << 11, 1<<5 | 1 // 1980-01-01
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	// Writing to memory fails only for a name of 64 KiB, and Unzip then refuses the result.
	for _, name := range slices.Sorted(maps.Keys(files)) {
		data := files[name]
		header := &zip.FileHeader{
			Name: name, CreatorVersion: version, ReaderVersion: version, Flags: flagUTF8,
			ModifiedDate: firstDay, //nolint:staticcheck // CreateRaw reads only this field
			CRC32:        crc32.ChecksumIEEE(data), CompressedSize64: uint64(len(data)), UncompressedSize64: uint64(len(data)),
		}
		if file, err := w.CreateRaw(header); err == nil {
			_, _ = file.Write(data)
		}
	}
	_ = w.Close()
	return out.Bytes()
}

// Unzip returns a stranger's zip as files by path. It leaves out what file
// managers add, and any folder that holds everything else.
func Unzip(data []byte) (map[string][]byte, error) {
	return unzip(data, MaxSize, MaxFiles, MaxUnpacked)
}

// UnzipRuntime is Unzip with the limit for a runtime.
func UnzipRuntime(data []byte) (map[string][]byte, error) {
	return unzip(data, MaxRuntimeSize, maxRuntimeFiles, MaxRuntimeSize)
}

func unzip(data []byte, maxSize, maxFiles int, maxUnpacked uint64) (map[string][]byte, error) {
	if len(data) > maxSize {
		return nil, fmt.Errorf("is larger than %d MiB, which is the limit", maxSize>>20)
	}
	if bytes.Count(data, []byte("PK\x01\x02")) > maxRecords {
		return nil, holdsPast(maxFiles)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, errors.New("is a zip that is damaged or cut short")
	}
	entries, err := list(archive, maxFiles, maxUnpacked)
	if err != nil {
		return nil, err
	}
	top := topFolder(entries)
	files := map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if entries[dir] != nil {
				return nil, fmt.Errorf("holds %s both as a file and as a folder", text.Quote(dir))
			}
		}
		if files[name[len(top):]], err = extract(entries[name], data); err != nil {
			return nil, fmt.Errorf("holds %s, which %w", text.Quote(name), err)
		}
	}
	return files, nil
}

// list checks all that the directory says, before anything is unpacked.
func list(archive *zip.Reader, maxFiles int, maxUnpacked uint64) (map[string]*zip.File, error) {
	entries := map[string]*zip.File{}
	var total uint64
	for _, f := range archive.File {
		name := path.Clean(norm.NFC.String(strings.ReplaceAll(f.Name, `\`, "/")))
		switch {
		case path.IsAbs(name), name == "..", strings.HasPrefix(name, "../"), len(name) > 1 && name[1] == ':':
			return nil, fmt.Errorf("holds the path %s, which leads outside the package", text.Quote(f.Name))
		case IsLitter(name), f.Mode().IsDir(), strings.HasSuffix(f.Name, `\`):
			continue
		case f.Mode()&fs.ModeSymlink != 0:
			return nil, fmt.Errorf("holds a link, %s; put the file itself there", text.Quote(name))
		case !f.Mode().IsRegular():
			return nil, fmt.Errorf("holds %s, which is not an ordinary file", text.Quote(name))
		case name == ".", !utf8.ValidString(name), strings.ContainsFunc(name, unicode.IsControl):
			return nil, fmt.Errorf("holds a file whose name is not printable UTF-8, %s; rename it", text.Quote(f.Name))
		case len(name) > maxPathBytes:
			return nil, fmt.Errorf("holds a path of more than %d bytes, %s", maxPathBytes, text.Quote(name))
		case entries[name] != nil:
			return nil, fmt.Errorf("holds %s twice", text.Quote(name))
		case len(entries) == maxFiles:
			return nil, holdsPast(maxFiles)
		case f.UncompressedSize64 > maxUnpacked-total:
			return nil, unpacksPast(maxUnpacked)
		case f.CompressedSize64 > 2*f.UncompressedSize64+1024:
			// Many such entries could share one long stream that unpacks to nothing.
			return nil, fmt.Errorf("holds %s, which %w", text.Quote(name), errDamaged)
		}
		total += f.UncompressedSize64
		entries[name] = f
	}
	return entries, nil
}

// IsLitter reports whether a path, with slashes, is something that a file manager or a tool left behind.
func IsLitter(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		switch part {
		case "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", ".git":
			return true
		}
	}
	return strings.HasPrefix(path.Base(name), "._")
}

// topFolder returns the folders that every path begins with, ending in a slash.
func topFolder(entries map[string]*zip.File) string {
	top, first := "", true
	for name := range entries {
		if first {
			top, first = name[:strings.LastIndex(name, "/")+1], false
		}
		for !strings.HasPrefix(name, top) {
			top = top[:strings.LastIndex(top[:len(top)-1], "/")+1]
		}
	}
	return top
}

var errDamaged = errors.New("is damaged: its size or checksum is not what the zip says")

// extract returns a part of the zip itself for a file that is not compressed, since a runtime's are large.
func extract(f *zip.File, whole []byte) ([]byte, error) {
	const flagEncrypted = 1
	if f.Flags&flagEncrypted != 0 {
		return nil, errors.New("has a password; zip it without one")
	}
	r, err := f.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, fmt.Errorf("is compressed by method %d; zip it with Deflate", f.Method)
	} else if err != nil {
		return nil, errDamaged
	}
	defer r.Close()
	if start, err := f.DataOffset(); err == nil && f.Method == zip.Store && f.UncompressedSize64 > 0 {
		size, err := io.Copy(io.Discard, r) // which checks it
		if err != nil {
			return nil, errDamaged
		}
		return whole[start : start+size : start+size], nil
	}
	// The reader fails as soon as it has more than the size that the directory gave.
	data := bytes.NewBuffer(make([]byte, 0, f.UncompressedSize64+bytes.MinRead))
	if _, err := io.Copy(data, r); err != nil {
		return nil, errDamaged
	}
	return data.Bytes(), nil
}
