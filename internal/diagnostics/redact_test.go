package diagnostics

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

func TestRedaction(t *testing.T) {
	o, _ := object.Decode([]byte(`{"metadata":{"annotations":{"kubectl.kubernetes.io/last-applied-configuration":"hunter2"}},"data":{"a":"hunter2"},
		"spec":{"values":{"a":"hunter2"},"adminPassword":"hunter2","selector":{"values":["kept"]},"containers":[{"env":[{"name":"DB_URL","value":"hunter2"}]}]}}`), kinds.Secret, true)
	if text := fmt.Sprint(redact(o.Unstructured(kinds.Secret), kinds.Secret)); strings.Contains(text, "hunter2") || !strings.Contains(text, "DB_URL") || !strings.Contains(text, "kept") {
		t.Error(text)
	}
}
