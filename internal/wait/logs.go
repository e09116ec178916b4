package wait

import (
	"regexp"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

type logKey struct{ pod, container, pattern string }

// logStream is the search for one pattern in one container's log, across its restarts.
type logStream struct {
	link
	key     logKey
	matched bool
	users   map[*member]struct{}
}

type logStreams struct {
	byKey map[logKey]*logStream
	byID  map[ID]*logStream
	// released ones are stopped at the end of the step, unless a verdict has asked for them again.
	released []*logStream
}

// Logged implements check.Related.
func (m *member) Logged(pod *object.Object, container string, pattern *regexp.Regexp) (bool, check.Access) {
	e := m.run.engine
	if m.run.Local {
		e.abort(result.Invalid, verdict.InputError, "log= needs to read logs, and local has no cluster to read them from")
		return false, check.Denied
	}
	key := logKey{pod.UID, container, pattern.String()}
	log := e.logs.byKey[key]
	if log == nil {
		e.lastID++
		log = &logStream{link: link{id: e.lastID}, key: key, users: map[*member]struct{}{}}
		e.logs.byKey[key], e.logs.byID[log.id] = log, log
		e.cluster.Follow(log.id, Log{Namespace: pod.Namespace, Pod: pod.Name, Container: container, Pattern: pattern})
	}
	log.users[m] = struct{}{}
	m.logs = append(m.logs, log)
	switch {
	case log.matched:
		return true, check.Known
	case log.state == denied:
		e.lacks(permission("get", "pods/log", pod.Namespace), "log=")
		return false, check.Denied
	case log.state != live:
		// Only a pass that fail-on could yet overturn has to wait for a log; one that needs its line waits anyway.
		m.loading, m.opening = m.loading || m.run.FailsOnLogs(), m.opening || m.run.Once
		return false, check.Loading
	}
	return false, check.Known
}

func (l *logStreams) release(log *logStream, m *member) {
	delete(log.users, m)
	l.released = append(l.released, log)
}

func (e *Engine) stopUnusedLogs() {
	for _, log := range e.logs.released {
		if len(log.users) == 0 && e.logs.byID[log.id] != nil {
			e.setState(&log.link, absent)
			delete(e.logs.byID, log.id)
			delete(e.logs.byKey, log.key)
			e.cluster.Stop(log.id)
		}
	}
	e.logs.released = nil
}
