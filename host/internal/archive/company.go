package archive

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/play"
)

// CompanyFile holds who helps whom. Like the report, it follows from the matches, and Verify does not read it.
const CompanyFile = "company.json"

const companyFormat = 1

type companyFile struct {
	Format int                 `json:"format"`
	Games  []*company.Findings `json:"games"`
}

func findCompany(c *play.Contest, tallies company.Tallies) (found []*company.Findings) {
	for _, g := range c.Games {
		if !g.IsSolo() {
			found = append(found, tallies.Of(g).Findings())
		}
	}
	return found
}

func encodeCompany(found []*company.Findings) ([]byte, error) {
	data, err := json.Marshal(companyFile{companyFormat, found})
	return append(data, '\n'), err
}

// ReadCompany returns who helps whom in each game of a result folder. One from before Ludus wrote that has none.
func ReadCompany(dir string) ([]*company.Findings, error) {
	data, err := readJSON(dir, CompanyFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	file, err := results.DecodeFormat[companyFile](data, companyFormat)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(dir, CompanyFile), err)
	}
	return file.Games, nil
}
