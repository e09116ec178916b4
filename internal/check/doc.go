// Package check gives verdicts: an object, the objects related to it and the time go in, and a verdict comes out.
// It does no I/O and reads no clock.
package check
