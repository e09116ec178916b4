// Package e2e holds the tests that run the built binary against the throwaway cluster. They cover what only a real API
// server, controller or kubelet shows. A test that depends on a timer or on the order of events belongs in test/virtual.
package e2e
