package flux

import (
	"testing"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

// kustomize-controller leaves status.observedGeneration as it was when it refuses a spec. The object is hand-made.
func TestKustomizationThatIsRefusedFails(t *testing.T) {
	const refused = `reason: AccessDenied, message: cross-namespace references have been blocked, observedGeneration: 1`
	judge.New(t, check.NewTable(Kinds()), `{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a, generation: 1},
		status: {observedGeneration: -1, conditions: [{type: Stalled, status: "True", `+refused+`}, {type: Ready, status: "False", `+refused+`}]}}`,
	).Requires(verdict.Failed, "Stalled", "cross-namespace")
}
