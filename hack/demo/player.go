package main

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/test/testcluster"
)

// player serves a recording's lists, watches and logs at the pace at which it was made. A change's position in the
// recording is its resource version.
type player struct {
	*recording
	began time.Time
}

func newPlayer(r *recording) *player {
	for i, c := range r.Changes {
		c.Object.SetResourceVersion(strconv.Itoa(i + 1))
	}
	return &player{r, time.Now().Add(-r.Changes[0].After)}
}

func (p *player) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Date", p.Start.Add(time.Since(p.began)).Format(http.TimeFormat)) // kubewait reads timestamps by the server's clock
	w.Header().Set("Content-Type", "application/json")
	switch resource, query := path.Base(r.URL.Path), r.URL.Query(); {
	case resource == "log":
		_, _ = io.WriteString(w, p.Logs[path.Base(path.Dir(r.URL.Path))])
	case query.Get("watch") == "true":
		p.watch(w, r, resource)
	default:
		present, version := map[string]*unstructured.Unstructured{}, 0
		for ; version < len(p.Changes) && p.Changes[version].After <= time.Since(p.began); version++ {
			switch c := p.Changes[version]; {
			case !c.matches(resource, query):
			case c.Type == "DELETED":
				delete(present, c.Object.GetName())
			default:
				present[c.Object.GetName()] = c.Object
			}
		}
		_, _ = io.WriteString(w, testcluster.Fields{
			"metadata": testcluster.Fields{"resourceVersion": strconv.Itoa(version)}, "items": slices.Collect(maps.Values(present)),
		}.String())
	}
}

func (p *player) watch(w http.ResponseWriter, r *http.Request, resource string) {
	from, _ := strconv.Atoi(r.URL.Query().Get("resourceVersion"))
	for _, c := range p.Changes[min(max(from, 0), len(p.Changes)):] {
		_ = http.NewResponseController(w).Flush()
		select {
		case <-r.Context().Done():
			return
		case <-time.After(time.Until(p.began.Add(c.After))):
		}
		if c.matches(resource, r.URL.Query()) {
			_ = json.NewEncoder(w).Encode(c)
		}
	}
	_ = http.NewResponseController(w).Flush()
	<-r.Context().Done()
}

func (c change) matches(resource string, query url.Values) bool {
	byLabel, labelErr := labels.Parse(query.Get("labelSelector"))
	byField, fieldErr := fields.ParseSelector(query.Get("fieldSelector"))
	if c.Resource != resource || labelErr != nil || fieldErr != nil {
		return false
	}
	values := fields.Set{}
	for _, term := range byField.Requirements() {
		values[term.Field], _, _ = unstructured.NestedString(c.Object.Object, strings.Split(term.Field, ".")...)
	}
	return byLabel.Matches(labels.Set(c.Object.GetLabels())) && byField.Matches(values)
}
