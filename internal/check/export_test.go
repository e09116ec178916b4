package check

// FarFuture lets the tests of package check_test judge an object that its parent lists as outdated.
var FarFuture = farFuture
