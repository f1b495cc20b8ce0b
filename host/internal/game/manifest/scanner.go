package manifest

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"unicode/utf8"
)

// scanner reads JSON's tokens without allocating. It need not say what is
// wrong with bad syntax: AppendBinary finds that out once anything has failed.
type scanner struct {
	line []byte
	at   int
}

// peek skips spaces, and returns the next byte or 0.
func (s *scanner) peek() byte {
	for ; s.at < len(s.line); s.at++ {
		if c := s.line[s.at]; c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
	}
	return 0
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

func (s *scanner) takeWord(word string) bool {
	s.peek()
	if rest := s.line[s.at:]; len(rest) < len(word) || string(rest[:len(word)]) != word {
		return false
	}
	s.at += len(word)
	return true
}

// more reports whether a list or an object has another item after the given
// number, and sets *wrong if it has neither that nor its end.
func (s *scanner) more(items int, end byte, wrong **mistake) bool {
	if s.take(end) {
		return false
	}
	if items > 0 && !s.take(',') {
		*wrong = mistakef("lacks a comma")
	}
	return *wrong == nil
}

// text reads a string. Only one with escapes is copied.
func (s *scanner) text() (content []byte, ok bool) {
	if s.peek() != '"' {
		return nil, false
	}
	start, escaped := s.at, false
	for i := start + 1; i < len(s.line) && s.line[i] >= ' '; i++ {
		switch s.line[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			s.at = i + 1
			content = s.line[start+1 : i]
			if !utf8.Valid(content) {
				return nil, false
			}
			if escaped {
				return unescape(s.line[start:s.at])
			}
			return content, true
		}
	}
	return nil, false
}

func unescape(quoted []byte) ([]byte, bool) {
	var content string
	err := json.Unmarshal(quoted, &content)
	return []byte(content), err == nil
}

// numeral reads a number as it is written, or returns nil.
func (s *scanner) numeral() []byte {
	s.peek()
	start := s.at
	s.skipOne('-', '-')
	if !s.skipOne('0', '0') && !s.skipDigits() {
		return nil
	}
	if s.skipOne('.', '.') && !s.skipDigits() {
		return nil
	}
	if s.skipOne('e', 'E') {
		if s.skipOne('+', '-'); !s.skipDigits() {
			return nil
		}
	}
	return s.line[start:s.at]
}

func (s *scanner) skipOne(this, that byte) bool {
	if s.at == len(s.line) || s.line[s.at] != this && s.line[s.at] != that {
		return false
	}
	s.at++
	return true
}

func (s *scanner) skipDigits() bool {
	start := s.at
	for s.at < len(s.line) && s.line[s.at]-'0' < 10 {
		s.at++
	}
	return s.at > start
}

// whole reads a whole number, which may be written as 8.0 or 8e0.
func (s *scanner) whole() (size uint64, negative, ok bool) {
	written := s.numeral()
	digits, negative := bytes.CutPrefix(written, []byte("-"))
	for _, c := range digits {
		digit := uint64(c - '0')
		if digit > 9 || size > (math.MaxUint64-digit)/10 {
			value, _ := strconv.ParseFloat(string(digits), 64)
			return uint64(min(value, maxExact)), negative && value != 0, value <= maxExact && value == math.Trunc(value)
		}
		size = size*10 + digit
	}
	return size, negative && size != 0, written != nil
}

// The same bits on every processor.
const (
	nan32 = 0x7fc0_0000
	nan64 = 0x7ff8_0000_0000_0000
)

// float reads a number, and returns its bits as an f32 or an f64. JSON has no
// NaN or infinity: Python writes them as bare words, and JavaScript as null.
func (s *scanner) float(size int) (bits uint64, ok bool) {
	var value float64
	switch {
	case s.takeWord("NaN"), s.takeWord(`"NaN"`), s.takeWord("null"):
		if size == 4 {
			return nan32, true
		}
		return nan64, true
	case s.takeWord("Infinity"), s.takeWord(`"Infinity"`):
		value = math.Inf(1)
	case s.takeWord("-Infinity"), s.takeWord(`"-Infinity"`):
		value = math.Inf(-1)
	default:
		written := s.numeral()
		if written == nil {
			return 0, false
		}
		value, _ = strconv.ParseFloat(string(written), 8*size) // too great a number is an infinity
	}
	if size == 4 {
		return uint64(math.Float32bits(float32(value))), true
	}
	return math.Float64bits(value), true
}
