package tomlfile

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"ludus/host/internal/text"
)

var sizePattern = regexp.MustCompile(`^(\d+(?:\.\d+)?)(?:([kmg])(ib|b|i|)|b|bytes|)$`)

// AsSize turns a string such as "64MiB" or "64 mib" into its number of bytes, and leaves any other value alone.
// "64MB" is refused, because people mean two different things by it.
func (v *Value) AsSize(most int64) error {
	size, isText := v.Data.(string)
	if !isText {
		return nil
	}
	parts := sizePattern.FindStringSubmatch(strings.ToLower(strings.Join(strings.Fields(size), "")))
	if parts == nil {
		return v.Errorf(`must be a size such as "64MiB", not %s`, text.Quote(size))
	}
	number, prefix, suffix := parts[1], parts[2], parts[3]
	bytes, _ := strconv.ParseFloat(number, 64) // too many digits give infinity
	if prefix != "" {
		if !strings.HasPrefix(suffix, "i") {
			return v.Errorf("must be in KiB, MiB or GiB, not %s; did you mean %q?", text.Quote(size), number+strings.ToUpper(prefix)+"iB")
		}
		bytes = math.Ldexp(bytes, 10*(1+strings.Index("kmg", prefix)))
	}
	if bytes > float64(most) {
		return v.Errorf("must be at most %s, not %s", text.Size(most), text.Quote(size))
	}
	v.Data = int64(bytes)
	return nil
}
