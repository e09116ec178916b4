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
	memory := func(more string) string {
		return `"env": [{"name": "A", "valueFrom": {"resourceFieldRef": {"resource": "limits.memory"` + more + `}}}]`
	}
	for _, test := range []struct {
		before, after string
		same          bool
	}{
		{`"env": [{"name": "A", "value": ""}], "stdin": false`, `"env": [{"name": "A"}], "resources": {}`, true},
		{`"resources": {"limits": {"cpu": 0.5, "memory": 0}}`, `"resources": {"limits": {"cpu": "500m", "memory": "0"}, "requests": {}}`, true},
		{memory(""), memory(`, "divisor": "0"`), true},
		{memory(`, "divisor": 1`), memory(`, "divisor": "1"`), true},
		{`"resources": {"limits": {"cpu": 0.5}}`, `"resources": {"limits": {"cpu": "600m"}}`, false},
		{`"securityContext": {}`, `"securityContext": {"runAsUser": 0}`, false},
		{`"securityContext": {}`, `"securityContext": {"allowPrivilegeEscalation": false}`, false},
	} {
		if same := fingerprint(test.before) == fingerprint(test.after); same != test.same {
			t.Errorf("%s and %s: the same is %t", test.before, test.after, same)
		}
	}
}
