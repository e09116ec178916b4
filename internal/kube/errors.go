package kube

import (
	"cmp"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/transport"
)

// kubernetes implements transport.API.
type kubernetes struct{}

// Refusal implements transport.API. It also parses a watch's ERROR event, whose status code is only in the body.
func (kubernetes) Refusal(code int, _ http.Header, body []byte) *transport.Refusal {
	var status metav1.Status
	if json.Unmarshal(body, &status, object.Tolerant()) != nil || status.Kind != "Status" {
		status = metav1.Status{} // a proxy's page, which may hold anything
	}
	details := cmp.Or(status.Details, &metav1.StatusDetails{})
	return &transport.Refusal{
		Code: cmp.Or(code, int(status.Code)), Message: status.Message, IsOwn: details.Name != "",
		RetryAfter: time.Duration(details.RetryAfterSeconds) * time.Second,
	}
}

func (kubernetes) Diagnose(d transport.Diagnosis) transport.Diagnosis {
	text := d.Err.Error()
	switch {
	case d.Fault == cluster.BadCertificate:
		d.Remedy = "check certificate-authority, or the kubeconfig's, against the server's certificate"
	case d.Fault == cluster.Unauthorized:
		d.Remedy = "the credentials were refused: check that the token or certificate is for this cluster and has not expired"
	case strings.HasPrefix(text, "getting credentials:"): // client-go has no error type for these
		d.Fault, d.Remedy = cluster.CredentialPlugin, "install the kubeconfig's credential plugin on the PATH, and check that it runs by itself"
		d.IsFinal = strings.Contains(text, "not found") || strings.Contains(text, "no such file")
	}
	if strings.HasPrefix(text, "getting credentials: decoding stdout") { // the parse error can quote the token
		d.Err = errors.New("getting credentials: what the plugin prints is not an ExecCredential of the kubeconfig's apiVersion")
	}
	return d
}

// objectNotFound reports whether err is a 404 for an object. A 404 for an unknown kind or path names no object.
func objectNotFound(err error) bool { return transport.IsOwn(err, http.StatusNotFound) }
