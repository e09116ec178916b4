package change

import (
	"net/url"
	"slices"
	"strings"
	"time"
)

// Source is one place that an object is fed from.
type Source struct {
	Place Place
	// Label names the object that fetches from there, if there is one, as in "gitrepository/shop".
	Label string
	// Revision is the latest that the place is known to have.
	Revision Revision
	// Since is when the expected revision came from there, if that is known. An earlier error is another change's.
	Since time.Time
}

// Place is where revisions come from. The zero value is the same as no other.
type Place struct {
	// Object names the object that fetches them, if there is one.
	Object string
	// Repository is in the form that RepositoryOf gives, and Ref is the branch, tag or range that is asked of it.
	Repository, Ref string
}

// DefaultBranch is the Ref of whichever branch the repository's HEAD points at.
const DefaultBranch = "HEAD"

// SameAs reports whether two places give the same revisions. No object says which branch is the default one, so it is
// taken to be main or master.
func (p Place) SameAs(other Place) bool {
	isDefault := func(a, b string) bool { return a == DefaultBranch && (b == "main" || b == "master") }
	return p.Object != "" && p.Object == other.Object || p.Repository != "" && p.Repository == other.Repository &&
		(p.Ref == other.Ref || isDefault(p.Ref, other.Ref) || isDefault(other.Ref, p.Ref))
}

// RepositoryOf reduces an address to its host and path, so that its forms for HTTPS and for SSH are equal.
func RepositoryOf(address string) string {
	address = strings.ToLower(strings.TrimSpace(address))
	if !strings.Contains(address, "://") {
		if strings.Contains(address, "@") { // USER@HOST:PATH
			address = strings.Replace(address, ":", "/", 1)
		}
		address = "//" + address
	}
	if u, err := url.Parse(address); err == nil {
		// Azure DevOps has v3/ for SSH and _git/ for HTTPS. Bitbucket Server has scm/ for HTTPS.
		path := strings.Replace(strings.Trim(u.Path, "/"), "/_git/", "/", 1)
		address = strings.TrimPrefix(u.Hostname(), "ssh.") + "/" + strings.TrimPrefix(strings.TrimPrefix(path, "v3/"), "scm/")
	}
	return strings.Trim(strings.TrimSuffix(address, ".git"), "/")
}

// SourceOf returns the source from which the object has an expected revision. It is the zero value if the report does
// not show it.
func (r *Report) SourceOf(expected ExpectedRevision) Source {
	for _, source := range r.Sources {
		if len(r.Sources) == 1 || source.Revision.Is(expected) || source.Revision.Reverts(expected) {
			return source
		}
	}
	return Source{}
}

// FedFrom reports whether one of the object's sources is this place.
func (r *Report) FedFrom(place Place) bool {
	return slices.ContainsFunc(r.Sources, func(source Source) bool { return source.Place.SameAs(place) })
}
