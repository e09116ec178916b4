package kube

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestSkew(t *testing.T) {
	sent := time.Date(2030, time.January, 1, 12, 0, 0, 900e6, time.UTC)
	for date, want := range map[string]time.Duration{
		"Tue, 01 Jan 2030 12:00:00 GMT": 0, "Tue, 01 Jan 2030 12:00:01 GMT": 0, "": time.Hour,
		"Tue, 01 Jan 2030 12:10:01 GMT": 10 * time.Minute, "Tue, 01 Jan 2030 11:59:01 GMT": -time.Minute,
	} {
		var c Client
		c.skew.Store(int64(time.Hour))
		c.measureSkew(date, sent, sent.Add(100*time.Millisecond))
		if got := time.Duration(c.skew.Load()); got != want {
			t.Errorf("%q: got %s, want %s", date, got, want)
		}
	}
}

func TestLongLinesAreCut(t *testing.T) {
	var got []string
	err := eachLine(strings.NewReader("a\r\n\n"+strings.Repeat("b", 10_000)+"\nc"), 4, func(line []byte) bool {
		got = append(got, string(line))
		return true
	})
	if want := []string{"a", "", "bbbb", "c"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
