// Package check gives verdicts. Judge takes an Input, which has an object, the time and a way to look up related
// objects, and returns an Output. It does no I/O and reads no clock. What it has to remember goes in the Input's
// History.
package check
