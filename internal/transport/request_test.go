package transport

import (
	"testing"
	"time"
)

func TestSkew(t *testing.T) {
	sent := time.Date(2030, time.January, 1, 12, 0, 0, 900e6, time.UTC)
	for date, want := range map[string]time.Duration{
		"Tue, 01 Jan 2030 12:00:00 GMT": 0, "Tue, 01 Jan 2030 12:00:01 GMT": 0, "": time.Hour,
		"Tue, 01 Jan 2030 12:10:01 GMT": 10 * time.Minute, "Tue, 01 Jan 2030 11:59:01 GMT": -time.Minute,
	} {
		var c Server
		c.skew.Store(int64(time.Hour))
		c.measureSkew(date, sent, sent.Add(100*time.Millisecond))
		if got := time.Duration(c.skew.Load()); got != want {
			t.Errorf("%q: got %s, want %s", date, got, want)
		}
	}
}
