package report

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// junit returns a report with a test case for each object. An object is marked as skipped if it was still pending when
// another object failed, or when a quorum was met. If the wait did not pass and no object's case shows that, the wait
// itself gets a failing case.
func junit(s *status.Status) []byte {
	seconds := func(d status.Seconds) string { return fmt.Sprintf("%.3f", time.Duration(d).Seconds()) }
	suite := junitSuite{Name: "kubewait", Time: seconds(s.Elapsed)}
	blamed := map[*status.Object]bool{}
	for _, o := range s.Culprits() {
		blamed[o] = s.Result != result.Cancelled
	}
	outcome := s.Result
	broke := !slices.Contains([]result.Outcome{result.Met, result.Timeout, result.Failed}, outcome)
	uses := map[string]int{}
	for i := range s.Objects {
		o := &s.Objects[i]
		c := junitCase{Class: "kubewait", Name: o.FullName, Time: seconds(o.Elapsed)}
		if o.Namespace != "" {
			c.Name += " in " + o.Namespace
		}
		if uses[c.Name]++; uses[c.Name] > 1 { // GitLab drops a name that comes twice
			c.Name += fmt.Sprintf(" (%d)", uses[c.Name])
		}
		switch {
		case blamed[o]:
			a := explanationOf(o, s)
			c.Failure, suite.Failures = &junitProblem{o.Reason, a.headline, a.text()}, suite.Failures+1
		case o.State != status.Met && broke:
			c.Error, suite.Errors = &junitProblem{s.Reason, s.Message, o.Message}, suite.Errors+1
		case o.State != status.Met:
			c.Skipped, suite.Skipped = &junitProblem{Message: o.Message}, suite.Skipped+1
		}
		c.Output = junitOutput(o)
		suite.Cases = append(suite.Cases, c)
	}
	if outcome != result.Met && suite.Failures+suite.Errors == 0 {
		c, problem := junitCase{Class: "kubewait", Name: "kubewait", Time: suite.Time}, &junitProblem{s.Reason, s.Message, s.Message}
		if broke {
			c.Error, suite.Errors = problem, 1
		} else {
			c.Failure, suite.Failures = problem, 1
		}
		suite.Cases = append(suite.Cases, c)
	}
	suite.Tests = len(suite.Cases)
	data, _ := xml.MarshalIndent(struct { // plain structs always encode
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	return slices.Concat([]byte(xml.Header), data, []byte("\n"))
}

// junitOutput says what a target runs, and lists what it manages as a tree.
func junitOutput(o *status.Object) string {
	const maxLines = 500
	var lines []string
	if running := describeServing(o); running != "" {
		lines = append(lines, "serving: "+running)
	}
	var addChildren func(o *status.Object, indent string)
	addChildren = func(o *status.Object, indent string) {
		for i := 0; i < len(o.Children) && len(lines) < maxLines; i++ {
			child := &o.Children[i]
			lines = append(lines, fmt.Sprintf("%s└ %s is %s: %s", indent, child.Label, child.State, cut(child.Message, longestCell)))
			addChildren(child, indent+"  ")
		}
	}
	addChildren(o, "")
	return strings.Join(lines, "\n")
}
