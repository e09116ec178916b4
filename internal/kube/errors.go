package kube

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubewait/kubewait/internal/object"
)

// statusError turns an answer other than 200, or an error in a watch (with code 0), into an API error.
func statusError(code int, body []byte) *apierrors.StatusError {
	var status metav1.Status
	if json.Unmarshal(body, &status, object.Tolerant()) != nil || status.Kind != "Status" {
		status = metav1.Status{} // a proxy's page, which may hold anything
	}
	code = cmp.Or(code, int(status.Code))
	text := fmt.Sprintf("%d %s", code, http.StatusText(code))
	if status.Message != "" && status.Message != http.StatusText(code) {
		text += ": " + status.Message
	}
	// The reason is left out, so that apierrors goes by the code. Proxies give a code and no reason.
	return &apierrors.StatusError{ErrStatus: metav1.Status{Code: int32(code), Message: text, Details: cmp.Or(status.Details, &metav1.StatusDetails{})}}
}

// codeOf is the HTTP status of an API error, and 0 for any other error.
func codeOf(err error) int {
	if api, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return int(api.ErrStatus.Code)
	}
	return 0
}

// objectNotFound tells a 404 for an object from one for an unknown kind or path, which names no object.
func objectNotFound(err error) bool {
	api, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && apierrors.IsNotFound(api) && api.ErrStatus.Details.Name != ""
}

// retryAfter is the pause that the server has asked for, or 0.
func retryAfter(err error) time.Duration {
	seconds, _ := apierrors.SuggestsClientDelay(err)
	return time.Duration(seconds) * time.Second
}
