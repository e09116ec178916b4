// Package action holds what ships beside the binary: the action's launcher, and the tests that generate action.yml,
// the GitLab template and the docs' tables from the declarations in config and report.
package action
