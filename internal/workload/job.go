package workload

import "github.com/kubewait/kubewait/internal/object"

// Job is the part of a Job that the rules read.
type Job struct {
	Spec struct {
		Completions *int          `json:"completions"`
		Suspend     bool          `json:"suspend"`
		TTL         *int          `json:"ttlSecondsAfterFinished"`
		Selector    labelSelector `json:"selector"`
	} `json:"spec"`
	Status struct {
		Active    int `json:"active"`
		Ready     int `json:"ready"`
		Succeeded int `json:"succeeded"`
		Failed    int `json:"failed"`
	} `json:"status"`
}

// JobResult is the Complete or Failed condition that is True, if the Job has one.
func JobResult(o *object.Object) object.Condition {
	for _, kind := range []string{"Failed", "Complete"} {
		if c := o.Status().Conditions.Get(kind); c.True() {
			c.Type = kind
			return c
		}
	}
	return object.Condition{}
}

// HasTTL reports whether a Job is deleted some time after it has finished.
func HasTTL(o *object.Object) bool {
	j, _ := object.As[Job](o)
	return j.Spec.TTL != nil
}
