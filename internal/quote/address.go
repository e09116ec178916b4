package quote

import "net/url"

// Address gives an address without its credentials, its query and its fragment, each of which may have a token.
func Address(address *url.URL) string {
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
}
