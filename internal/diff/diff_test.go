package diff

import (
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/object"
)

func template(container string) *object.Template {
	return &object.Template{Spec: []byte(`{"containers":[{"name":"api",` + container + `}]}`)}
}

func TestChangesNameVariablesWithoutTheirValues(t *testing.T) {
	got := strings.Join(Templates(
		template(`"image":"acme/api:1.4.1","env":[{"name":"DB_URL","value":"hunter1"}],"resources":{"limits":{"memory":"1Gi"}}`),
		template(`"image":"acme/api:1.4.2","env":[{"name":"DB_URL","value":"hunter2"}],"resources":{"limits":{"memory":"64Mi"}}`),
	), ", ")
	for _, want := range []string{"image acme/api:1.4.1 → 1.4.2", "env DB_URL", "1Gi → 64Mi"} {
		if !strings.Contains(got, want) || strings.Contains(got, "hunter") {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

func TestOrderOfFieldsIsNoChange(t *testing.T) {
	if got := Templates(template(`"ports":[{"name":"a","containerPort":1}]`), template(`"ports":[{"containerPort":1,"name":"a"}]`)); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}
