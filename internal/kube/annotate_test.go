package kube

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// annotate sends one request to a server that answers with these codes in turn.
func annotate(t *testing.T, codes ...int) cluster.Annotated {
	t.Helper()
	var tries atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got := r.Method + " " + r.URL.Path + " " + r.Header.Get("Content-Type") + " " + string(body)
		const want = `PATCH /apis/argoproj.io/v1alpha1/namespaces/argocd/applications/shop application/merge-patch+json ` +
			`{"metadata":{"annotations":{"argocd.argoproj.io/refresh":"normal"}}}`
		if got != want {
			t.Errorf("got %s", got)
		}
		code := codes[tries.Add(1)-1]
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		if code == http.StatusOK {
			_, _ = io.WriteString(w, `{"metadata": {"resourceVersion": "7"}}`)
		} else {
			_, _ = io.WriteString(w, `{"kind": "Status", "message": "no", "details": {"name": "shop"}}`)
		}
	}))
	defer server.Close()
	c := connect(t, server.URL)
	c.Annotate(cluster.Annotation{
		Kind:   kinds.Resource{Group: "argoproj.io", Version: "v1alpha1", Kind: "Application", Plural: "applications", Namespaced: true},
		Key:    object.Key{Namespace: "argocd", Name: "shop"},
		Values: map[string]string{"argocd.argoproj.io/refresh": "normal"},
	})
	return next[cluster.Annotated](t, c)
}

func TestAnnotateRetriesWhatMayPass(t *testing.T) {
	got := annotate(t, http.StatusConflict, http.StatusServiceUnavailable, http.StatusTooManyRequests, http.StatusOK)
	if got.Err != nil || got.ResourceVersion != "7" {
		t.Errorf("got %+v", got)
	}
}

func TestAnnotateReportsARefusal(t *testing.T) {
	if got := annotate(t, http.StatusForbidden); !errors.Is(got.Err, cluster.ErrForbidden) {
		t.Errorf("a 403 gives %+v", got)
	}
	if got := annotate(t, http.StatusNotFound); !errors.Is(got.Err, cluster.ErrGone) {
		t.Errorf("a 404 gives %+v", got)
	}
	if got := annotate(t, http.StatusUnprocessableEntity); got.Err == nil {
		t.Errorf("a 422 gives %+v", got)
	}
}
