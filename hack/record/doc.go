// Package record holds the scenarios that make the recordings in test/replay/testdata on the real controllers. They are
// tests with the build tag "record", and `make record` runs them.
package record
