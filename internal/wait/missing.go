package wait

import (
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// missingAfter is how long a target must be missing before kubewait checks for a mistyped name. Most targets appear
// sooner.
const missingAfter = 5 * time.Second

// reportMissing passes the first few targets that have never appeared to Sources.Missing, once.
func (r *run) reportMissing() {
	const maxTold = 3
	e := r.engine
	if r.hasReportedMissing || e.sources.Missing == nil || r.Once || !r.targetMissing() || !e.due(e.start.Add(missingAfter)) {
		return
	}
	r.hasReportedMissing = true
	told := 0
	for m := range r.membersInOrder {
		if m.unread.appearance && m.verdict.State == verdict.Pending && told < maxTold {
			e.sources.Missing(m.describe())
			told++
		}
	}
	if told == 0 && len(r.selecting) > 0 {
		o := result.Object{Context: r.context.Context}
		o.Namespace = r.selecting[0].namespace()
		e.sources.Missing(o)
	}
}
