package check

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
)

// Exclusion is an item of exclude: KIND or KIND/NAME, in lower case, where * stands for any text.
type Exclusion struct{ kind, name string }

// ParseExclusion reads an item of exclude.
func ParseExclusion(text string) (Exclusion, error) {
	kind, name, named := strings.Cut(strings.ToLower(text), "/")
	allowed := func(part string) bool {
		return part != "" && strings.Trim(part, "abcdefghijklmnopqrstuvwxyz0123456789.-:_*") == ""
	}
	if !allowed(kind) || named && !allowed(name) {
		return Exclusion{}, fmt.Errorf("%.300q is not KIND or KIND/NAME; use ingress, job/backup-* or */canary", text)
	}
	return Exclusion{kind, cmp.Or(name, "*")}, nil
}

// Excludes reports whether exclude leaves an object out. catalog knows the short names of custom kinds, and may be nil.
func (r *Rules) Excludes(kind kinds.Resource, name string, catalog *kinds.Catalog) bool {
	matches := func(pattern, text string) bool {
		ok, _ := path.Match(pattern, strings.ToLower(text)) // ParseExclusion lets no malformed pattern through
		return ok
	}
	return slices.ContainsFunc(r.Exclude, func(x Exclusion) bool {
		if !matches(x.name, name) {
			return false
		}
		ref := kinds.Ref{Kind: x.kind}
		return slices.ContainsFunc([]string{kind.Kind, kind.Plural, kind.Singular(), kind.String()}, func(text string) bool { return matches(x.kind, text) }) ||
			slices.ContainsFunc(kinds.Builtin().Resolve(ref), kind.Is) || catalog != nil && slices.ContainsFunc(catalog.Resolve(ref), kind.Is)
	})
}

// excludesChild reports whether exclude leaves out an object that the judged object lists. It also returns true while
// discovery of the object's kind is still loading.
func (in *Input) excludesChild(ref object.Ref) bool {
	if len(in.Exclude) == 0 {
		return false
	}
	// Only discovery knows a custom kind's short names. Returning true is safe, because no wait passes while discovery
	// is loading.
	if !in.Local {
		if _, access := in.Related.Resolve(ref.Kind); access == lookup.Loading {
			return true
		}
	}
	return in.Excludes(ref.Kind.Guess(), ref.Name, in.Catalog)
}
