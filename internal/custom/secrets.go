package custom

import (
	"fmt"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// External Secrets and Sealed Secrets, checked against external-secrets.io/v1 (its API types and controller at
// cc5bfbc22) and bitnami.com/v1alpha1 (its API types at 86671a88).
func secretRules() table {
	return table{
		"external-secrets.io ExternalSecret PushSecret":                            {ready: tests{has("Ready")}, stale: tests{syncedEarlierSpec}, manages: nothing},
		"external-secrets.io ClusterExternalSecret SecretStore ClusterSecretStore": {ready: tests{has("Ready")}, manages: nothing},
		"bitnami.com SealedSecret":                                                 {ready: tests{has("Synced")}, manages: nothing},
		"secrets-store.csi.x-k8s.io SecretProviderClass":                           static(),
	}
}

// syncedEarlierSpec reads the generation from status.syncedResourceVersion, which is GENERATION-HASH. It moves only with
// a sync that succeeds, and an object that is synced just once never has another.
func syncedEarlierSpec(c *Resource) (string, bool) {
	text, _, _ := strings.Cut(c.status.Key("syncedResourceVersion").Text(), "-")
	policy := c.root.Get("spec.refreshPolicy").Text()
	interval, err := time.ParseDuration(c.root.Get("spec.refreshInterval").Text())
	once := policy == "CreatedOnce" || policy != "OnChange" && err == nil && interval <= 0 && c.Kind.Kind == "ExternalSecret"
	return fmt.Sprintf("status.syncedResourceVersion is of generation %s, and its spec of generation %d", verdict.Brief(text), c.Object.Generation.N),
		!once && c.conditions.Get("Ready").True() && object.ParseGeneration(text).Behind(c.Object.Generation)
}
