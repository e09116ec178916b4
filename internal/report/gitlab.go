package report

import (
	"fmt"
	"io"
	"time"
)

// gitlab writes the markers of collapsed sections.
type gitlab struct {
	noPlatform
	out      io.Writer
	sections int
}

func (g *gitlab) fold(title string, open bool) func() {
	g.sections++
	name := fmt.Sprintf("kubewait_%d_%d", time.Now().UnixMilli(), g.sections) // a job may run kubewait several times
	_, _ = fmt.Fprintf(g.out, "\x1b[0Ksection_start:%d:%s[collapsed=%t]\r\x1b[0K  %s\n", time.Now().Unix(), name, !open, defuse(title))
	return func() { _, _ = fmt.Fprintf(g.out, "\x1b[0Ksection_end:%d:%s\r\x1b[0K\n", time.Now().Unix(), name) }
}
