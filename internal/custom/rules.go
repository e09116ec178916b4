package custom

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kubewait/kubewait/internal/kinds"
)

// families lists every family's rules. Each is in the file of its name, with fixtures in testdata under that name.
func families() map[string]table {
	return map[string]table{
		"argocd": argoCDRules(), "rollouts": argoRolloutsRules(), "workflows": argoWorkflowsRules(), "flux": fluxRules(), "flagger": flaggerRules(),
		"certificates": certificateRules(), "secrets": secretRules(), "gateway": gatewayRules(), "crossplane": crossplaneRules(),
		"clusterapi": clusterAPIRules(), "serving": servingRules(), "strimzi": strimziRules(), "cloudnativepg": cloudNativePGRules(),
		"storage": storageRules(), "prometheus": prometheusRules(), "openshift": openShiftRules(), "runs": runRules(),
		"aws": awsRules(), "gatekeeper": gatekeeperRules(),
	}
}

// ruleIndex has the rules by "GROUP KIND". patterns are the keys that have a *, the longest first.
type ruleIndex struct {
	byKey    map[string]rule
	patterns []string
}

var index = sync.OnceValue(func() ruleIndex {
	idx := ruleIndex{byKey: map[string]rule{}}
	for _, family := range families() {
		for key, r := range family {
			names := strings.Fields(key)
			for _, kind := range names[1:] {
				idx.byKey[names[0]+" "+kind] = r
				if strings.Contains(names[0]+kind, "*") {
					idx.patterns = append(idx.patterns, names[0]+" "+kind)
				}
			}
		}
	}
	slices.SortFunc(idx.patterns, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return idx
})

// ruleKey returns the key of the kind's own rule, or else of the most specific pattern that covers the kind.
func ruleKey(kind kinds.Resource) (string, bool) {
	key := kind.Group + " " + kind.Kind
	if _, ok := index().byKey[key]; ok {
		return key, true
	}
	for _, pattern := range index().patterns {
		if ok, _ := path.Match(pattern, key); ok { // no pattern is malformed
			return pattern, true
		}
	}
	return "", false
}

func ruleFor(kind kinds.Resource) (rule, bool) {
	key, ok := ruleKey(kind)
	return index().byKey[key], ok
}

// Kinds lists the kinds that have a rule, each as its group, a space and its name. Either may have a * in it.
func Kinds() []string { return slices.Sorted(maps.Keys(index().byKey)) }
