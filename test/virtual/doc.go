// Package virtual runs the whole program, from its arguments to its exit code, on a virtual clock. Its API server is a
// store in memory, behind the proxy that injects faults, with real HTTP and TLS in between. No controller runs, so each
// test writes the statuses.
//
// A test belongs here if it depends on a timer or on the order of events. Time passes only while every goroutine is
// blocked, so a test takes milliseconds and gives the same result on a busy machine.
package virtual
