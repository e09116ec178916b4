// Package clients holds the tests that run kubewait through the programs that its users do: act, gitlab-ci-local,
// podman, Helm and kustomize. They have the build tag "clients", and `make test-clients` runs them. Those
// that need the real controllers have the tag "gitops" in its place, and `make test-gitops` runs them.
package clients
