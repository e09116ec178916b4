// Package e2e holds the tests that run the built binary against the throwaway cluster.
package e2e
