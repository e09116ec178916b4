package diagnostics

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

func TestOnlyKnownFieldsAreSaved(t *testing.T) {
	o, err := object.Decode([]byte(`{"metadata": {"name": "kept1", "annotations": {"kubernetes.io/change-cause": "hunter2"}}, "data": {"name": "hunter2"},
		"spec": {
			"values": {"name": "hunter2", "image": {"tag": "hunter2"}}, "aFieldOfTomorrow": "hunter2", "pin": 7770001234,
			"resources": [{"kind": "Secret", "stringData": {"key": "hunter2"}}], "selector": {"matchLabels": {"app": "kept2"}},
			"source": {"repoURL": "https://bot:hunter2@git.example.com/kept3?token=hunter2", "helm": {"parameters": [{"name": "hunter2"}]}},
			"url": "bot:hunter2@git.example.com:shop", "server": "Server=db;Password=hunter2", "key": "hunter2", "secret": {"key": "hunter2"},
			"sources": [{"url": "https://hooks.example.com/hunter2"}, {"repoURL": "https://bot:123/hunter2@git.example.com"}],
			"containers": [{"image": "kept4", "args": ["hunter2"], "env": [{"name": "kept5", "value": "hunter2"}],
				"readinessProbe": {"httpGet": {"path": "/kept6?key=hunter2", "httpHeaders": [{"value": "hunter2"}]}, "exec": {"command": ["hunter2"]}}}]},
		"status": {"readyReplicas": 7, "conditions": [{"message": "kept7: Invalid value: \"hunter2\""}]}}`), kinds.Secret, true)
	if err != nil {
		t.Fatal(err)
	}
	text := fmt.Sprint(safePart(o, "spec", o.Unstructured(kinds.Secret)))
	if strings.Contains(text, "hunter2") || strings.Contains(text, "7770001234") || strings.Count(text, "kept") != 7 || !strings.Contains(text, "readyReplicas:7") {
		t.Error(text)
	}
}
