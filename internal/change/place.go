package change

import (
	"net/url"
	"strings"
)

// Place is the repository and ref that revisions come from. The zero value is not the same as any place.
type Place struct {
	// Object names the object that fetches the revisions, if there is such an object.
	Object string
	// Repository is in the form that RepositoryOf gives. Ref is the branch, tag or range that is fetched from it.
	Repository, Ref string
}

// DefaultBranch is the Ref of whichever branch the repository's HEAD points at.
const DefaultBranch = "HEAD"

// SameAs reports whether two places give the same revisions. No object says which branch is a repository's default, so
// HEAD is assumed to be main or master.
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
