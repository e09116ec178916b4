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
func secretRules() Rules {
	return Rules{
		"external-secrets.io ExternalSecret PushSecret": {
			Ready: Tests{Has("Ready")}, Stale: Tests{syncedEarlierSpec}, Manages: Nothing,
			// With these reasons the sync has worked as it was told to, and there is no Secret.
			Unless: Tests{Has("Ready,reason=SecretMissing"), Has("Ready,reason=SecretDeleted")},
		},
		"external-secrets.io ClusterExternalSecret SecretStore ClusterSecretStore": {Ready: Tests{Has("Ready")}, Manages: Nothing},
		"bitnami.com SealedSecret":                       {Ready: Tests{Has("Synced")}, Manages: Nothing},
		"secrets-store.csi.x-k8s.io SecretProviderClass": Static(),
	}
}

// syncedEarlierSpec reads the generation from status.syncedResourceVersion, which is GENERATION-HASH. It moves only with
// a sync that succeeds, and an object that is synced just once never has another.
func syncedEarlierSpec(c *Resource) (string, bool) {
	text, _, _ := strings.Cut(c.Status.Key("syncedResourceVersion").Text(), "-")
	policy := c.Root.Get("spec.refreshPolicy").Text()
	interval, err := time.ParseDuration(c.Root.Get("spec.refreshInterval").Text())
	once := policy == "CreatedOnce" || policy != "OnChange" && err == nil && interval <= 0 && c.Kind.Kind == "ExternalSecret"
	return fmt.Sprintf("its last sync is of generation %s, and its spec of generation %d", verdict.Brief(text), c.Object.Generation.N),
		!once && c.Conditions.Get("Ready").True() && object.ParseGeneration(text).Behind(c.Object.Generation)
}
