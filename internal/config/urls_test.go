package config

import (
	"strings"
	"testing"
)

func TestInputsAroundTheWait(t *testing.T) {
	for line, want := range map[string]string{
		"--url=HTTPS://shop.example.com/a,b\r\n-\x20http://127.0.0.1:1": "",
		"--all -l app=web":                        "",
		"--report-only":                           "",
		"--url=ftp://bot:hunter2@example.com":     "not an http or https address",
		"--url=shop.example.com":                  "not an http or https address",
		"deploy/web --url=":                       "url is empty",
		"--waits=[{targets:\tcm/a,\turl:\t''}]":   "url is empty",
		"deploy/web --expect-text=4f2a9c1":        "which is empty",
		"--url=http://a --expect-text=":           "expect-text is empty",
		"--url=http://a --expect-image=web:2":     "there are no targets",
		"--all --field-selector=status.phase=Bad": "name the kinds",
	} {
		args := strings.Split(line, " ")
		if strings.Contains(line, "\n") {
			args = []string{line}
		}
		c, err := Load(args, nil)
		if err == nil {
			_, _, err = c.Plan(t.Context(), nil)
		}
		if want == "" && err != nil || want != "" && (err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2")) {
			t.Errorf("%q: got %v, want %q", line, err, want)
		}
	}
}
