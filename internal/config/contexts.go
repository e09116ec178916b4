package config

import (
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/check"
)

// NamedContext is a kubeconfig context that an input names.
type NamedContext struct {
	Name string
	// Locate prefixes an error with the input, line or variable that names the context.
	Locate func(error) error
}

// clusterContexts parses the cluster-contexts input.
func (c *Config) clusterContexts() (contexts check.ClusterContexts, err error) {
	if c.ThroughArgoCD() { // Argo CD reaches every cluster itself
		return nil, nil
	}
	locate := func(err error) error { return &inputError{"cluster-contexts", err} }
	for _, line := range c.ClusterContexts {
		// A context's name can have spaces and commas, so a line is split only where that gives whole pairs.
		pairs := items(List{line})
		if slices.ContainsFunc(pairs, func(pair string) bool { return !strings.Contains(strings.Trim(pair, "="), "=") }) {
			pairs = []string{strings.TrimPrefix(line, "- ")}
			if parts := strings.Split(pairs[0], ","); strings.Count(line, "=") == len(parts) {
				pairs = parts
			}
		}
		for _, pair := range pairs {
			destination, name, _ := strings.Cut(pair, "=")
			destination, name = strings.Trim(destination, " \t\"'"), strings.Trim(name, " \t\"'")
			if destination == "" || name == "" {
				return nil, invalid("cluster-contexts", "%.300q is not DESTINATION=CONTEXT; give the name or the server that an "+
					"Application deploys to, or the name of Flux's kubeconfig Secret, and then a context, as in prod-eu=eu", pair)
			}
			if before, given := contexts.For(destination); given && before != name {
				return nil, invalid("cluster-contexts", "%.300q has two contexts, %.300q and %.300q; give one", destination, before, name)
			}
			contexts = contexts.With(destination, name)
			c.Contexts = append(c.Contexts, NamedContext{name, locate})
		}
	}
	return contexts, nil
}
