package gitops

import (
	"crypto/rand"
	"encoding/json"
	"strconv"
	"time"

	. "github.com/kubewait/kubewait/test/testcluster"
)

// Canary is a Rollout with two pods of a Deployment's template. An update pauses at one of them until Promote.
func Canary(deployment Fields) Fields {
	steps := []Fields{{"setWeight": 50}, {"pause": Fields{}}}
	return deployment.With(Fields{"apiVersion": argoVersion, "kind": "Rollout"},
		Spec(Fields{"replicas": 2, "strategy": Fields{"canary": Fields{"steps": steps}}}))
}

// UntilRollout waits until the Rollout "web" has the phase.
func (r *Repo) UntilRollout(phase string) {
	r.T.Helper()
	r.untilRollout("has the phase "+phase, func(o rollout) bool { return o.Status.Phase == phase })
}

// ApplyRollout applies the Rollout "web", and waits until the controller has seen it.
func (r *Repo) ApplyRollout(fields Fields) {
	r.T.Helper()
	r.Apply(fields)
	r.untilRollout("has been observed", func(o rollout) bool { return o.Status.ObservedGeneration == strconv.Itoa(o.Metadata.Generation) })
}

// Promote ends the Rollout's pause, as `kubectl argo rollouts promote` does, and waits until the controller has seen that.
func (r *Repo) Promote() {
	r.T.Helper()
	r.SetStatus("rollout/web", Fields{"pauseConditions": nil})
	r.untilRollout("has left its pause", func(o rollout) bool { return !o.Status.ControllerPause })
}

// Abort ends the Rollout's update, as `kubectl argo rollouts abort` does.
func (r *Repo) Abort() {
	r.T.Helper()
	r.SetStatus("rollout/web", Fields{"abort": true})
}

// Retry starts an aborted update again, as `kubectl argo rollouts retry` does, and waits for its pause.
func (r *Repo) Retry() {
	r.T.Helper()
	r.UntilRollout("Degraded") // Until then, the phase is that of the pause before the abort.
	r.SetStatus("rollout/web", Fields{"abort": false})
	r.UntilRollout("Paused")
}

// rollout is what the tests read of one.
type rollout struct {
	Metadata struct{ Generation int }
	Status   struct {
		Phase, ObservedGeneration string
		ControllerPause           bool
	}
}

// untilRollout waits for a state of the Rollout "web", and annotates the Rollout if that takes long. The controller
// stores the result of its own write in its cache, even over a newer version. It so misses a write that closely follows
// its own, until the Rollout changes again.
func (r *Repo) untilRollout(state string, holds func(rollout) bool) {
	r.T.Helper()
	touched := time.Now()
	r.Eventually("the Rollout "+state, func() bool {
		out, err := r.Cluster.Kubectl("", "get", "-n", r.Namespace, "rollout/web", "-o", "json")
		var o rollout
		if err != nil || json.Unmarshal([]byte(out), &o) != nil {
			return false
		}
		if time.Since(touched) > 15*time.Second {
			touched = time.Now()
			r.Kubectl("annotate --overwrite rollout/web example.com/touched=" + rand.Text()[:8])
		}
		return holds(o)
	})
}
