package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/manifest"
)

func pack(text string) io.Reader {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return strings.NewReader(base64.StdEncoding.EncodeToString(packed.Bytes()))
}

const failedUpgrade = `{"info":{"status":"failed","last_deployed":"2030-01-02T00:00:00Z"},"config":{"password":"hunter2"},
	"manifest":"{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{image: 'web:2'}]}}}}",
	"hooks":[
		{"manifest":"{apiVersion: batch/v1, kind: Job, metadata: {name: earlier}}","last_run":{"started_at":"2030-01-01T00:00:00Z","phase":"Failed"}},
		{"manifest":"{apiVersion: batch/v1, kind: Job, metadata: {name: migrate}}","last_run":{"started_at":"2030-01-02T00:00:01Z","phase":"Failed"}}]}`

func TestOnlyThisRevisionsHooksCount(t *testing.T) {
	r, err := Decode(pack(failedUpgrade), true)
	if err != nil || len(r.Hooks) != 1 || r.Hooks[0].Name != "migrate" || !r.Hooks[0].Failed || r.Objects[0].Images[0] != "web:2" {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestOversizedRecordIsRefused(t *testing.T) {
	if _, err := Decode(pack(strings.Repeat(" ", manifest.MaxBytes+1)), false); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}

// FuzzRecord requires a record or one of the errors that quote nothing.
func FuzzRecord(f *testing.F) {
	f.Add(failedUpgrade)
	f.Add(`{"info":{"status":"deployed"},"manifest":"hunter2: [","hooks":null}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, stored := range []io.Reader{pack(text), strings.NewReader(text)} {
			if r, err := Decode(stored, true); r == nil && !errors.Is(err, errDamaged) && !errors.Is(err, errManifest) {
				t.Errorf("got %v", err)
			}
		}
	})
}
