package config

import (
	"errors"
	"net/url"
	"strings"

	"github.com/kubewait/kubewait/internal/wait"
)

// MaxURLs is the limit for the addresses of one wait.
const MaxURLs = 100

var errEmptyURL = errors.New("url is empty, so no address would be asked; check what fills it, or leave it out")

// commaBeforeAddress splits comma-separated addresses, and leaves alone the commas in a path or a query.
var commaBeforeAddress = strings.NewReplacer(",http://", " http://", ",https://", " https://")

// addURLs reads url and expect-text. An address is never quoted in an error, since it may have a password or a token.
func (e *Entry) addURLs(w *wait.Wait) error {
	for _, line := range e.URL {
		for _, text := range strings.Fields(commaBeforeAddress.Replace(strings.TrimPrefix(line, "- "))) {
			address, err := url.Parse(strings.Trim(strings.TrimSuffix(text, ","), `"'`))
			if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" {
				return invalid("url", "address %d is not an http or https address; give one such as https://shop.example.com/version", len(w.URLs)+1)
			}
			w.URLs = append(w.URLs, address)
		}
	}
	w.ExpectText = e.ExpectText
	switch {
	case len(w.URLs) > MaxURLs:
		return invalid("url", "it has more than %d addresses, which is the limit", MaxURLs)
	case len(w.URLs) == 0 && e.ExpectText != "":
		return invalid("expect-text", "it needs url, which is empty; check what fills url")
	case len(w.URLs) > 0 && w.Local:
		return invalid("url", "local judges saved objects, and asks no address")
	case len(w.URLs) > 0 && !e.hasObjects() && e.needsObjects():
		return invalid("url", "there are no targets for the conditions, the selector or the expected change; add those, or use expect-text")
	}
	return nil
}

// URLPasswords returns the passwords in the waits' addresses, which no message may show.
func URLPasswords(plan *wait.Plan) (passwords []string) {
	for _, w := range plan.Waits {
		for _, address := range w.URLs {
			if password, isSet := address.User.Password(); isSet {
				passwords = append(passwords, password)
			}
		}
	}
	return passwords
}
