package config

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubewait/kubewait/internal/deployer/helm"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/wait"
)

const targetForms = "use deploy/web job/migrate, or deploy web api, or deploy,sts with a selector or all"

// parseTargets reads one line of targets, in any of kubectl's forms.
func parseTargets(line string) ([]wait.Target, error) {
	malformed := func(why string) error { return invalid("targets", "%q %s; %s", line, why, targetForms) }
	commas := func(r rune) bool { return r == ',' }
	parts := strings.Split(strings.TrimPrefix(line, "- "), ",") // a block of lines is often written as a YAML list
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	words := strings.Fields(strings.Join(parts, ","))
	items := strings.FieldsFunc(strings.Join(words, ","), commas)
	if len(items) == 0 {
		return nil, malformed("names nothing")
	}

	var targets []wait.Target
	if strings.Contains(line, "/") {
		for _, item := range items {
			kind, name, ok := strings.Cut(item, "/")
			if !ok || name == "" {
				return nil, malformed(fmt.Sprintf("has %q, which is not kind/name", item))
			}
			ref := kinds.Ref{Kind: kind}
			if strings.EqualFold(kind, helm.Kind.Kind+"."+helm.Kind.Group) { // as standard output names a release
				ref = helm.Kind.Ref()
			}
			targets = append(targets, wait.Target{Kind: ref, Name: name})
		}
	} else {
		typed := strings.FieldsFunc(words[0], commas)
		names := items[len(typed):]
		if len(names) == 0 {
			names = []string{""}
		}
		if len(typed) == 0 || len(typed)*len(names) > maxTargets {
			return nil, malformed(fmt.Sprintf("must name from 1 to %d objects", maxTargets))
		}
		for _, kind := range typed {
			for _, name := range names {
				targets = append(targets, wait.Target{Kind: kinds.Ref{Kind: kind}, Name: name})
			}
		}
	}
	for i := range targets {
		if err := normaliseTarget(&targets[i]); err != nil {
			return nil, malformed(err.Error())
		}
	}
	return targets, nil
}

// normaliseTarget validates the parts of a target that go into a URL, and lower-cases names that cannot have capitals.
func normaliseTarget(t *wait.Target) (err error) {
	kind := strings.ToLower(t.Kind.Kind)
	if kind == "" || kind[0] == '.' || kind[0] == '-' || t.Kind.APIVersion != "" && strings.Contains(kind, ".") ||
		strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz0123456789.-") != "" {
		return fmt.Errorf("has %q, which cannot be a kind", t.Kind.Kind)
	}
	if len(t.Name) > 253 || t.Name == "." || t.Name == ".." || strings.ContainsAny(t.Name, "/%") {
		return fmt.Errorf("has %q, which cannot be a name", t.Name)
	}
	// Only these kinds allow names that are not DNS names. For any other kind an invalid name is refused, since the
	// object could never appear and a wait for its deletion would always pass.
	allowsAnyName := slices.ContainsFunc([]string{"role", "csr", "certificatesigningrequest", "pdb", "poddisruptionbudget", "event", "ipaddress", "identit", "user", "group", "imagestream"},
		func(word string) bool { name, _, _ := strings.Cut(kind, "."); return strings.Contains(name, word) })
	if !allowsAnyName {
		if t.Name = strings.ToLower(t.Name); strings.Trim(t.Name, "abcdefghijklmnopqrstuvwxyz0123456789.-:_") != "" {
			return fmt.Errorf("has %q, which cannot be a name (for a pattern, use a selector)", t.Name)
		}
	}
	if t.Namespace, err = normaliseNamespace(t.Namespace); err != nil {
		return fmt.Errorf("has a bad namespace: %w", err)
	}
	return nil
}

func normaliseNamespace(name string) (string, error) {
	if name = strings.ToLower(name); name != "" && len(validation.IsDNS1123Label(name)) > 0 {
		return "", fmt.Errorf("%q cannot be a namespace; use letters, digits and hyphens, as in my-shop", name)
	}
	return name, nil
}
