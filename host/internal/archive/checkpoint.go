package archive

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"sync"
	"time"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/files"
	"ludus/host/internal/play"
)

// checkpointFormat is the version of the checkpoint file. Its first line is a
// checkpointHeader. Each later one is a checksum, a space and a play.Block.
const checkpointFormat = 1

// syncEvery bounds what a power cut can lose. A killed process loses no saved block.
const syncEvery = 5 * time.Second

type checkpointHeader struct {
	Format  int             `json:"format"`
	Contest *stored.Contest `json:"contest"`
}

// checkpoint is the play.Checkpoint of a result folder.
type checkpoint struct {
	file    *os.File
	contest *stored.Contest
	// salt starts every checksum, so that no record counts under another header.
	salt       uint32
	headerSize int64
	size       int64 // when opened

	mu     sync.Mutex
	synced time.Time
}

func headerLine(c *stored.Contest) ([]byte, error) {
	header, err := json.Marshal(checkpointHeader{Format: checkpointFormat, Contest: c})
	return append(header, '\n'), err
}

func saltOf(header []byte) uint32 { return crc32.ChecksumIEEE(header) }

func createCheckpoint(path string, c *stored.Contest) (*checkpoint, error) {
	header, err := headerLine(c)
	if err != nil {
		return nil, err
	}
	if err := files.WriteAtomically(path, header); err != nil {
		return nil, err
	}
	return openCheckpoint(path)
}

func openCheckpoint(path string) (*checkpoint, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return nil, err
	}
	c := &checkpoint{file: file, synced: time.Now()}
	if err := c.readHeader(); err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func (c *checkpoint) readHeader() error {
	info, err := c.file.Stat()
	if err != nil {
		return err
	}
	line, err := bufio.NewReader(io.LimitReader(c.file, maxJSONSize)).ReadBytes('\n')
	header, decodeErr := results.DecodeFormat[checkpointHeader](line, checkpointFormat)
	if errors.As(decodeErr, new(*results.VersionError)) {
		return decodeErr
	} else if err != nil || decodeErr != nil || header.Contest == nil {
		return errors.New("its first line is damaged")
	}
	c.contest, c.salt, c.headerSize, c.size = header.Contest, saltOf(line), int64(len(line)), info.Size()
	return nil
}

// inPlace reports whether the checkpoint's path still leads to it.
func (c *checkpoint) inPlace() bool { return files.StillAt(c.file.Name(), c.file) }

// close removes a checkpoint without blocks, which would only stand in the next run's way.
func (c *checkpoint) close() {
	info, err := c.file.Stat()
	empty := err == nil && info.Size() == c.headerSize && c.inPlace()
	c.file.Close()
	if empty {
		os.Remove(c.file.Name())
	}
}

func (c *checkpoint) checksum(record []byte) []byte {
	return fmt.Appendf(nil, "%08x", crc32.Update(c.salt, crc32.IEEETable, record))
}

// Restore skips a torn or damaged record, whose block is then played again.
func (c *checkpoint) Restore(game string, deliver func(*play.Block) error) error {
	lines := bufio.NewReader(io.NewSectionReader(c.file, c.headerSize, c.size-c.headerSize))
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			if len(line) > 0 {
				return c.append([]byte("\n")) // keeps the next record off the torn line
			}
			return nil
		} else if err != nil {
			return err
		}
		sum, record, _ := bytes.Cut(line[:len(line)-1], []byte(" "))
		block := new(play.Block)
		if !bytes.Equal(sum, c.checksum(record)) || json.Unmarshal(record, block) != nil || block.Game != game {
			continue
		}
		if err := deliver(block); err != nil {
			return err
		}
	}
}

func (c *checkpoint) Save(block *play.Block) error {
	line, err := c.line(block)
	if err != nil {
		return err
	}
	return c.append(line)
}

func (c *checkpoint) line(block *play.Block) ([]byte, error) {
	record, err := json.Marshal(block)
	return fmt.Appendf(nil, "%s %s\n", c.checksum(record), record), err
}

func (c *checkpoint) append(line []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, err := c.file.Write(line); err != nil {
		return err
	}
	if time.Since(c.synced) < syncEvery {
		return nil
	}
	c.synced = time.Now()
	return c.file.Sync()
}
