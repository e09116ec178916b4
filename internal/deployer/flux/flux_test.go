package flux

import (
	"strings"
	"testing"
)

func FuzzInventory(f *testing.F) {
	f.Add("shop_web_apps_Deployment", "v1")
	f.Add("_system__reader_rbac.authorization.k8s.io_ClusterRole", "")
	f.Fuzz(func(t *testing.T, id, version string) {
		m, ok := parseInventoryEntry(id, version)
		if ok && (!strings.HasPrefix(id, m.Namespace+"_"+m.Name+"_") || !strings.HasSuffix(id, "_"+m.Kind.Kind) || m.Name == "") {
			t.Errorf("%q gives %+v", id, m)
		}
	})
}
