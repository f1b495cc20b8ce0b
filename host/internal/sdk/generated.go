package sdk

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"strings"

	"ludus/host/internal/game/manifest"
	"ludus/host/internal/sdk/generate"
)

// NewForPlugin is New for a game that is known only by its manifest, from which
// it generates the SDK and the strategy. The README's commands name the game by
// its path, gamePath.
func NewForPlugin(dir string, language Language, m *manifest.Manifest, gamePath string) error {
	p := project{Language: language, Game: m.Name, GameFlag: pathFrom(dir, gamePath)}
	return p.write(dir, func() (fileSet, error) { return p.pluginFiles(m) })
}

func (p *project) pluginFiles(m *manifest.Manifest) (fileSet, error) {
	generated, err := generate.Bot(p.Language.Name, m)
	if err != nil {
		return nil, err
	}
	p.Messages, p.Stack = generated.Messages, stackFor(m)
	files, err := p.commonFiles()
	if !p.Language.IsScript { // a script's ludus folder is a copy of its runtime's
		files.replaceGames(p.Language, generated.Module)
	}
	if name := p.Language.buffer; name != "" {
		files[name] = withBufferFor(m, files[name])
	}
	maps.Copy(files, generated.Files)
	return files, err
}

// stackFor leaves room for the copies that a compiler makes of a large message.
func stackFor(m *manifest.Manifest) int {
	const page, copies = 4 << 10, 8
	return smallStack + m.BufferSize/page*page*copies
}

// bufferSize is how each compiled SDK spells the size of its buffer, before any other size.
var bufferSize = regexp.MustCompile(`\d+ \* 1024`)

// withBufferFor gives an SDK's buffer room for a game's messages. It is no larger than that, since a small memory is quick to reset.
func withBufferFor(m *manifest.Manifest, source []byte) []byte {
	const leastKiB = 64
	return bytes.Replace(source, bufferSize.Find(source), fmt.Appendf(nil, "%d * 1024", max(leastKiB, (m.BufferSize+1023)/1024)), 1)
}

// builtInGame matches the built-in games' names, however a language spells them.
var builtInGame = regexp.MustCompile(`weakest.?link|water.?balloon|gladiators`)

// replaceGames takes the built-in games out of an SDK, and lists a module in their place.
func (s fileSet) replaceGames(language Language, module string) {
	maps.DeleteFunc(s, func(name string, _ []byte) bool { return builtInGame.MatchString(name) })
	if language.index == "" {
		return
	}
	var index []byte
	listing := fmt.Appendf(nil, language.listing, module)
	for line := range bytes.Lines(s[language.index]) {
		if builtInGame.Match(line) {
			line, listing = listing, nil
		}
		index = append(index, line...)
	}
	s[language.index] = index
}

var plainPath = regexp.MustCompile(`^[\pL\pM\pN_./:-]+$`)

// pathFrom returns target as a word for a shell that is in dir.
func pathFrom(dir, target string) string {
	from, _ := filepath.Abs(dir) // without a working folder, the path stays as it was given
	if to, err := filepath.Abs(target); err == nil {
		if target, err = filepath.Rel(from, to); err != nil {
			target = to
		}
	}
	if target = filepath.ToSlash(target); plainPath.MatchString(target) {
		return target
	}
	return "'" + strings.ReplaceAll(target, "'", `'\''`) + "'"
}
