//go:build clients

package clients

import (
	"strings"
	"testing"

	. "github.com/kubewait/kubewait/test/testcluster"
)

// resource installs a kind and makes an object of it, whose status the test writes in its controller's place.
func (s *shell) resource(group, version, kind, name string, spec, status Fields) string {
	s.T.Helper()
	plural := strings.ToLower(kind) + "s"
	crd := CRD(group).With(Fields{"metadata": Fields{"name": plural + "." + group}}, Spec(Fields{"names": Fields{"plural": plural, "kind": kind}}))
	crd["spec"].(Fields)["versions"].([]Fields)[0]["name"] = version
	s.Apply(crd)
	s.Until(plural+"."+group, "{.kind}", "List")
	s.Apply(Object(group+"/"+version, kind, name, Spec(spec)))
	s.SetStatus(plural+"."+group+"/"+name, status)
	return plural + "." + group + "/" + name
}

func TestOperatorRecipe(t *testing.T) {
	s := newShell(t)
	database := s.resource("example.com", "v1", "Database", "orders", Fields{}, Fields{"phase": "Serving"})
	s.run(0, s.recipe("An operator's resource"), "orders condition met")
	s.SetStatus(database, Fields{"phase": "Broken"})
	s.run(3, s.recipe("An operator's resource"))
}
