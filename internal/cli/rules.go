package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deployer"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/suggest"
)

const rulesHeading = `# These kinds have a built-in rule, and a * stands for any text. "kubewait help rules KIND.GROUP"
# prints one, which you can edit and give to --rules.
`

const deployersHeading = `
# These kinds carry a change on to pods, so their rules are in Go. One that you give to --rules
# still takes the place of their readiness.
`

// rulesHelp returns the text of a kind's built-in rule. If name is empty, it lists the kinds that have a rule.
func rulesHelp(name string) (string, error) {
	var builtin custom.Builtin
	written, inGo := byGroup(builtin.Names()), byGroup(deployer.Table().Deployers())
	if name == "" {
		return rulesHeading + strings.Join(written, "\n") + "\n" + deployersHeading + strings.Join(inGo, "\n") + "\n", nil
	}
	all := slices.Concat(written, inGo)
	candidates := slices.DeleteFunc(slices.Clone(all), func(each string) bool {
		return !isNameOf(each, name)
	})
	switch {
	case len(candidates) == 0 && len(kinds.Builtin().Resolve(kinds.Ref{Kind: name})) > 0:
		return fmt.Sprintf("# %s is part of Kubernetes, so its rule is in Go and cannot be printed.\n", name), nil
	case len(candidates) > 1:
		return "", fmt.Errorf("help rules: %q is a kind of several groups; name one of %s", name, strings.Join(candidates, ", "))
	case len(candidates) == 1:
		name = candidates[0]
	}
	if slices.Contains(inGo, name) {
		return fmt.Sprintf("# %s carries a change on to pods, so its rule is in Go and cannot be printed.\n", name), nil
	}
	kindName, group, _ := strings.Cut(name, ".")
	kind := kinds.Of(group+"/v1", kindName)
	rule := builtin.For(kind)
	if rule == nil {
		nearest := slices.MinFunc(all, func(a, b string) int { return distance(name, a) - distance(name, b) })
		return "", fmt.Errorf("help rules: %q has no rule, so the general rule judges it; the nearest kind with a rule is %s", name, nearest)
	}
	return rule.Text(kind)
}

// isNameOf reports whether typed names the kind. It accepts the kind or its plural, with or without the group.
func isNameOf(kindAndGroup, typed string) bool {
	kind, group, _ := strings.Cut(strings.ToLower(kindAndGroup), ".")
	typedKind, typedGroup, hasGroup := strings.Cut(strings.ToLower(typed), ".")
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind})
	return (typedKind == kind || typedKind == plural.Resource) && (!hasGroup || typedGroup == group)
}

// distance is the edit distance between two names. It ignores the group if the user typed no group.
func distance(typed, name string) int {
	if !strings.Contains(typed, ".") {
		name, _, _ = strings.Cut(name, ".")
	}
	return suggest.Distance(strings.ToLower(typed), strings.ToLower(name))
}

func byGroup(names []string) []string {
	slices.SortFunc(names, func(a, b string) int {
		_, groupOfA, _ := strings.Cut(a, ".")
		_, groupOfB, _ := strings.Cut(b, ".")
		return cmp.Or(cmp.Compare(groupOfA, groupOfB), cmp.Compare(a, b))
	})
	return names
}
