package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/status"
)

// describeServing says what an object serves, as in "commit 4f2a9c1, ghcr.io/acme/api:1.4.2". The images come from the
// Ready pods of the object and of its descendants. A deployer's version is included only if the deployer is met.
func describeServing(o *status.Object) string {
	const maxImages = 5
	var images []string
	for each := range o.All {
		for _, image := range each.Serving {
			if len(images) <= maxImages && !slices.Contains(images, image) && (each == o || !each.OnlyExplains) {
				images = append(images, image)
			}
		}
	}
	if len(images) > maxImages {
		images[maxImages] = "more images"
	}
	if o.Version != "" && o.State == status.Met {
		images = slices.Insert(images, 0, o.Version)
	}
	return strings.Join(images, ", ")
}

// servingSummary says in one line what the targets serve. It is empty if no target has a version or an image.
func servingSummary(s *status.Status) string {
	const maxNamed = 3
	var parts []string
	more := 0
	for i := range s.Objects {
		switch o := &s.Objects[i]; {
		case o.Version == "" && len(o.Serving)+len(o.Children) == 0:
		case len(parts) == maxNamed:
			more++
		case len(s.Objects) == 1:
			return describeServing(o)
		default:
			if text := describeServing(o); text != "" {
				parts = append(parts, o.Label+" "+text)
			}
		}
	}
	if more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, "; ")
}
