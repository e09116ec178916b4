package recording

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"time"
)

// encode writes what a Recorder has collected, from its first mark on.
func encode(notes []timedLine, changes []change) ([]byte, error) {
	first := slices.IndexFunc(notes, func(l timedLine) bool { return l.Mark != "" })
	if first < 0 {
		return nil, errors.New("a recording starts at its first mark, and there is none")
	}
	start := notes[first].at
	lines := slices.Concat(notes, changeLines(startingAt(start, inWrittenOrder(changes))))
	for i := range lines {
		if offset := lines[i].at.Sub(start); offset > 0 { // It is rounded up, so that only the first state is at 0.
			lines[i].At = float64(offset.Milliseconds()+1) / 1000
		}
	}
	slices.SortStableFunc(lines, func(a, b timedLine) int { return cmp.Compare(a.At, b.At) })

	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(line{Start: start.UTC().Truncate(time.Millisecond)})
	for _, l := range lines {
		err = cmp.Or(err, encoder.Encode(l.line))
	}
	return text.Bytes(), err
}

// inWrittenOrder undoes the lag between the watches. One etcd numbers the versions of all kinds, and no version was
// written later than the arrival of one that follows it.
func inWrittenOrder(changes []change) []change {
	number := func(c change) int {
		n, _ := strconv.Atoi(c.doc.text("metadata.resourceVersion"))
		return n
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(number(a), number(b)) })
	for i := len(changes) - 2; i >= 0; i-- {
		if changes[i].at.After(changes[i+1].at) {
			changes[i].at = changes[i+1].at
		}
	}
	return changes
}

func (c change) name() string {
	return c.doc.text("metadata.namespace") + "/" + c.doc.text("metadata.name")
}

func (c change) key() string { return c.kind.ID() + " " + c.name() }

// startingAt keeps, of the changes before the start, only the last version of each object that still exists.
func startingAt(start time.Time, changes []change) (kept []change) {
	for _, c := range changes {
		early := !c.at.After(start)
		if early {
			kept = slices.DeleteFunc(kept, func(other change) bool { return other.key() == c.key() })
		}
		if !early || !c.deleted {
			kept = append(kept, c)
		}
	}
	return kept
}

// changeLines writes each version as a patch on the one before it.
func changeLines(changes []change) (lines []timedLine) {
	latest := map[string]document{}
	for _, c := range changes {
		l := line{Kind: c.kind.ID(), Name: c.name(), Deleted: c.deleted}
		if last, known := latest[c.key()]; known {
			l.Patch = last.patchTo(c.doc)
		} else {
			l.Object = c.doc
		}
		if latest[c.key()] = c.doc; c.deleted {
			delete(latest, c.key())
		}
		lines = append(lines, timedLine{c.at, l})
	}
	return lines
}
