package rollouts

import (
	"testing"

	"github.com/kubewait/kubewait/internal/object"
)

func TestTemplateThatIsWrittenBackIsTheSame(t *testing.T) {
	fingerprint := func(container string) uint64 {
		var read templated
		if err := object.Unmarshal([]byte(`{"spec": {"template": {"spec": {"containers": [{"image": "web:2", `+container+`}]}}}}`), &read); err != nil {
			t.Fatal(err)
		}
		return read.template.Fingerprint()
	}
	applied := fingerprint(`"env": [{"name": "A", "value": ""}], "stdin": false, "resources": {"limits": {"cpu": 0.5}}`)
	if applied != fingerprint(`"env": [{"name": "A"}], "resources": {"limits": {"cpu": "500m"}, "requests": {}}`) {
		t.Error("the controller's spelling counts as another template")
	}
	if applied == fingerprint(`"env": [{"name": "A"}], "resources": {"limits": {"cpu": "600m"}}`) {
		t.Error("another limit counts as the same template")
	}
}
