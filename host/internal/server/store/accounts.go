package store

// Account is an entrant with their part in the contest.
type Account struct {
	Entrant
	Submissions  []Submission
	Disqualified map[string]string // a reason by game
	Setbacks     []Setback
}

// Latest returns the entrant's latest submission to a game, if there is one.
func (a Account) Latest(game string) (Submission, bool) {
	for _, s := range a.Submissions {
		if s.Game == game {
			return s, true
		}
	}
	return Submission{}, false
}

// SetbackIn returns the entrant's last upload to a game if it was not entered, and otherwise nil.
func (a Account) SetbackIn(game string) *Setback {
	for i, b := range a.Setbacks {
		if b.Game == game {
			return &a.Setbacks[i]
		}
	}
	return nil
}

// Account returns one entrant, with all their submissions, the newest first.
func (s *Store) Account(name string) (Account, error) {
	e, err := entrant(s.db, name)
	if err != nil {
		return Account{}, err
	}
	submissions, err := list(s.db, (*Submission).fields, selectSubmissions+`WHERE entrant = ? ORDER BY id DESC`, name)
	if err != nil {
		return Account{}, err
	}
	barred, err := s.Disqualifications(name)
	if err != nil {
		return Account{}, err
	}
	setbacks, err := s.Setbacks(name)
	return gather([]Entrant{e}, submissions, barred, setbacks)[0], err
}

// Accounts lists everyone by name, each with their latest submission to each game.
func (s *Store) Accounts() ([]Account, error) {
	submissions, err := list(s.db, (*Submission).fields, selectSubmissions+`WHERE `+isLatest+` ORDER BY game`)
	if err != nil {
		return nil, err
	}
	barred, err := s.Disqualifications("")
	if err != nil {
		return nil, err
	}
	setbacks, err := s.Setbacks("")
	if err != nil {
		return nil, err
	}
	// Entrants are never deleted, so if they are read last, none of the above lacks one.
	entrants, err := list(s.db, (*Entrant).fields, `SELECT `+entrantColumns+` FROM entrants ORDER BY lower(name)`)
	if err != nil {
		return nil, err
	}
	return gather(entrants, submissions, barred, setbacks), nil
}

func gather(entrants []Entrant, submissions []Submission, barred []Disqualification, setbacks []Setback) []Account {
	accounts := make([]Account, len(entrants))
	byName := map[string]*Account{}
	for i, e := range entrants {
		accounts[i] = Account{Entrant: e, Disqualified: map[string]string{}}
		byName[e.Name] = &accounts[i]
	}
	for _, s := range submissions {
		byName[s.Entrant].Submissions = append(byName[s.Entrant].Submissions, s)
	}
	for _, d := range barred {
		byName[d.Entrant].Disqualified[d.Game] = d.Reason
	}
	for _, b := range setbacks {
		byName[b.Entrant].Setbacks = append(byName[b.Entrant].Setbacks, b)
	}
	return accounts
}
