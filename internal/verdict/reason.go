package verdict

// Reason is the cause of a verdict in one word, with its rank among causes. The zero value is no reason.
type Reason struct {
	word  string
	depth Depth
}

// NewReason returns a reason that only one package gives.
func NewReason(word string, depth Depth) Reason { return Reason{word, depth} }

// Fault returns the reason for a crash state or a failure, often in a controller's or the kubelet's own word.
func Fault(word string) Reason { return Reason{word, Faulty} }

func (r Reason) String() string { return r.word }

// IsSet reports whether there is a reason.
func (r Reason) IsSet() bool { return r.word != "" }

// AsConsequence returns the same word at the lowest rank, for an object that only shows another's trouble.
func (r Reason) AsConsequence() Reason { return Reason{r.word, Consequence} }

// Depth returns the reason's rank.
func (r Reason) Depth() Depth { return r.depth }

// Depth says how near a reason is to a root cause. When several objects are not ready, the object with the deepest
// reason is reported.
type Depth int

// The depths, from the shallowest. A RootCause is a fault that causes faults in other objects.
const (
	Consequence Depth = iota
	InProgress
	Held
	Missing
	Faulty
	RootCause
)

// Reasons that follow from another object's trouble, or that say nothing yet.
var (
	// Loading is an object that cannot be judged until something has been read.
	Loading     = Reason{"Loading", Consequence}
	NoEndpoints = Reason{"NoEndpoints", Consequence}
	NoAddress   = Reason{"NoAddress", Consequence}
	// AwaitingOthers is an object that waits for other objects to pass the change on. Their reasons say more.
	AwaitingOthers = Reason{"AwaitingChange", Consequence}
	// Unexplained is an object whose controller reports bad health although all its children look ready. Usually the
	// controller has not caught up yet.
	Unexplained = Reason{"NotReady", Consequence}
	// AwaitingPods is an object that needs more pods of a workload, whose own reason says more.
	AwaitingPods = Reason{"NotReady", Consequence}
	// NoFault is a container that is shown only for its log.
	NoFault = Reason{"NoFault", Consequence}
)

// Reasons that say only that the object has not met the wait yet.
var (
	RollingOut        = Reason{"RollingOut", InProgress}
	NotReady          = Reason{"NotReady", InProgress}
	NotComplete       = Reason{"NotComplete", InProgress}
	Starting          = Reason{"Starting", InProgress}
	ContainerCreating = Reason{"ContainerCreating", InProgress}
	NotMet            = Reason{"NotMet", InProgress}
	NoCABundle        = Reason{"NoCABundle", InProgress}
	NoPods            = Reason{"NoPods", InProgress}
	LogNotMatched     = Reason{"LogNotMatched", InProgress}
	ConditionMissing  = Reason{"ConditionMissing", InProgress}
	ConditionNotMet   = Reason{"ConditionNotMet", InProgress}
	FieldMissing      = Reason{"FieldMissing", InProgress}
	ValueMismatch     = Reason{"ValueMismatch", InProgress}
	ExpressionFalse   = Reason{"ExpressionFalse", InProgress}
	NotDeleted        = Reason{"NotDeleted", InProgress}
	PodsRemain        = Reason{"PodsRemain", InProgress}
)

// Reasons that say what the object is waiting for.
var (
	NotObserved   = Reason{"NotObserved", Held}
	StaleStatus   = Reason{"StaleStatus", Held}
	NoStatus      = Reason{"NoStatus", Held}
	UnknownStatus = Reason{"UnknownStatus", Held}
	// OnlyAccepted is a status that says only that the controller has accepted the spec. Some kinds never report more,
	// and for other kinds it is the first of several steps.
	OnlyAccepted           = Reason{"OnlyAccepted", Held}
	Paused                 = Reason{"Paused", Held}
	Suspended              = Reason{"Suspended", Held}
	AwaitingPromotion      = Reason{"AwaitingPromotion", Held}
	Terminating            = Reason{"Terminating", Held}
	Malformed              = Reason{"Malformed", Held}
	SchedulingGated        = Reason{"SchedulingGated", Held}
	ReadinessGatesNotReady = Reason{"ReadinessGatesNotReady", Held}
)

// Reasons of something that is not there: an object or its whole kind, the expected change, or a node for a pod.
var (
	NotFound       = Reason{"NotFound", Missing}
	AwaitingChange = Reason{"AwaitingChange", Missing}
	Unschedulable  = Reason{"Unschedulable", Missing}
)

// Stuck states in which the change cannot reach a GitOps object.
var (
	SourceNotReady       = Reason{"SourceNotReady", Missing}
	DestinationNotReady  = Reason{"DestinationNotReady", Missing}
	SuspendedOnPath      = Reason{"Suspended", Missing}
	AwaitingSync         = Reason{"AwaitingSync", Missing}
	BlockedByEarlierSync = Reason{"BlockedByEarlierSync", Missing}
)

// Faults that other code compares against. Any other fault is made with Fault where it is found.
var (
	Superseded                 = Reason{"Superseded", Faulty}
	RolledBack                 = Reason{"RolledBack", Faulty}
	JobVanished                = Reason{"JobVanished", Faulty}
	OOMKilled                  = Reason{"OOMKilled", Faulty}
	ImagePullBackOff           = Reason{"ImagePullBackOff", Faulty}
	RunContainerError          = Reason{"RunContainerError", Faulty}
	CreateContainerConfigError = Reason{"CreateContainerConfigError", Faulty}
	// FailOnGrace is an object for which a fail-on condition holds, and has not held for fail-on-grace yet.
	FailOnGrace = Reason{"FailOnGrace", Faulty}
	// InvalidInput is an error in the user's input. Some such errors show only when a condition is evaluated on an
	// object.
	InvalidInput = Reason{"InvalidInput", Faulty}
	// BadReleaseRecord is a release whose record cannot be read. It ends the wait with an error.
	BadReleaseRecord = Reason{"BadReleaseRecord", Faulty}
)
