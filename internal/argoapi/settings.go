package argoapi

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/shlex"
	"github.com/spf13/pflag"
	"golang.org/x/net/http/httpguts"

	"github.com/kubewait/kubewait/internal/files"
)

// Connection is how the user said to reach Argo CD.
type Connection struct {
	// Server, Token and CertificateAuthority are the inputs. Insecure is kubectl's --insecure-skip-tls-verify.
	Server, Token, CertificateAuthority string
	Insecure                            bool
	// Environment has the variables of the argocd command.
	Environment map[string]string
}

// Settings are a resolved Connection. Each setting comes from the inputs, else from the argocd command's environment
// variables, else from the file that `argocd login` wrote.
type Settings struct {
	// Given holds the credentials from inputs and variables, and Stored the credentials from the login file. Both are
	// hidden in all output.
	Given, Stored []string

	base   *url.URL
	header http.Header
	tls    *tls.Config
}

// options are the flags in ARGOCD_OPTS that say how to connect. Other flags are ignored.
type options struct {
	insecure, plaintext                   bool
	authority, certificate, key, rootPath string
	headers                               []string
}

// parseOptions parses ARGOCD_OPTS. Its error never quotes the text, since a header can be a credential.
func parseOptions(text string) (o options, err error) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.BoolVar(&o.insecure, "insecure", false, "")
	flags.BoolVar(&o.plaintext, "plaintext", false, "")
	flags.StringVar(&o.authority, "server-crt", "", "")
	flags.StringVar(&o.certificate, "client-crt", "", "")
	flags.StringVar(&o.key, "client-crt-key", "", "")
	flags.StringVar(&o.rootPath, "grpc-web-root-path", "", "")
	flags.StringSliceVarP(&o.headers, "header", "H", nil, "")
	words, err := shlex.Split(strings.TrimPrefix(text, "\uFEFF"))
	if err != nil || flags.Parse(words) != nil {
		return o, errors.New("ARGOCD_OPTS cannot be read; check its quotes, and that each flag has its value, as in --header 'Name: value'")
	}
	return o, nil
}

func trim(text string) string { return strings.Trim(text, "\uFEFF\"' \t\r\n") }

// Load resolves the settings without making a request. Given and Stored are set even if it returns an error, so that
// the caller can hide those credentials.
func (c Connection) Load() (s Settings, err error) {
	token := cmp.Or(trim(c.Token), trim(c.Environment["ARGOCD_AUTH_TOKEN"]))
	if scheme, rest, ok := strings.Cut(token, " "); ok && strings.EqualFold(scheme, "Bearer") {
		token = trim(rest)
	}
	s.Given = []string{token}
	opts, err := parseOptions(c.Environment["ARGOCD_OPTS"])
	if err != nil {
		return s, err
	}
	if s.header, err = s.parseHeaders(opts.headers); err != nil {
		return s, err
	}

	address := cmp.Or(trim(c.Server), trim(c.Environment["ARGOCD_SERVER"]))
	saved, err := readLogin(c.Environment, address)
	s.Stored = []string{saved.token, saved.ClientKey}
	if err != nil && (address == "" || token == "") { // otherwise the file is not needed
		return s, err
	}
	if address = cmp.Or(address, saved.Address); address == "" {
		return s, errors.New("argocd: there is no address; give argocd-server, set ARGOCD_SERVER, or run argocd login first")
	}
	if s.base, err = parseAddress(address, opts.plaintext || saved.Plaintext, cmp.Or(opts.rootPath, saved.RootPath)); err != nil {
		return s, err
	}
	token = cmp.Or(token, saved.token)
	if !httpguts.ValidHeaderFieldValue(token) {
		return s, errors.New("argocd-token: it has a line break or a control character; give the token alone")
	}
	switch {
	case token == "":
	case s.header.Get("Authorization") == "":
		s.header.Set("Authorization", "Bearer "+token)
	default: // the Authorization header is for a proxy; Argo CD also accepts its token in this cookie
		s.header.Add("Cookie", "argocd.token="+token)
	}
	s.tls, err = c.tlsConfig(opts, saved)
	return s, err
}

func (s *Settings) parseHeaders(given []string) (http.Header, error) {
	header := http.Header{}
	for _, text := range given {
		name, value, hasColon := strings.Cut(text, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		s.Given = append(s.Given, value)
		if words := strings.Fields(value); len(words) > 1 { // as in "Bearer TOKEN"
			s.Given = append(s.Given, words[1:]...)
		}
		if !hasColon || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New("ARGOCD_OPTS: a header is not a name and a value; write it in quotes, as in --header 'Name: value'")
		}
		header.Add(name, value)
	}
	return header, nil
}

// parseAddress returns the base URL. A scheme or a path in the address overrides plaintext and rootPath. The error does
// not quote the address, which may contain a password.
func parseAddress(address string, plaintext bool, rootPath string) (*url.URL, error) {
	switch {
	case strings.Contains(address, "://"):
	case plaintext:
		address = "http://" + address
	default:
		address = "https://" + address
	}
	base, err := url.Parse(address)
	switch {
	case err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https" || base.RawQuery != "":
		return nil, errors.New("argocd-server: it is not an address; give one such as argocd.example.com, or https://example.com/argocd")
	case base.User != nil:
		return nil, errors.New("argocd-server: it has a user or a password; give the address alone, and a token in argocd-token")
	}
	path := cmp.Or(strings.Trim(base.Path, "/"), strings.Trim(rootPath, "/"))
	return &url.URL{Scheme: base.Scheme, Host: strings.ToLower(base.Host), Path: strings.TrimSuffix("/"+path, "/")}, nil
}

func (c Connection) tlsConfig(opts options, saved login) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	name, authority := "certificate-authority", c.CertificateAuthority
	if authority == "" { // the certificate-authority input overrides settings that turn verification off
		name, authority = "ARGOCD_OPTS: --server-crt", opts.authority
		config.InsecureSkipVerify = c.Insecure || opts.insecure || saved.Insecure && authority == ""
	}
	if authority != "" {
		text, err := pemOf(authority)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("%s: it has no PEM certificate", name)
		}
	}
	certificate, key := cmp.Or(opts.certificate, saved.ClientCertificate), cmp.Or(opts.key, saved.ClientKey)
	if certificate+key == "" {
		return config, nil
	}
	certificateText, certificateErr := pemOf(certificate)
	keyText, keyErr := pemOf(key)
	pair, err := tls.X509KeyPair(certificateText, keyText)
	if cmp.Or(certificateErr, keyErr, err) != nil { // not wrapped: the "path" in the error may be the key itself
		return nil, errors.New("ARGOCD_OPTS: --client-crt and --client-crt-key have to name a PEM certificate and its key")
	}
	config.Certificates = []tls.Certificate{pair}
	return config, nil
}

// pemOf returns PEM text, given either the text itself or the path of a file.
func pemOf(textOrPath string) ([]byte, error) {
	if strings.Contains(textOrPath, "-----BEGIN") {
		return []byte(textOrPath), nil
	}
	return files.Read(textOrPath)
}
