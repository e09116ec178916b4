// Package clients holds the tests that run kubewait through the programs that its users do: act, gitlab-ci-local,
// podman, Helm and kustomize. They have the build tag "clients", and `make test-clients` runs them.
package clients
