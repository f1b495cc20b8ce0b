// Package manifest reads game.toml, which declares a game's seats, scores,
// settings and messages, and converts messages between bytes and JSON.
// docs/manifest.md describes the format.
//
// Start at [Parse], which gives a [Manifest]. Each of its [Message]s has two
// [Layout]s, for the question and the reply, and those convert. A Layout is a
// tree of [Type]s and [Field]s with every size and offset worked out, which is
// all that a code generator needs. Nothing changes after Parse, so any number
// of goroutines may share a Manifest.
package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"ludus/host/internal/text"
	"ludus/host/internal/tomlfile"
)

// FileName is what a manifest is called in a game's folder.
const FileName = "game.toml"

// MaxFileSize is the size of the largest manifest, in bytes.
const MaxFileSize = 64 << 10

const (
	format     = 1 // of game.toml
	maxTitle   = 80
	maxMatches = 1_000_000_000
)

// Manifest is a game's description of itself.
type Manifest struct {
	Name    string // as in contest files and commands: "weakest-link"
	Title   string // for people: "Weakest Link"
	Version int    // of the rules, schedule and streams
	Export  string // a compiled bot's move function: "weakest_link_v1"

	MinSeats, MaxSeats int
	MinScore, MaxScore float64 // of one seat in one match, under any settings
	// Sides lists the seats that each entry of a match fills. Without it, each entry has one.
	Sides         [][]int
	LowerIsBetter bool
	Cases         []string // patterns of the game's own files, which are the cases of a contest that names none
	Referee       RefereeLimits

	// Defaults for a contest. Zero leaves the choice to the host.
	MatchesPerBot             int
	FuelPerMove, FuelPerMatch int64

	SharedDice bool     // all matches of a block get the same dice
	Lineup     []string // house bots that fill a single match's empty seats, in order; without it, all are drawn from
	BufferSize int      // bytes that a compiled bot keeps for messages and replies

	// These are in the order of the file, except that a type follows those that it uses.
	Rules    []Rule
	Types    []*Type // the named enums and structs
	Messages []*Message
}

// RefereeLimits is what a referee may use. Zero leaves the choice to the host.
type RefereeLimits struct {
	FuelPerStep, Memory, AsksPerSeat int64
}

// Parse reads and checks a manifest. An error begins with file and, unless
// the mistake is that something is missing from the file's top, the line.
func Parse(file string, data []byte) (*Manifest, error) {
	m := new(Manifest)
	if err := m.read(data); err != nil {
		if unknown, ok := errors.AsType[*tomlfile.UnknownKeyError](err); ok && slices.Contains(topKeys, unknown.Name) {
			err = unknown.Errorf("is misplaced: %s belongs at the top of the file, before any [table]", unknown.Name)
		}
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return m, nil
}

// MustParse is Parse for a manifest that is part of the program.
func MustParse(data []byte) *Manifest {
	m, err := Parse(FileName, data)
	if err != nil {
		panic(err)
	}
	return m
}

var topKeys = []string{
	"format", "name", "title", "version", "seats", "sides", "scores", "better", "cases",
	"matches_per_bot", "fuel_per_move", "fuel_per_match", "shared_dice", "lineup", "buffer_size",
	"referee", "rules", "enums", "structs", "messages",
}

func (m *Manifest) read(data []byte) error {
	if len(data) > MaxFileSize {
		return fmt.Errorf("a manifest is at most %s", text.Size(MaxFileSize))
	}
	source, err := text.Decode(data)
	if err != nil {
		return err
	}
	top, err := tomlfile.Parse(source)
	if err != nil {
		return err
	}
	for _, stage := range []func(entry) error{
		checkKeys, m.readNames, m.readSeats, m.readSides, m.readScores, m.readDefaults, m.readReferee, m.readRules, m.readMessages, m.readBufferSize,
	} {
		if err := stage(top); err != nil {
			return err
		}
	}
	return nil
}

// checkKeys looks at the format first, because a later one may have other keys.
func checkKeys(top entry) error {
	stated := format
	if err := whole(top.Child("format"), &stated, 1, math.MaxInt32); err != nil {
		return err
	}
	if stated > format {
		return top.Child("format").Errorf("is %d, and this release of Ludus reads format %d; get a later release", stated, format)
	}
	return cmp.Or(top.AllowOnly(topKeys...), top.Require("name", "title", "version", "seats", "scores"))
}

var gameName = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)

func (m *Manifest) readNames(top entry) error {
	name, title := top.Child("name"), top.Child("title")
	if err := cmp.Or(readLine(name, &m.Name), readLine(title, &m.Title)); err != nil {
		return err
	}
	if !gameName.MatchString(m.Name) || len(m.Name) > maxName {
		return name.MustBe(fmt.Sprintf(`up to %d small letters, digits and hyphens, such as "connect-four"`, maxName))
	}
	if m.Title == "" || len(m.Title) > maxTitle {
		return title.MustBe(fmt.Sprintf("from 1 to %d bytes long", maxTitle))
	}
	err := whole(top.Child("version"), &m.Version, 1, math.MaxInt32)
	m.Export = fmt.Sprintf("%s_v%d", strings.ReplaceAll(m.Name, "-", "_"), m.Version)
	return err
}

func (m *Manifest) readScores(top entry) error {
	var ok bool
	if m.MinScore, m.MaxScore, ok = pair(top.Child("scores")); !ok || m.MinScore == m.MaxScore {
		return top.Child("scores").MustBe(fmt.Sprintf("the least and the most that a seat can score, such as [0, 1], with neither beyond ±%s", text.Count(maxExact)))
	}
	direction, better := "higher", top.Child("better")
	err := better.Get(&direction)
	if m.LowerIsBetter = direction == "lower"; err != nil || !m.LowerIsBetter && direction != "higher" {
		return better.MustBe(`"higher" or "lower"`)
	} else if m.LowerIsBetter && m.Entries(m.MaxSeats) > 1 {
		return better.Errorf(`can be "lower" only in a game of one seat or one side; where bots meet, return negative scores`)
	}
	return nil
}

func (m *Manifest) readReferee(top entry) error {
	const page, leastMemory, mostMemory, mostAsks = 64 << 10, 1 << 20, 2 << 30, 1_000_000_000
	table, limits := top.Child("referee"), &m.Referee
	memory := table.Child("memory")
	if err := cmp.Or(table.AllowOnly("fuel_per_step", "memory", "asks_per_seat"), memory.AsSize(mostMemory), memory.Get(&limits.Memory)); err != nil {
		return err
	} else if memory.Data != nil && (limits.Memory < leastMemory || limits.Memory > mostMemory || limits.Memory%page != 0) {
		return memory.Errorf(`must be from 1MiB to 2GiB, in steps of 64KiB, such as "512MiB"`)
	}
	return cmp.Or(whole(table.Child("fuel_per_step"), &limits.FuelPerStep, 1, maxExact>>8), whole(table.Child("asks_per_seat"), &limits.AsksPerSeat, 1, mostAsks))
}

func (m *Manifest) readDefaults(top entry) (err error) {
	m.Lineup, err = readLines(top.Child("lineup"))
	return cmp.Or(
		err,
		top.Child("cases").Get(&m.Cases),
		whole(top.Child("matches_per_bot"), &m.MatchesPerBot, 1, maxMatches),
		whole(top.Child("fuel_per_move"), &m.FuelPerMove, 1, maxExact),
		whole(top.Child("fuel_per_match"), &m.FuelPerMatch, 1, maxExact),
		top.Child("shared_dice").Get(&m.SharedDice),
	)
}

func (m *Manifest) readBufferSize(top entry) error {
	for _, message := range m.Messages {
		m.BufferSize = max(m.BufferSize, message.Ask.Size, message.Reply.Size)
	}
	return whole(top.Child("buffer_size"), &m.BufferSize, m.BufferSize, maxSize)
}
