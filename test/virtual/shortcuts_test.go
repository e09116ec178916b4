package virtual

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/test/harness"
	. "github.com/kubewait/kubewait/test/testcluster"
)

// manyNamespaces is enough for kubewait to make one list across the cluster.
const manyNamespaces = 10

// spread makes the ConfigMap "a" in each of many namespaces.
func (s *scene) spread() {
	for i := range manyNamespaces {
		s.Create(ConfigMap("a", Labelled("x"), Fields{"metadata": Fields{"namespace": fmt.Sprint("team-", i)}}))
	}
}

func waitsInEachNamespace(entry string) string {
	text := "--waits="
	for i := range manyNamespaces {
		text += fmt.Sprintf("- {namespace: team-%d, %s}\n", i, entry)
	}
	return text
}

const clusterWide = "/api/v1/configmaps"

func TestFailedClusterWideListFallsBackToNamespaces(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.spread()
		stalls := func(w http.ResponseWriter, r *http.Request) bool {
			_, _ = fmt.Fprint(w, `{"items":[`)
			_ = http.NewResponseController(w).Flush()
			return Hang(w, r)
		}
		for _, fault := range []Fault{Refuse(404, 0), Refuse(500, 0), Refuse(410, 0), Refuse(429, time.Hour), Hang, stalls} {
			s.Inject(When(pathHas(clusterWide), fault))
			s.Start("", waitsInEachNamespace("targets: cm/a")).Ends(result.Met).Lacks("retrying", "warning")
			s.Start("", waitsInEachNamespace("targets: cm/a, for: delete, timeout: 8s")).Ends(result.Timeout)
		}
		if !slices.ContainsFunc(s.Requests(), func(request string) bool { return strings.Contains(request, clusterWide) }) {
			s.t.Error("no list was across the cluster")
		}
	})
}

func TestClusterWideWatchFailsDuringTheWait(t *testing.T) {
	play(t, http2, func(s *scene) {
		s.spread()
		var waits []*harness.Process
		for _, targets := range []string{"targets: cm/a", "type: cm, selector: [app=x]"} {
			waits = append(waits, s.Start("", waitsInEachNamespace(targets+", for: delete")).Reports("not been requested"))
		}
		s.Freeze()
		s.Delete("cm/a")
		s.Inject(When(pathHas(clusterWide), Refuse(500, 0)))
		s.Cut()
		for _, p := range waits {
			p.Ends(result.Met)
		}
	})
}
