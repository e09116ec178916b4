package report

// These bound live-logs, since GitLab cuts a job's log at 4 MiB and the explanation comes last.
const (
	maxLiveBytes             = 2 << 20
	maxLiveBytesPerContainer = 512 << 10
)

// podLines counts the bytes of live-logs that have been printed.
type podLines struct {
	total       int
	byContainer map[string]int
}

// PodLine prints a line of a container's log, and reports whether there is room for more of that container.
func (l *Log) PodLine(pod, container, line string) (more bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	counts, name := &l.podLines, pod+"/"+container
	if l.closed || counts.total > maxLiveBytes {
		return false
	}
	text := l.clean.Line(name + " │ " + line)
	l.wholeLine(plain, text)
	counts.total += len(text) + 1
	counts.byContainer[name] += len(text) + 1
	switch {
	case counts.total > maxLiveBytes:
		l.line(faint, "live-logs has printed %d MiB, which is its limit, and stops", maxLiveBytes>>20)
	case counts.byContainer[name] > maxLiveBytesPerContainer:
		l.line(faint, "%s has logged %d KiB, which is the limit for one container; the rest is not printed", name, maxLiveBytesPerContainer>>10)
	default:
		return true
	}
	return false
}
