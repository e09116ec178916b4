package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

func inPhase(phases ...string) func(*Input) verdict.Verdict {
	return func(in *Input) verdict.Verdict {
		phase := in.Object.Status().Phase
		if slices.Contains(phases, phase) {
			return verdict.Metf("it is %s", phase)
		}
		return verdict.Pendingf(verdict.NotReady, "it is %s, not %s", cmp.Or(phase, "in no phase"), strings.Join(phases, " or "))
	}
}

func hasCondition(kind string) func(*Input) verdict.Verdict {
	return func(in *Input) verdict.Verdict {
		return condition.Status{Type: kind, Status: "True"}.Evaluate(in.Subject)
	}
}

func signingRequestReady(in *Input) verdict.Verdict {
	request, _ := object.As[struct {
		Status struct {
			Certificate string `json:"certificate"`
		} `json:"status"`
	}](in.Object)
	switch failure := signingRequestFailure(in); {
	case failure.Reason.IsSet():
		return verdict.Pendingf(failure.Reason, "%s", failure.Message)
	case request.Status.Certificate != "":
		return verdict.Metf("its certificate has been issued")
	case in.Object.Status().Conditions.Get("Approved").True():
		return verdict.Pendingf(verdict.NotReady, "it is approved, and its signer has not issued a certificate")
	}
	return verdict.Pendingf(verdict.NotReady, "it has not been approved").WithAdvice("kubectl certificate approve " + in.Key.Name)
}

// signingRequestFailure fails on Denied and Failed, which the API never lets anyone remove.
func signingRequestFailure(in *Input) verdict.Verdict {
	for _, kind := range []string{"Denied", "Failed"} {
		if c := in.Object.Status().Conditions.Get(kind); c.True() {
			return verdict.Failedf(verdict.Fault(kind), "it has %s", c)
		}
	}
	return verdict.Verdict{}
}

// secretReady waits for the token of a service account, which a controller fills in. Only the metadata of other Secrets
// is read.
func secretReady(in *Input) verdict.Verdict {
	secret := in.Object
	if !secret.NamesServiceAccount {
		return verdict.Metf("it exists")
	}
	if !in.Local {
		found, access := in.Related.Find(lookup.Query{Kind: kinds.Secret, Namespace: in.Key.Namespace, Name: in.Key.Name, Whole: true})
		if access == lookup.Denied {
			return verdict.Metf("it exists")
		} else if len(found) == 0 {
			return lookup.Reading("token")
		}
		secret = found[0]
	}
	fields := object.ValueOf(secret.Unstructured(kinds.Secret))
	if fields.Key("type").Text() == "kubernetes.io/service-account-token" && fields.Get("data.token").Empty() {
		return verdict.Pendingf(verdict.NotReady, "it has no token yet").WithAdvice("check that its service account exists")
	}
	return verdict.Metf("it exists")
}

func budgetReady(in *Input) verdict.Verdict {
	if v, behind := in.Unobserved(); behind {
		return v
	}
	return verdict.Metf("its controller has seen it")
}

type pvc struct {
	Spec struct {
		StorageClass string `json:"storageClassName"`
		Volume       string `json:"volumeName"`
		Resources    struct {
			Requests storage `json:"requests"`
		} `json:"resources"`
	} `json:"spec"`
	Status struct {
		Capacity storage `json:"capacity"`
	} `json:"status"`
}

type storage struct {
	Storage string `json:"storage"`
}

func pvcReady(in *Input, c *pvc) verdict.Verdict {
	v := inPhase("Bound")(in).WithNote(resizeNote(in.Object))
	// The scheduler sets this annotation once a pod uses the PVC. From then on the PVC waits for the provisioner, and
	// must become Bound.
	consumed := in.Object.Annotation("volume.kubernetes.io/selected-node") != ""
	if in.Object.Status().Phase != "Pending" || c.Spec.StorageClass == "" || c.Spec.Volume != "" || consumed {
		return v
	}
	classes, _ := in.Related.Find(lookup.Query{Kind: kinds.StorageClass, Name: c.Spec.StorageClass})
	if len(classes) == 0 {
		return v
	}
	class, _ := object.As[struct {
		Mode string `json:"volumeBindingMode"`
	}](classes[0])
	if class.Mode == "WaitForFirstConsumer" {
		return verdict.Metf("it is Pending").WithNote("it is bound only when a pod first uses it")
	}
	return v
}
