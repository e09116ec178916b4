// Package replay holds the tests that run the engine on recordings of real controllers. `make record` makes the
// recordings in testdata.
package replay
