// Package podhealth says what is wrong with pods, how bad that is, and when a Ready pod can be trusted to stay so.
package podhealth

import (
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Judge has what the verdicts on one object's pods go by.
type Judge struct {
	// MaxRestarts is negative for no limit.
	MaxRestarts  int
	NoProbeDelay time.Duration
	Grace        verdict.Grace
	// Began is the start of the wait. It and Now are by the API server's clock.
	Began, Now time.Time
	// Delivery is how the change has come to the pods' owner.
	Delivery change.Delivery
	// Others is the state of the wait's other objects that the containers may need.
	Others Startup
	// IsHook says that the pods are a hook's, which is listed only while it belongs to the present sync.
	IsHook bool
}

// History is what is kept of one object's pods from one look to the next. The zero value has seen none.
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
	// earlierRestarts came before the wait, to a container that was Ready when it began. They do not count.
	earlierRestarts int
	// inherited is the restart count of a crash loop that was there when the wait began, and else -1.
	inherited int
	restarts  int
	// since is when a recoverable crash state was first seen.
	since time.Time
	// cause is the last ErrImagePull message, which ImagePullBackOff replaces with one that may not say why.
	cause string
}
