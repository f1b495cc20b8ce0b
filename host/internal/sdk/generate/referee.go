package generate

import (
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/game/manifest"
)

// Referee returns the part of a compiled referee's SDK that depends on its game: the
// messages, the rules, and a Match that has a method for each message. A script needs none.
func Referee(language string, m *manifest.Manifest) Files {
	switch language {
	case "go":
		g := newGo(m)
		return Files{"ludus/game/messages.go": g.messages("game"), "ludus/game/match.go": g.match()}
	case "rust":
		r := newRust(m)
		return Files{"ludus/src/game.rs": append(r.messages("crate"), r.match()...)}
	}
	return nil
}

// enumOf returns the enum whose words are a rule's choices, if there is one, so that the rule can go into a message as it is.
func enumOf(m *manifest.Manifest, rule manifest.Rule) *typ {
	for _, t := range enums(m) {
		if slices.EqualFunc(t.Words, rule.Choices, func(word manifest.Word, choice any) bool { return choice == word.Name }) {
			return t
		}
	}
	return nil
}

// quotedChoices lists a rule's words, none of which needs an escape.
func quotedChoices(rule manifest.Rule) string {
	words := make([]string, len(rule.Choices))
	for i, choice := range rule.Choices {
		words[i] = fmt.Sprintf("%q", choice)
	}
	return strings.Join(words, ", ")
}

// largestMessage is the room that encoding any message takes.
func largestMessage(m *manifest.Manifest) (size int) {
	for _, message := range m.Messages {
		size = max(size, message.Ask.Size)
	}
	return size
}

// sides writes each side's seats between a language's brackets.
func sides(m *manifest.Manifest, open, end string) string {
	var all []string
	for _, seats := range m.Sides {
		all = append(all, open+strings.ReplaceAll(strings.Trim(fmt.Sprint(seats), "[]"), " ", ", ")+end)
	}
	return strings.Join(all, ", ")
}

func askComment(message *manifest.Message) string {
	return sentences("Sends a seat the message "+message.Name, "Without a reply, the seat has been charged a fault: play a default move")
}

// rule returns a rule's type, and how to get its value from the number that a referee is given.
func (g *goCode) rule(rule manifest.Rule, number string) (typeName, value string) {
	switch rule.Default.(type) {
	case int64:
		return "int", "int(" + number + ")"
	case float64:
		return "float64", number
	case bool:
		return "bool", number + " != 0"
	}
	if t := enumOf(g.m, rule); t != nil {
		return g.types[t.Name], g.types[t.Name] + "(" + number + ")"
	}
	return "string", fmt.Sprintf("[]string{%s}[int(%s)]", quotedChoices(rule), number)
}

func (g *goCode) match() []byte {
	var c, values code
	c.line("// %s\n", notice)
	c.comment("//", "Package game makes a Go program the referee of "+sentences(g.m.Title))
	c.line("package game\n\nimport \"ludus/abi/sdk/go/referee\"\n\n// Rules are the contest's settings.\ntype Rules struct {")
	for i, rule := range g.m.Rules {
		typeName, value := g.rule(rule, fmt.Sprintf("rules[%d]", i))
		c.comment("//", sentences(rule.About))
		c.line("%s %s", g.field(rule.Name), typeName)
		values.line("%s: %s,", g.field(rule.Name), value)
	}
	c.line(`}

// Sides has each side's seats, if the game has sides.
var Sides = [][]int{%s}

// Match is one match. It also has the Seats, Case, Rand, Illegal, Record and Dice of [referee.Match].
type Match struct {
	*referee.Match
	Rules Rules

	message [%d]byte
}

// Play sets the function that plays a match, and returns a score for each seat. Call it from init.
func Play(play func(*Match) []float64) {
	referee.Play(func(match *referee.Match, rules []float64) []float64 {
		return play(&Match{Match: match, Rules: Rules{
%s}})
	})
}`, sides(g.m, "{", "}"), largestMessage(g.m), values.String())
	for i, message := range g.m.Messages {
		method := "Ask" + pascal(message.Name)
		c.blank()
		c.comment("//", method+" s"+askComment(message)[1:])
		c.line(`func (m *Match) %s(seat int, message %s) (reply %s, ok bool) {
	answer, ok := m.Ask(seat, m.message[:message.Encode(m.message[:])])
	if ok {
		reply.Decode(answer)
	}
	return reply, ok
}`, method, g.asks[i], g.replies[i])
	}
	return formatGo(&c)
}

// rule is as for Go.
func (r *rustCode) rule(rule manifest.Rule, number string) (typeName, value string) {
	switch rule.Default.(type) {
	case int64:
		return "i64", number + " as i64"
	case float64:
		return "f64", number
	case bool:
		return "bool", number + " != 0.0"
	}
	if t := enumOf(r.m, rule); t != nil {
		return r.types[t.Name], fmt.Sprintf("%s::ALL_VALUES[%s as usize]", r.types[t.Name], number)
	}
	return "&'static str", fmt.Sprintf("[%s][%s as usize]", quotedChoices(rule), number)
}

func (r *rustCode) match() []byte {
	c, values := &code{indent: "    "}, &code{indent: "    ", depth: 3}
	c.line("\n/// The contest's settings.\n#[derive(Clone, Copy, Debug, PartialEq)]\n#[rustfmt::skip]")
	c.open("pub struct Rules {")
	for i, rule := range r.m.Rules {
		typeName, value := r.rule(rule, fmt.Sprintf("_rules[%d]", i))
		c.comment("///", sentences(rule.About))
		c.line("pub %s: %s,", r.field(rule.Name), typeName)
		values.line("%s: %s,", r.field(rule.Name), value)
	}
	c.close("}")
	c.line("\n/// Each side's seats, if the game has sides.\n#[rustfmt::skip]\npub const SIDES: &[&[usize]] = &[%s];", sides(r.m, "&[", "]"))
	c.line(`
/// One match. It also has the seats and the case, and the methods illegal, record and dice, of [%[1]scrate::referee::Match%[1]s].
pub struct Match {
    pub rules: Rules,
    raw: crate::referee::Match,
    message: Vec<u8>,
}

impl std::ops::Deref for Match {
    type Target = crate::referee::Match;

    fn deref(&self) -> &Self::Target {
        &self.raw
    }
}

#[rustfmt::skip]
impl Match {
    #[doc(hidden)]
    pub fn new(raw: crate::referee::Match, _rules: &[f64]) -> Self {
        let rules = Rules {
%s        };
        Self { rules, raw, message: vec![0; %d] }
    }`, "`", values.String(), largestMessage(r.m))
	c.depth++
	for i, message := range r.m.Messages {
		c.blank()
		c.comment("///", askComment(message))
		c.open("pub fn ask_%s(&mut self, seat: usize, message: &%s) -> Option<%s> {", snake(message.Name), r.asks[i], r.replies[i])
		c.line("let length = message.encode(&mut self.message);")
		c.line("self.raw.ask(seat, &self.message[..length]).map(%s::decode)", r.replies[i])
		c.close("}")
	}
	c.close("}")
	c.line(`
/// Makes a function the referee. It gets a %[1]s&mut Match%[1]s, and returns a score for each seat.
#[macro_export]
macro_rules! play_game {
    ($play:path) => {
        #[no_mangle]
        extern "C" fn ludus_play_v1(_length: usize) -> usize {
            let referee = |raw, rules: &[f64]| $play(&mut $crate::game::Match::new(raw, rules));
            // SAFETY: only the host calls this function.
            unsafe { $crate::referee::play(referee) }
        }
    };
}`, "`")
	return c.Bytes()
}
