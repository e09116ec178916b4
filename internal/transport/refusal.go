package transport

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// Refusal is an answer other than 200, or an error that a stream has sent in place of a message.
type Refusal struct {
	Code    int
	Message string
	// IsOwn is true if the API itself produced the error, about the requested resource. Otherwise the error may come
	// from a proxy, or be about an unknown path.
	IsOwn bool
	// RetryAfter is the pause that the server has asked for, or 0.
	RetryAfter time.Duration
}

func (r *Refusal) Error() string {
	text := fmt.Sprintf("%d %s", r.Code, http.StatusText(r.Code))
	if r.Message != "" && r.Message != http.StatusText(r.Code) {
		text += ": " + r.Message
	}
	return text
}

// RefusalOf returns the Refusal that an error wraps, or the zero Refusal.
func RefusalOf(err error) Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return *refusal
	}
	return Refusal{}
}

// Code is the HTTP status of a refusal, and 0 for any other error.
func Code(err error) int { return RefusalOf(err).Code }

// IsOwn reports whether the API itself has answered with that status.
func IsOwn(err error, code int) bool {
	refusal := RefusalOf(err)
	return refusal.IsOwn && refusal.Code == code
}
