package podhealth

import (
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/verdict"
)

// adviceFor returns the usual fix for a container's problem, or "" if the container's state suggests none.
func adviceFor(p verdict.Problem) string {
	detail := strings.ToLower(p.Detail)
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(detail, word) })
	}
	switch {
	case p.Reason == verdict.OOMKilled:
		return "raise the container's memory limit, or lower what it uses"
	case p.Reason == verdict.ImagePullBackOff && says("unauthorized", "denied", "forbidden", "authoriz"):
		return "the registry refused the pull: check the repository's name, and the pod's imagePullSecrets"
	case p.Reason == verdict.ImagePullBackOff && says("not found", "manifest unknown"):
		return "check that this tag has been pushed"
	case p.Reason == verdict.CreateContainerConfigError && says("not found", "couldn't find key"):
		return "create what the container's env or envFrom refers to, or correct its name"
	case p.ExitCode == nil:
	case p.Reason == verdict.RunContainerError || *p.ExitCode == 127:
		return "check that the container's command is in its image"
	case *p.ExitCode == 126:
		return "check that the container's command is executable"
	}
	return ""
}
