// Package helm judges a Helm release by the record that Helm keeps of each revision. A record also holds the release's
// values and every Secret of its chart, so only identities, images and the state are taken from it.
package helm

import (
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/manifest"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/quote"
)

// Kind stands for a release among the targets. No cluster serves it.
var Kind = kinds.Resource{Group: "helm.sh", Version: "v3", Kind: "Release", Plural: "releases", Namespaced: true}

// The states of a revision that kubewait acts on. A state that begins with "pending-" means that Helm is still working.
const (
	Deployed        = "deployed"
	Failed          = "failed"
	Uninstalled     = "uninstalled"
	Uninstalling    = "uninstalling"
	PendingRollback = "pending-rollback"
)

// Record is what kubewait reads of one revision.
type Record struct {
	Status, Description string
	// Namespace is the default namespace of the manifest's objects.
	Namespace string
	Chart     Chart
	// Deleted is when the release was uninstalled.
	Deleted time.Time
	// Objects are the objects of the manifest.
	Objects []Object
	// Hooks are the hooks that this revision has started and that have not succeeded. For a deployed revision they are
	// only its tests.
	Hooks []Hook
}

// Chart identifies a revision's chart.
type Chart struct {
	Name       string `json:"name"`
	Version    string `json:"version"`
	AppVersion string `json:"appVersion,omitempty"`
}

// Object is one object of a manifest. Its namespace is empty where the chart names none.
type Object struct {
	Kind kinds.Ref
	object.Key
	Images []string
	// Kept is set for an object that Helm is told to leave when the release is uninstalled.
	Kept bool
}

// Hook is a hook's object, and whether Helm has seen it fail.
type Hook struct {
	Object
	Failed bool
}

// IsRollback reports whether `helm rollback` made the revision.
func (r *Record) IsRollback() bool {
	return r.Status == PendingRollback || strings.HasPrefix(r.Description, "Rollback ")
}

// hasFailed also holds for a failed revision that a rollback has since marked as superseded.
func (r *Record) hasFailed() bool {
	return r.Status == Failed || strings.Contains(r.Description, "failed")
}

// maxValuesBytes is the size of the largest values that are decoded.
const maxValuesBytes = 1 << 20

// stored is the JSON of a record, less the fields that are skipped.
type stored struct {
	Info struct {
		Status      string           `json:"status"`
		Description string           `json:"description"`
		Began       object.Timestamp `json:"last_deployed"`
		Deleted     object.Timestamp `json:"deleted"`
	} `json:"info"`
	Chart struct {
		Metadata Chart `json:"metadata"`
	} `json:"chart"`
	Namespace string       `json:"namespace"`
	Manifest  string       `json:"manifest"`
	Hooks     startedHooks `json:"hooks"`
	// Values are decoded only to keep them out of the description of a failure.
	Values jsontext.Value `json:"config"`
}

type storedHook struct {
	Manifest string   `json:"manifest"`
	Events   []string `json:"events"`
	LastRun  struct {
		Started object.Timestamp `json:"started_at"`
		Phase   string           `json:"phase"`
	} `json:"last_run"`
}

// startedHooks keeps only the hooks that are running or have failed.
type startedHooks []storedHook

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (list *startedHooks) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	const maxHooks, largestHook = 10_000, 4 << 20
	if dec.PeekKind() != '[' {
		return dec.SkipValue()
	}
	_, err := dec.ReadToken()
	for n := 0; err == nil && dec.PeekKind() != ']'; n++ {
		var hook storedHook
		var text jsontext.Value
		if text, err = dec.ReadValue(); err != nil || n == maxHooks || len(text) > largestHook {
			return cmp.Or(err, errDamaged)
		}
		err = json.Unmarshal(text, &hook, object.Tolerant())
		if hook.LastRun.Phase == "Running" || hook.LastRun.Phase == "Failed" {
			*list = append(*list, hook)
		}
	}
	if err == nil {
		_, err = dec.ReadToken()
	}
	return err
}

// These errors quote nothing, since any part of a record may be a secret.
var (
	errDamaged  = errors.New("it is not base64 of gzip of a release's JSON")
	errTooLarge = fmt.Errorf("it unpacks to more than %d MiB, which is the limit", manifest.MaxBytes>>20)
	errManifest = errors.New("its manifest is not YAML of Kubernetes objects, or is past a limit on manifests")
)

// Read decodes the record in a Secret or a ConfigMap. If whole is true, it also reads the images and the resource
// policy of each object.
func Read(kind kinds.Resource, storage *object.Object, whole bool) (*Record, error) {
	doc, err := object.As[struct {
		Data struct {
			Release string `json:"release"`
		} `json:"data"`
	}](storage)
	if err != nil {
		return nil, errDamaged
	}
	var text io.Reader = strings.NewReader(doc.Data.Release)
	if kind.Is(kinds.Secret) {
		text = base64.NewDecoder(base64.StdEncoding, text)
	}
	return Decode(text, whole)
}

// Decode reads a record from the text that Helm stores.
func Decode(text io.Reader, whole bool) (*Record, error) {
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, text))
	if err != nil {
		return nil, errDamaged
	}
	limited := &io.LimitedReader{R: unpacked, N: manifest.MaxBytes + 1}
	var s stored
	err = json.UnmarshalRead(limited, &s, object.Tolerant())
	switch {
	case limited.N == 0:
		return nil, errTooLarge
	case err != nil || s.Info.Status == "":
		return nil, errDamaged
	}
	r := &Record{
		Status: s.Info.Status, Description: s.Info.Description, Namespace: s.Namespace, Chart: s.Chart.Metadata, Deleted: s.Info.Deleted.Time(),
	}
	var values any
	if r.hasFailed() && len(s.Values) <= maxValuesBytes {
		_ = json.Unmarshal(s.Values, &values, object.Tolerant()) // a record may have none
	}
	r.Description = quote.Message(r.Description, quote.SecretsIn(values)...)
	reader := &manifest.Reader{Whole: whole, Lenient: true}
	if r.Objects, err = objectsOf(reader, s.Manifest); err != nil {
		return nil, err
	}
	reader.Whole = true // which also keeps the hooks of every event
	for _, hook := range s.Hooks {
		// A rollback copies the hooks of the revision that it goes back to, with the results of their last runs.
		if hook.LastRun.Started.Time().Before(s.Info.Began.Time()) || r.Status == Deployed && !slices.Contains(hook.Events, "test") {
			continue
		}
		objects, err := objectsOf(reader, hook.Manifest)
		if err != nil {
			return nil, err
		}
		for _, o := range objects {
			r.Hooks = append(r.Hooks, Hook{o, hook.LastRun.Phase == "Failed"})
		}
	}
	return r, nil
}

func objectsOf(reader *manifest.Reader, text string) ([]Object, error) {
	entries, err := reader.ReadText(text)
	if err != nil {
		return nil, errManifest
	}
	objects := make([]Object, len(entries))
	for i, entry := range entries {
		objects[i] = Object{Kind: kinds.Ref{APIVersion: entry.APIVersion, Kind: entry.Kind}, Key: object.Key{Namespace: entry.Namespace, Name: entry.Name}}
		if entry.JSON != nil {
			var doc struct {
				object.Templated
				Meta struct {
					Annotations struct {
						Policy string `json:"helm.sh/resource-policy"`
					} `json:"annotations"`
				} `json:"metadata"`
			}
			_ = object.Unmarshal(entry.JSON, &doc) // an object of another form has no images
			objects[i].Images, objects[i].Kept = doc.Template().Images(), doc.Meta.Annotations.Policy != ""
		}
	}
	return objects, nil
}
