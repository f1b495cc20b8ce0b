package contestfile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/text"
	"ludus/host/internal/tomlfile"
)

func (f *file) readCases(g *contest.Division, own *tomlfile.Value) error {
	read := func(given *tomlfile.Value, into *[]game.CaseFile) (err error) {
		var patterns []string
		if err := cmp.Or(given.Get(&patterns), checkPaths(given, patterns...)); err != nil || given.Data == nil {
			return err
		} else if *into, err = ReadCases(filepath.Dir(f.File), patterns); err != nil {
			return fmt.Errorf("%s: %w", given.Key, err)
		}
		return nil
	}
	secret := own.Child("final_cases")
	if err := cmp.Or(read(own.Child("cases"), &g.Cases), read(secret, &g.FinalCases), own.Child("scoring").Get(&g.Scoring)); err != nil {
		return err
	} else if g.Scoring == results.Absolute {
		g.Scoring = ""
	}
	if len(g.FinalCases) > 0 {
		public := publicTexts(g)
		if i := slices.IndexFunc(g.FinalCases, func(c game.CaseFile) bool { return public[c.SHA256] != "" }); i >= 0 {
			leaked := g.FinalCases[i]
			return secret.Errorf("has %s, which is no secret: entrants get the same text as %s", text.Quote(leaked.Name), public[leaked.SHA256])
		}
	}
	return explain(own, g.CheckCases())
}

// publicTexts names, by their hashes as cases, the texts that every entrant can download.
func publicTexts(g *contest.Division) map[string]string {
	public := map[string]string{}
	if own := g.Plugin(); own != nil {
		for name, file := range own.Referee.Files {
			if c, err := game.ReadCase(name, file); err == nil {
				public[c.SHA256] = "the game's " + text.Printable(name)
			}
		}
	}
	for _, c := range g.Cases {
		public[c.SHA256] = "the case " + text.Quote(c.Name)
	}
	return public
}

// ReadCases reads the files that some patterns match under dir.
func ReadCases(dir string, patterns []string) (cases []game.CaseFile, _ error) {
	size := 0
	for _, pattern := range patterns {
		paths, folders := botfile.Files(dir, pattern)
		if len(paths) == 0 && folders > 0 {
			return nil, fmt.Errorf("%s is a folder; did you mean %s?", text.Quote(pattern), text.Quote(pattern+"/*"))
		} else if len(paths) == 0 {
			return nil, fmt.Errorf("%s matches no file", text.Quote(pattern))
		} else if len(paths) > game.MaxCases {
			return nil, fmt.Errorf("%s matches %s files, and a game takes at most %s cases", text.Quote(pattern), text.Count(len(paths)), text.Count(game.MaxCases))
		}
		for _, path := range paths {
			file, err := files.Read(path, 2*game.MaxCaseSize+2) // it may be in UTF-16
			if err != nil {
				return nil, err
			} else if size += len(file); size > game.MaxCasesSize {
				return nil, fmt.Errorf("the cases are larger than their limit of %s together", text.Size(game.MaxCasesSize))
			}
			read, err := game.ReadCase(filepath.ToSlash(path), file)
			if err != nil {
				return nil, err
			}
			cases = append(cases, read)
		}
	}
	return game.SortCases(cases)
}

// ChooseCases leaves a game with some cases: each is one of its own by name, or else a pattern of files.
func ChooseCases(g *contest.Division, wanted []string) error {
	var chosen []game.CaseFile
	var names []string
	known := slices.Concat(g.Cases, g.FinalCases)
	for _, c := range known {
		names = append(names, c.Name)
	}
	for _, name := range wanted {
		if i := slices.Index(names, name); i >= 0 {
			chosen = append(chosen, known[i])
		} else if read, err := ReadCases(".", []string{name}); err != nil {
			return fmt.Errorf("%w%s", err, text.Suggest(name, names))
		} else {
			chosen = append(chosen, read...)
		}
	}
	var err error
	if g.Cases, err = game.SortCases(chosen); len(g.Cases) < 2 {
		g.Scoring = ""
	}
	return cmp.Or(err, g.CheckCases())
}
