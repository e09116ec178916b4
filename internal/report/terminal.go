package report

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
)

// liveView redraws a row for each object at the bottom of a terminal. It leaves the cursor and the input alone, so
// nothing needs restoring if the process is killed.
type liveView struct {
	out io.Writer
	fd  int
	// drawn is how many lines are on the screen.
	drawn int
}

func newLiveView(out io.Writer, environment map[string]string) *liveView {
	stream := out
	if wrapper, ok := out.(interface{ Unwrap() io.Writer }); ok {
		stream = wrapper.Unwrap()
	}
	f, ok := stream.(*os.File)
	legacyConsole := runtime.GOOS == "windows" && environment["WT_SESSION"] == ""
	if !ok || !term.IsTerminal(int(f.Fd())) || environment["TERM"] == "dumb" || environment["CI"] != "" || legacyConsole {
		return nil
	}
	return &liveView{out: out, fd: int(f.Fd())}
}

func (v *liveView) erase() {
	if v != nil {
		_, _ = io.WriteString(v.out, v.eraser())
	}
}

func (v *liveView) eraser() (codes string) {
	if v.drawn > 0 {
		codes, v.drawn = fmt.Sprintf("\r\x1b[%dA\x1b[J", v.drawn), 0
	}
	return codes
}

func (v *liveView) draw(l *Log, p result.Progress) {
	width, height, err := term.GetSize(v.fd)
	if err != nil {
		width, height = 0, 0
	}
	width, height = cmp.Or(width, 80), cmp.Or(height, 24) // a pseudo-terminal may have no size
	rows := p.Rows[:min(len(p.Rows), max(1, height-3))]
	nameWidth := 0
	for _, o := range rows {
		nameWidth = min(max(nameWidth, len(o.Label)+2*o.Depth), width/2)
	}
	var lines []string
	add := func(c colour, text string) {
		if runes := []rune(l.clean.Line(text)); len(runes) > width {
			text = string(runes[:width-1]) + "…"
		}
		lines = append(lines, l.paint(c, l.clean.Line(text)))
	}
	for _, o := range rows {
		add(rowColour(o.State), fitRow(o, nameWidth, width))
	}
	footer := fmt.Sprintf("%d of %d done · %s elapsed · %s left", p.Met, p.Total, status.Seconds(p.Elapsed), status.Seconds(p.Left))
	if p.Shortfall != "" {
		footer += " · " + p.Shortfall
	}
	add(faint, footer)
	// With wrapping off, a row of wide characters still takes one line, so the count of lines stays true.
	_, _ = io.WriteString(v.out, v.eraser()+"\x1b[?7l"+strings.Join(lines, "\n")+"\n\x1b[?7h")
	v.drawn = len(lines)
}

func rowColour(state result.RowState) colour {
	return [...]colour{result.RowTroubled: yellow, result.RowMet: green, result.RowFailed: red, result.RowLeftOut: plain}[state]
}

func bar(ready, wanted int) string {
	const cells = 10
	if wanted <= 0 {
		return strings.Repeat(" ", cells)
	}
	full := min(cells, max(0, ready)*cells/wanted)
	return strings.Repeat("█", full) + strings.Repeat("░", cells-full)
}

// fitRow lays a row out for the terminal's width. The reason comes before the rest of the text. To make room for the
// reason, the progress bar is dropped first, and then the start of the name.
func fitRow(row result.Row, nameWidth, width int) string {
	const barColumns, leastText = 11, 20
	start, text := branch(row.Depth)+glyph(row.State)+" ", row.Text
	if row.Reason != "" {
		text = row.Reason + ": " + strings.Replace(text, row.Reason+": ", "", 1)
	}
	room := width - utf8.RuneCountInString(start) - len(" ") - len(row.Reason) - 1 // 1 for the … that ends a cut row
	name := fmt.Sprintf("%-*s", nameWidth-2*row.Depth, row.Label)
	switch label := []rune(row.Label); {
	case len(name)+barColumns+leastText <= room:
		name += " " + bar(row.Ready, row.Wanted)
	case len(label) > room:
		name = "…" + string(label[len(label)-max(0, room-1):])
	case len(name) > room:
		name = row.Label
	}
	return start + name + " " + text
}
