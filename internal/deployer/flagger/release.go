package flagger

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/diff"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/pattern"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// release holds what Flagger would analyse now, and what it has promoted.
type release struct {
	isLoading, isAtRest bool
	// target and primary are the workloads' templates without Flagger's own changes. Each is nil if it was not read.
	target, primary *object.Template
	configs         []config
}

// config is a ConfigMap or a Secret that Flagger tracks, because the target's pods read it.
type config struct {
	// label is as in "configmap/settings".
	label string
	// tracked is the checksum that Flagger has last seen, and present is "" if the object could not be read.
	tracked, present string
	access           lookup.Access
}

func readRelease(v *deploy.View) *release {
	r := &release{isAtRest: isAtRest(v.Custom)}
	target, isWorkload := targetOf(v.Custom)
	if !isWorkload || !v.Follow || !v.ReadsObject {
		return r
	}
	var targetAccess, primaryAccess lookup.Access
	r.target, targetAccess = readTemplate(v, target)
	r.primary, primaryAccess = readTemplate(v, primaryOf(target))
	r.isLoading = targetAccess == lookup.Loading || primaryAccess == lookup.Loading
	tracked := v.Custom.Status.Key("trackedConfigs")
	for _, label := range tracked.Keys() {
		present, access := checksumOf(v, label)
		r.configs = append(r.configs, config{label, tracked.Key(label).Text(), present, access})
		r.isLoading = r.isLoading || access == lookup.Loading
	}
	return r
}

// template returns the target's pod template, so that the Canary waits for an expected image as its target does.
func template(v *deploy.View) *object.Template {
	if target, isWorkload := targetOf(v.Custom); isWorkload && v.Follow && v.ReadsImages {
		if t, _ := readTemplate(v, target); t != nil {
			return t
		}
	}
	return &object.Template{}
}

func readTemplate(v *deploy.View, w custom.Managed) (*object.Template, lookup.Access) {
	found, access := v.Related.Find(lookup.Query{Kind: w.Kind.Guess(), Namespace: w.Namespace, Name: w.Name, Purpose: lookup.Purpose{Followed: true}})
	if len(found) == 0 {
		return nil, access
	}
	t, _ := object.As[object.Templated](found[0]) // a malformed one is an empty template
	return withoutFlaggersChanges(t.Template()), access
}

// These patterns find Flagger's -primary suffix in a pod spec. A name may end in -primary to begin with, so they match
// every repetition.
var (
	suffixes      = pattern.Lazy(`(?:-primary)+"`)
	renamedConfig = pattern.Lazy(`("(?:name|secretName)":"[^"]*?)(?:-primary)+"`)
)

// withoutFlaggersChanges makes a primary's template comparable with its target's. Flagger appends -primary to the names
// of ConfigMaps and Secrets and to some labels, adds one annotation, and drops Flux's labels and annotations. It scales
// a DaemonSet down with a node selector.
func withoutFlaggersChanges(t *object.Template) *object.Template {
	var spec map[string]json.RawMessage
	var selector map[string]string
	_ = json.Unmarshal(renamedConfig().ReplaceAll(t.Spec, []byte(`$1"`)), &spec) // a malformed spec is empty
	for _, name := range []string{"affinity", "topologySpreadConstraints"} {     // their selectors have the pods' own label
		if spec[name] != nil {
			spec[name] = suffixes().ReplaceAll(spec[name], []byte(`"`))
		}
	}
	_ = json.Unmarshal(spec["nodeSelector"], &selector)
	delete(selector, "flagger.app/scale-to-zero")
	delete(spec, "nodeSelector")
	if len(selector) > 0 {
		spec["nodeSelector"], _ = json.Marshal(selector)
	}
	original := func(copied map[string]string) map[string]string {
		kept := maps.Clone(copied)
		maps.DeleteFunc(kept, func(name, _ string) bool { return name == "flagger-id" || strings.Contains(name, "toolkit.fluxcd.io") })
		return kept
	}
	plain := &object.Template{}
	plain.Spec, _ = json.Marshal(spec) // what was decoded encodes again
	plain.Meta.Labels, plain.Meta.Annotations = original(t.Meta.Labels), original(t.Meta.Annotations)
	for name, value := range plain.Meta.Labels {
		for strings.HasSuffix(value, workload.PrimarySuffix) {
			value = strings.TrimSuffix(value, workload.PrimarySuffix)
		}
		plain.Meta.Labels[name] = value
	}
	return plain
}

// checksumOf reads a ConfigMap or a Secret, and computes the checksum that Flagger puts in status.trackedConfigs.
func checksumOf(v *deploy.View, label string) (string, lookup.Access) {
	kindName, name, _ := strings.Cut(label, "/")
	kind, key := kinds.ConfigMap, object.Key{Namespace: v.Namespace, Name: name}
	if kindName == "secret" {
		kind = kinds.Secret
	}
	if !key.IsValid() || v.Excludes(object.Ref{Kind: kind.Ref(), Key: key}) {
		return "", lookup.Known
	}
	found, access := v.Related.Find(lookup.Query{Kind: kind, Namespace: v.Namespace, Name: name, Whole: true, Purpose: lookup.Purpose{Optional: true}})
	if len(found) == 0 {
		return "", access
	}
	held, _ := object.As[struct {
		Data map[string]string `json:"data"`
	}](found[0])
	data, _ := json.Marshal(held.Data) // a map of strings always encodes
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:8]), access
}

// templateChanges lists how the target's template differs from the one that was promoted.
func (r *release) templateChanges() []string {
	if r.target == nil || r.primary == nil {
		return nil
	}
	// People restart the primary by hand, which promotes nothing.
	const restartedAt = "kubectl.kubernetes.io/restartedAt"
	primary := *r.primary
	if r.target.Meta.Annotations[restartedAt] == "" || r.target.Meta.Annotations[restartedAt] < primary.Meta.Annotations[restartedAt] {
		primary.Meta.Annotations = maps.Clone(primary.Meta.Annotations)
		delete(primary.Meta.Annotations, restartedAt)
		if at := r.target.Meta.Annotations[restartedAt]; at != "" {
			primary.Meta.Annotations[restartedAt] = at
		}
	}
	if primary.Fingerprint() == r.target.Fingerprint() {
		return nil
	}
	if changes := diff.Templates(&primary, r.target); len(changes) > 0 {
		return changes
	}
	return []string{"its pod template"}
}

// unnoticed lists the changes that will make Flagger start an analysis at its next check. After a failure the template
// differs from the promoted template anyway, so only ConfigMaps and Secrets are compared then.
func (r *release) unnoticed() (changes []string) {
	if r.isAtRest {
		changes = r.templateChanges()
	}
	for _, c := range r.configs {
		if c.present != "" && c.present != c.tracked {
			changes = append(changes, c.label)
		}
	}
	return changes
}

// isReverted reports whether the target has gone back to what was promoted, after a failed analysis. Flagger starts no
// analysis for a revert, so the phase stays Failed. Config that may not be read is a gap, and is not compared.
func (r *release) isReverted(v *deploy.View) bool {
	return !r.isAtRest && !r.isLoading && r.target != nil && r.primary != nil && !r.failedDuringWait(v) && len(r.unpromoted(v)) == 0
}

// unpromoted lists how the target's template and config differ from the primary's, once Flagger has begun on them.
func (r *release) unpromoted(v *deploy.View) []string {
	if r.isAtRest {
		return nil
	}
	changes := r.templateChanges()
	for _, c := range r.configs {
		if promoted, _ := checksumOf(v, c.label+workload.PrimarySuffix); promoted != "" && c.present != "" && promoted != c.present {
			changes = append(changes, c.label)
		}
	}
	return changes
}

// failedDuringWait reports whether a Canary in the phase Failed was seen earlier in another phase, with the same
// template and config.
func (r *release) failedDuringWait(v *deploy.View) bool {
	first := deploy.Remembered[firstObservation](v)
	return first.phase != "" && first.phase != "Failed" && first.release == r.identity()
}

// identity changes whenever Flagger has something new to analyse.
func (r *release) identity() (text string) {
	if r.target != nil {
		text = fmt.Sprint(r.target.Fingerprint())
	}
	for _, c := range r.configs {
		text += " " + c.present
	}
	return text
}

// gaps names the config that may not be read.
func (r *release) gaps() (gaps []verdict.Gap) {
	const unseen = "%s may not be read, so a change to it alone passes before Flagger has analysed it"
	for _, c := range r.configs {
		if c.access == lookup.Denied {
			gaps = append(gaps, verdict.Gapf(verdict.Forbidden, unseen, c.label))
		}
	}
	return gaps
}
