// Package podhealth says what is wrong with pods, how bad that is, and when a Ready pod can be trusted to stay so.
package podhealth

import (
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Judge holds the settings for judging one object's pods.
type Judge struct {
	// MaxRestarts is negative for no limit.
	MaxRestarts  int
	NoProbeDelay time.Duration
	Grace        verdict.Grace
	// Began is the start of the wait. It and Now are by the API server's clock.
	Began, Now time.Time
	// Delivery is how far the change has been delivered to the pods' owner.
	Delivery change.Delivery
	// Others is the state of the wait's other objects that the containers may need.
	Others Startup
	// IsHook is set if the pods belong to a hook. A hook is a child only while it belongs to the current sync.
	IsHook bool
}

// History is what is remembered of one object's pods from one judgement to the next. The zero value has seen no pods.
type History struct {
	// pods has the UID of each current pod, and whether it is Ready.
	pods        map[string]bool
	containers  map[containerKey]*containerHistory
	disruptions int
}

// Disruptions counts restarts of the current pods' containers, and Ready pods that were lost. It never goes down.
func (h *History) Disruptions() int { return h.disruptions }

type containerKey struct{ pod, name string }

// containerHistory is kept only for containers that have restarted or are in trouble.
type containerHistory struct {
	// earlierRestarts is the restart count of a container that was healthy when the wait began. Those restarts do not
	// count toward max-restarts.
	earlierRestarts int
	// loopAtStart is the restart count of a container that was in a crash loop when the wait began. It is -1 for any
	// other container.
	loopAtStart int
	restarts    int
	// since is when a recoverable crash state was first seen.
	since time.Time
	// cause is the last ErrImagePull message. It is kept because the ImagePullBackOff message that follows may not give
	// the cause.
	cause string
}
