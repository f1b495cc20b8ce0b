// Package denial is the one kind of error whose words a stranger may read. Any
// other error stays in the server's log, since it may name a path or a secret.
package denial

import (
	"errors"
	"fmt"
	"time"
)

// Kind says why a request was denied. Its values are the API's error codes.
type Kind string

// The kinds of denial.
const (
	Invalid      Kind = "invalid"
	Unauthorised Kind = "unauthorised"
	Forbidden    Kind = "forbidden"
	NotFound     Kind = "not_found"
	TooSlow      Kind = "too_slow"
	Closed       Kind = "closed"
	NameTaken    Kind = "name_taken"
	TooLarge     Kind = "too_large"
	Refused      Kind = "refused"
	Crashing     Kind = "crashing"
	OverLimit    Kind = "over_limit"
	Unavailable  Kind = "unavailable"
	Internal     Kind = "internal"
)

// Error is a denied request.
type Error struct {
	Kind    Kind
	Message string
	// Explanation is what `ludus check` says of a refused or crashing bot.
	Explanation string
	// RetryAfter is how long to wait, if waiting helps.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }

// New returns a denial with a formatted message.
func New(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// After says when to try again, in whole seconds.
func (e *Error) After(wait time.Duration) *Error {
	e.RetryAfter = (wait + time.Second - 1).Truncate(time.Second)
	e.Message += fmt.Sprintf("; try again in %s", e.RetryAfter)
	return e
}

// Is reports whether err is a denial of one kind.
func Is(err error, kind Kind) bool {
	denied, ok := errors.AsType[*Error](err)
	return ok && denied.Kind == kind
}
