package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
)

// colour is an SGR code.
type colour string

const (
	plain  colour = ""
	faint  colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
)

// platform is what a CI system adds to plain lines. It gets text that has been through the sanitiser.
type platform interface {
	// fold starts a collapsible section, which is expanded if open is true. It returns the function that ends the
	// section.
	fold(title string, open bool) (end func())
	// annotate shows a message in the CI system's interface. It reports whether the message also appears in the log.
	annotate(level level, title, message string) bool
}

type level int

const (
	notice level = iota
	warning
	failure
)

type noPlatform struct{}

func (noPlatform) fold(string, bool) func()            { return func() {} }
func (noPlatform) annotate(level, string, string) bool { return false }

// Log is standard error: progress, notes and the explanation. It may be used from several goroutines.
type Log struct {
	mu       sync.Mutex
	out      io.Writer
	clean    Sanitiser
	secrets  []string
	platform platform
	coloured bool
	quiet    bool
	// live is nil unless a person is watching in a terminal.
	live     *liveView
	progress progressLines
	podLines podLines
	warnings []string
	closed   bool
}

// NewLog picks the form of the log from the environment and from whether out is a terminal.
func NewLog(out io.Writer, environment map[string]string, quiet bool) *Log {
	l := &Log{out: out, platform: noPlatform{}, quiet: quiet, progress: progressLines{said: map[string]bool{}}}
	l.podLines.byContainer = map[string]int{}
	switch {
	case OnGitHub(environment):
		l.platform = &github{out: out}
	case environment["GITLAB_CI"] == "true":
		l.platform = &gitlab{out: out}
	default:
		l.live = newLiveView(out, environment)
		l.coloured = l.live != nil && environment["NO_COLOR"] == ""
	}
	return l
}

// Hide removes these credentials from all later output. given are credentials from inputs and variables, which on
// GitHub are also masked for later steps. stored are credentials from files and plugins. The runner prints a step's
// inputs before kubewait starts, so Hide cannot protect an input that does not come from `secrets`.
func (l *Log) Hide(given, stored []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return
	}
	l.secrets = slices.Concat(l.secrets, stored, given)
	l.clean = NewSanitiser(l.secrets)
	if g, ok := l.platform.(*github); ok {
		for _, secret := range worthHiding(given) {
			g.command("add-mask", "", secret)
		}
	}
}

// EndProgress erases the live view. Notes and pod log lines that other goroutines send afterwards are dropped.
func (l *Log) EndProgress() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	l.live.erase()
}

// Sanitiser returns the log's sanitiser.
func (l *Log) Sanitiser() Sanitiser {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.clean
}

// Note implements wait.Observer.
func (l *Log) Note(n result.Note) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return
	}
	text := l.clean.Line(n.Text)
	switch n.Level {
	case result.Warning:
		l.warn(text)
	case result.Event:
		if !l.quiet {
			l.line(plain, "[%5s] %s", status.Seconds(n.Elapsed), text)
		}
	case result.Hint:
		l.line(yellow, "hint: %s", text)
	default:
		if !l.quiet {
			l.line(faint, "%s", text)
		}
	}
}

func (l *Log) warn(text string) {
	const maxWarnings = 50
	if len(l.warnings) < maxWarnings {
		l.warnings = append(l.warnings, text)
	}
	if !l.platform.annotate(warning, "kubewait", text) {
		l.line(yellow, "warning: %s", text)
	}
}

// Warnings returns the first warnings that were logged.
func (l *Log) Warnings() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.warnings
}

// Verbatim runs write, which sends cluster text unchanged to standard output. On GitHub, workflow commands are turned
// off meanwhile. openLine says that the text has no final newline, so the log must start a new line.
func (l *Log) Verbatim(write func(), openLine bool) {
	g, onGitHub := l.platform.(*github)
	if onGitHub {
		defer g.verbatim()()
	}
	if write(); openLine && (onGitHub || !l.quiet) {
		l.line(plain, "")
	}
}

// Error logs a fault of kubewait's own, such as a report that could not be written. Its line breaks are kept.
func (l *Log) Error(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	text := l.clean.Lines(err.Error())
	if !l.platform.annotate(failure, "kubewait", text) {
		for line := range strings.Lines(text) {
			l.line(red, "error: %s", strings.TrimSuffix(line, "\n"))
		}
	}
}

// widestLine is the most characters on a line of kubewait's own.
const widestLine = 300

// line writes text to the log. Long text is wrapped, at the end of a clause if possible.
func (l *Log) line(c colour, format string, args ...any) {
	const indent, room = "        ", widestLine - 20 // defuse can add a few characters
	text := l.clean.Line(fmt.Sprintf(format, args...))
	for utf8.RuneCountInString(text) > room {
		first := string([]rune(text)[:room])
		end := len(first)
		for _, gap := range []string{" ", ": ", "; "} {
			if i := strings.LastIndex(first, gap); i > len(first)/4 {
				end = i + len(gap) - 1
			}
		}
		l.wholeLine(c, text[:end])
		text = indent + strings.TrimSpace(text[end:])
	}
	l.wholeLine(c, text)
}

// wholeLine sanitises one line and writes it without wrapping, for a container's log line or a command to paste.
func (l *Log) wholeLine(c colour, text string) {
	l.live.erase()
	_, _ = io.WriteString(l.out, l.paint(c, defuse(l.clean.Line(text)))+"\n")
}

func (l *Log) paint(c colour, text string) string {
	if !l.coloured || c == plain {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}
