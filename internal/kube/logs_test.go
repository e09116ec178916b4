package kube

import (
	"slices"
	"strings"
	"testing"
)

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
