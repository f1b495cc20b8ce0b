// Package buggytest has a game of two seats with several referees, each with a bug that a reply can reach, and bots that reach it.
package buggytest

import "strings"

// Name is the game's.
const Name = "bids"

// The bots differ only in what they do in the last rounds of a match that they are losing.
const (
	Honest  = `import { bot } from "ludus"; bot(() => 6);`
	Dodger  = `import { bot } from "ludus"; bot((t) => ({ amount: 6, remark: t.round >= 3 && t.lead < 0 ? 13 : 0 }));`
	Quitter = `import { bot } from "ludus"; bot((t) => (t.round >= 3 && t.lead < 0 ? t.no.such : 6));`
)

// Referee is one with a bug.
type Referee struct {
	Name string
	// Tripper is the bot that reaches the bug.
	Tripper string
	source  string
}

// Referees lists them.
var Referees = []Referee{
	{"turn by turn", Dodger, inTurn(`throw new Error("an unlucky remark");`)},
	{"simultaneous", Dodger, atOnce(`if (replies.some((reply) => reply?.remark === 13)) throw new Error("an unlucky remark");`)},
	// The opponent's winning reply sets this one off, and the match would end well without that reply.
	{"long after the reply", Dodger, inTurn(`unlucky = seat;`)},
	{"on a missing reply", Quitter, atOnce(`replies.map((reply) => reply.amount);`)},
}

func inTurn(onRemark string) string {
	return strings.Replace(`const points = [0, 0];
  let unlucky;
  for (let turn = 0; turn < 10; turn++) {
    const seat = turn % 2, lead = Math.round(points[seat] - points[1 - seat]) + 11 * seat;
    const reply = match.ask(seat, "bid", { round: turn >> 1, lead });
    if (!reply) return [seat, 1 - seat];
    if (reply.remark === 13) { BUG }
    points[seat] += Math.min(reply.amount, 10) + match.random.float() * 10;
    match.record("bid", "{" + seat + "} bids " + reply.amount);
  }
  const winner = +(points[1] > points[0]);
  if (unlucky === 1 - winner) throw new Error("the loser was unlucky");
  return [1 - winner, winner];`, "BUG", onRemark, 1)
}

func atOnce(bug string) string {
	return strings.Replace(`let lead = 0;
  for (let round = 0; round < 5; round++) {
    const replies = match.askAll("bid", [{ round, lead }, { round, lead: -lead }]);
    BUG
    const bids = replies.map((reply) => Math.min(reply?.amount ?? 0, 10) + match.random.float() * 10);
    match.record("bids", "The bids are " + bids);
    lead += bids[0] > bids[1] ? 1 : -1;
  }
  return [+(lead > 0), +(lead < 0)];`, "BUG", bug, 1)
}

// Files returns the game's folder. Its two house bots are stronger than Honest.
func (r Referee) Files() map[string]string {
	return map[string]string{
		"game.toml": `name = "` + Name + `"
title = "Bids"
version = 1
seats = 2
scores = [0, 1]
matches_per_bot = 60
[messages.bid]
ask = ["round: u8", "lead: i8"]
reply = ["amount: u8", "remark?: u8"]
`,
		"game.js":      "import { game } from \"ludus\";\ngame((match) => {\n  " + r.source + "\n});\n",
		"bots/mid.js":  `import { bot } from "ludus"; bot(() => 7);`,
		"bots/high.js": `import { bot } from "ludus"; bot(() => 9);`,
	}
}
