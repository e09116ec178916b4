package verdict

import (
	"fmt"
	"slices"
)

// Gap is something that a pass leaves unchecked. It gets a warning, and fails a strict wait.
type Gap struct {
	Reason  Reason
	Message string
}

// The reasons that only gaps have. Gaps also use some reasons from reason.go, such as Paused, Suspended and RolledBack.
var (
	Forbidden        = Fault("Forbidden")
	OtherCluster     = Fault("OtherCluster")
	OutsideTree      = Fault("OutsideTree")
	TooDeep          = Fault("TooDeep")
	LastSyncFailed   = Fault("LastSyncFailed")
	MovingReference  = Fault("MovingReference")
	EmptyExpectation = Fault("EmptyExpectation")
	NotApplied       = Fault("NotApplied")
	NoRule           = Fault("NoRule")
	ImageDiffers     = Fault("ImageDiffers")
	MissingBackend   = Fault("MissingBackend")
)

// Gapf returns a gap.
func Gapf(reason Reason, format string, args ...any) Gap {
	return Gap{reason, fmt.Sprintf(format, args...)}
}

// WithGap returns the verdict with one more gap.
func (v Verdict) WithGap(reason Reason, format string, args ...any) Verdict {
	v.Gaps = append(slices.Clip(v.Gaps), Gapf(reason, format, args...))
	return v
}

// Skipped returns the verdict on an object that is not checked at all.
func Skipped(reason Reason, why string) Verdict {
	return Verdict{State: Unchecked, Message: "it was not checked", Note: why}.WithGap(reason, "%s", why)
}
