package check

import (
	"regexp"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Origin is how an object came to be waited for.
type Origin int

// The origins of an object.
const (
	Named Origin = iota
	Manifest
	Selected
)

// Subject is an object to judge.
type Subject struct {
	Kind   kinds.Resource
	Key    object.Key
	Origin Origin
	// Object is nil when it is known not to exist.
	Object *object.Object
	// Began and Now are by the API server's clock.
	Began, Now time.Time
	Related    Related
	// History is kept by the caller from one judgement of the object to the next.
	History *History
}

// Related looks up what a verdict needs beyond the object itself. Asking is what makes the caller watch it.
type Related interface {
	Find(Query) ([]*object.Object, Access)
	// Logged reports whether a line of the container's log has matched.
	Logged(pod *object.Object, container string, pattern *regexp.Regexp) (bool, Access)
}

// Access says whether an answer from Related can be relied on.
type Access int

// The kinds of answer.
const (
	Loading Access = iota
	Known
	// Denied means that the objects may not be read, or that there is no cluster to read them from.
	Denied
)

// Query finds objects by Owner if that is set, else by Name, else by Labels.
type Query struct {
	Kind      kinds.Resource
	Namespace string
	Name      string
	// Owner is one of the objects' OwnerKeys. Beside it, Labels only narrow what is fetched.
	Owner  string
	Labels map[string]string
	Purpose
}

// Purpose is why related objects are asked for.
type Purpose struct {
	// Advisory objects explain a wait or fail it early; a pass never rests on them.
	Advisory bool
	// Input names the input that cannot do without them.
	Input string
}

// OwnerKeys are the values of Query.Owner that find o: its controller's UID, and "Kind/name" for each owner.
// A Deployment's ReplicaSet is NAME-HASH, so a pod is also found by the Deployment's name when both owners are gone.
func OwnerKeys(o *object.Object) []string {
	var keys []string
	for _, owner := range o.Owners {
		keys = append(keys, owner.Kind+"/"+owner.Name)
		if owner.Controller {
			keys = append(keys, owner.UID)
		}
		if name, ok := strings.CutSuffix(owner.Name, "-"+o.Labels[templateHashLabel]); ok && owner.Kind == "ReplicaSet" {
			keys = append(keys, "Deployment/"+name)
		}
	}
	return keys
}

// scene is a subject under the rules of its wait.
type scene struct {
	Subject
	*Rules
}

// secret reports whether values of the object, and values that it is compared with, must stay out of messages.
func (s *scene) secret() bool { return s.Kind.Is(kinds.Secret) }

// stale reports whether a status that observed this generation describes an earlier spec.
func (s *scene) stale(observed object.Generation) (verdict.Verdict, bool) {
	if s.IgnoreGeneration || !observed.Behind(s.Object.Generation) {
		return verdict.Verdict{}, false
	}
	v := verdict.Pendingf("StaleStatus", "its status is of generation %d, and its spec of generation %d", observed.N, s.Object.Generation.N)
	v.Advice = "check that its controller is running; ignore-generation accepts a status that lags"
	return v, true
}

// unobserved is stale for kinds that always report a generation, once their controller has seen them.
func (s *scene) unobserved() (verdict.Verdict, bool) {
	observed := s.Object.Status().Observed
	if !observed.Known || observed.N == 0 {
		return verdict.Pendingf("NotObserved", "its controller has not observed generation %d yet", max(1, s.Object.Generation.N)), true
	}
	return s.stale(observed)
}

// current returns one of the object's conditions, unless it is missing or describes an earlier spec.
func (s *scene) current(kind string) object.Condition {
	status := s.Object.Status()
	c := status.Conditions.Get(kind)
	if _, stale := s.stale(observedBy(c, status.Observed)); stale {
		return object.Condition{}
	}
	return c
}

// observedBy is the generation that a condition describes: its own if it has one, else the status's.
func observedBy(c object.Condition, status object.Generation) object.Generation {
	if c.Observed.Known {
		return c.Observed
	}
	return status
}

// view decodes the object for a rule. An object that does not fit the kind's schema is never ready.
func view[T any](rule func(*scene, *T) verdict.Verdict) func(*scene) verdict.Verdict {
	return func(s *scene) verdict.Verdict {
		v, err := object.As[T](s.Object)
		if err != nil {
			return verdict.Pendingf("Malformed", "it does not have the form of a %s: %s", s.Kind.Kind, verdict.Brief(err.Error()))
		}
		return rule(s, v)
	}
}

func loading(what string) verdict.Verdict { return verdict.Pendingf("Loading", "reading its %s", what) }
