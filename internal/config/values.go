package config

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// List is an input with one item on each line. Its items are joined by itemSeparator on their way to the parser.
type List []string

// itemSeparator is NUL, which cannot occur in an argument or an environment variable.
const itemSeparator = "\x00"

// UnmarshalText implements encoding.TextUnmarshaler.
func (l *List) UnmarshalText(text []byte) error {
	*l = strings.Split(string(text), itemSeparator)
	return nil
}

// Document is YAML, which is not trimmed since the indentation of its first line matters.
type Document string

// Raw is text that may end in a line break on purpose.
type Raw string

// Bool takes the words that people use for yes and no.
type Bool bool

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *Bool) UnmarshalText(text []byte) error {
	word := strings.ToLower(string(text))
	if *b = Bool(slices.Contains([]string{"true", "yes", "on", "1"}, word)); !bool(*b) && !slices.Contains([]string{"false", "no", "off", "0"}, word) {
		return errors.New("use true or false (or yes, no, on, off, 1, 0)")
	}
	return nil
}

// Auto is a Bool that also accepts "auto", for which Set is false.
type Auto struct {
	Set   bool
	Value Bool
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *Auto) UnmarshalText(text []byte) error {
	if a.Set = !strings.EqualFold(string(text), "auto"); a.Set && a.Value.UnmarshalText(text) != nil {
		return errors.New("use auto, true or false")
	}
	return nil
}

// Duration is Go's form or bare seconds, and is not negative.
type Duration time.Duration

// Deadline is like Duration, but a negative value means a week, as in kubectl.
type Deadline time.Duration

var errDuration = errors.New("use a duration such as 90s, 5m or 1h30m, or a number of seconds")

func parseDuration(text []byte) (time.Duration, error) {
	compact := strings.ToLower(strings.Join(strings.Fields(string(text)), ""))
	if _, err := strconv.ParseFloat(string(text), 64); err == nil {
		compact += "s"
	}
	d, err := time.ParseDuration(compact)
	if err != nil {
		return 0, errDuration
	}
	return min(d, math.MaxInt64/4), nil // so that sums of them cannot overflow
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := parseDuration(text)
	if *d = Duration(parsed); parsed < 0 {
		return errDuration
	}
	return err
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Deadline) UnmarshalText(text []byte) error {
	parsed, err := parseDuration(text)
	if *d = Deadline(parsed); parsed < 0 {
		*d = Deadline(7 * 24 * time.Hour)
	}
	return err
}

// Count is a whole number from 0.
type Count int

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Count) UnmarshalText(text []byte) error {
	n, err := strconv.Atoi(string(text))
	if *c = Count(n); err != nil || n < 0 {
		return errors.New("use a whole number from 0, such as 3")
	}
	return nil
}

// Limit is a Count, or -1 for none.
type Limit int

// UnmarshalText implements encoding.TextUnmarshaler.
func (l *Limit) UnmarshalText(text []byte) error {
	n, err := strconv.Atoi(string(text))
	if *l = Limit(n); err != nil || n < -1 {
		return errors.New("use a whole number from 0, such as 3, or -1 for no limit")
	}
	return nil
}
