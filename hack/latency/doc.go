// Package latency measures how soon kubewait and other commands exit once a commit's last pod is Ready, on the real
// controllers. It is written as a test, with the build tag "latency", to use the scenes of test/gitops.
// `make bench-gitops` runs it, and prints figures for docs/performance.md.
package latency
