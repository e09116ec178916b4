package verdict

// Role is what an object's verdict does to that of the object that manages it.
type Role int

const (
	// Explains means that the object is only shown.
	Explains Role = iota
	// CanFail means that the object can fail its parent while the parent is not ready itself.
	CanFail
	// Required means that the object must be ready too, and that its failure is its parent's.
	Required
)

// The reasons of a change that has not arrived, or has been replaced.
const (
	AwaitingChange = "AwaitingChange"
	Superseded     = "Superseded"
	RolledBack     = "RolledBack"
)

// Depth says how near a reason is to a root cause. Of several objects that are not ready, the deepest is reported.
type Depth int

const (
	// Consequence is a reason that follows from another object's trouble, such as a Service with no endpoints.
	Consequence Depth = iota
	// InProgress is a reason that says only that the object is not there yet.
	InProgress
	// Held is a reason that says what the object is waiting for.
	Held
	// Missing is an object or a change that is not there, or a pod that has no node.
	Missing
	// Fault is a crash state, or a failure that a controller reports.
	Fault
	// RootFault is a fault that causes those of other objects.
	RootFault
)

// DepthOf ranks a reason. One that it does not list is a controller's or the kubelet's word for a fault.
func DepthOf(reason string) Depth {
	switch reason {
	case "", Loading, "NoEndpoints", "NoAddress":
		return Consequence
	case "RollingOut", "NotReady", "NotComplete", "Starting", "NotMet", "ReleasePending", "NoCABundle", "NoPods", "LogNotMatched",
		"ConditionMissing", "ConditionNotMet", "FieldMissing", "ValueMismatch", "ExpressionFalse", "NotDeleted", "PodsRemain":
		return InProgress
	case "NotObserved", "StaleStatus", "NoStatus", "UnknownStatus", "OnlyAccepted", "Paused", "Suspended", "AwaitingPromotion", "Terminating", "Malformed",
		"SchedulingGated", "ReadinessGatesNotReady":
		return Held
	case NotFound, AwaitingChange, "Unschedulable":
		return Missing
	case "StorageClassNotFound":
		return RootFault
	}
	return Fault
}
