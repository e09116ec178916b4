package check

import (
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/verdict"
)

func TestConditions(t *testing.T) {
	for text, want := range map[string]verdict.State{
		" READY ": verdict.Met, "create": verdict.Met, "Delete": verdict.Pending,
		"condition=available": verdict.Met, "Condition = Available = TRUE": verdict.Met, "condition=Available=false": verdict.Pending, "condition=Nope": verdict.Pending,
		"condition=Progressing, reason=newreplicasetavailable": verdict.Met, "condition=Progressing=True,reason=Other": verdict.Pending,

		"jsonpath={.status.replicas}=2": verdict.Met, "jsonpath='{.status.replicas}'='2'": verdict.Met, "jsonpath=.status.replicas=2": verdict.Met,
		"jsonpath=status.replicas": verdict.Met, "jsonpath={status.replicas}=3": verdict.Pending, "jsonpath={$.status.replicas}!=3": verdict.Met,
		"'jsonpath={.status.replicas}=2'": verdict.Met, "jsonpath={.status.nope}": verdict.Pending, "jsonpath={.status.nope}!=x": verdict.Pending,
		"jsonpath={.status.conditions[9].type}": verdict.Pending, "jsonpath={.status.conditions[*].status}=True": verdict.Met,
		"jsonpath={.status.conditions[*].type}=Available":                                           verdict.Pending,
		"jsonpath={.status.conditions[*].type}!=Available":                                          verdict.Pending,
		`jsonpath={.status.conditions[?(@.type=="Available")].status}=True`:                         verdict.Met,
		`jsonpath='{.status.conditions[?(@.type=='Available')].status}'=True`:                       verdict.Met,
		`jsonpath=.status.conditions[?(@.type!="Available")].type=Progressing`:                      verdict.Met,
		`jsonpath={.spec.template.spec.containers[?(@.readinessProbe.periodSeconds>=2)].name}=main`: verdict.Met,
		`jsonpath={.spec.template.spec.containers[?(@.readinessProbe.periodSeconds<=1)]}`:           verdict.Pending,
		`jsonpath={.metadata.annotations.example\.com/query}=a=b==`:                                 verdict.Met,

		"cel=status.readyReplicas >= 2 && object.kind == 'Deployment'": verdict.Met, "cel=status.readyReplicas > 2.5": verdict.Pending,
		"cel=status.nope == 1": verdict.Pending, "cel=!has(status.nope)": verdict.Met, "cel=status.conditions[9].type == 'x'": verdict.Pending,
		"cel=status.conditions.all(c, c.status == 'True')": verdict.Met, "cel=metadata.name.upperAscii() == 'WEB'": verdict.Met,
		"cel=status.replicas": verdict.Failed, "cel=" + strings.Repeat("[0,1,2,3,4,5,6,7,8,9].all(n, ", 8) + "n >= 0))))))))": verdict.Failed,
	} {
		f := captured(t, "deployment-ready").want(t, text).set("Deployment", "metadata.annotations", fields{"example.com/query": "a=b=="})
		if v := f.judge(); v.State != want {
			t.Errorf("%s: want state %d, got %+v", text, want, v)
		}
	}
}

func TestConditionsOwnGenerationComesFirst(t *testing.T) {
	for doc, want := range map[string]verdict.State{
		"{observedGeneration: 1, conditions: [{type: A, status: 'True', observedGeneration: 2}]}":   verdict.Met,
		"{observedGeneration: 2, conditions: [{type: A, status: 'True', observedGeneration: '1'}]}": verdict.Pending,
		"{observedGeneration: 1, conditions: [{type: A, status: 'True'}]}":                          verdict.Pending,
		"{observedGeneration: 5f6d, conditions: [7, {type: A, status: true}]}":                      verdict.Met,
	} {
		if v := widget(t, "Widget.example.com", "status: "+doc).want(t, "condition=A").judge(); v.State != want {
			t.Errorf("%s: %+v", doc, v)
		}
	}
}

func TestBadConditionsShowACorrectForm(t *testing.T) {
	for text, want := range map[string]string{
		"available": "condition=Ready", "ready=true": "not a condition", "condition=": "TYPE[=STATUS]", "condition=A,B": "reason=REASON",
		"condition=A==True": "TYPE", "jsonpath=": "{.status.phase}=Running", "jsonpath={.a": "pair of braces", "jsonpath={.a}=": "{.status.phase}",
		"jsonpath={.a}{.b}": "single path", "jsonpath={.a}==1": `one "="`, "jsonpath={.a}>=1": "cel=", "jsonpath={.a}>1": "cel=",
		`jsonpath={.a[?(@.b="c")]}`: "no operator", "jsonpath={range .a[*]}": "use jsonpath", "jsonpath={.a[?(@.b==c)]}": "quoted string",
		"cel=": "cel=status", "cel=status.a >> 1": "column 11", "cel=1 + 1": "of type int", "cel=stats.a": "stats", "log=(": "log=listening", "log=": "RE2",
		"log=" + strings.Repeat("x", condition.MaxLength): "limited to",
	} {
		if _, err := condition.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: want an error with %q, got %v", text, want, err)
		}
	}
}

func FuzzCondition(f *testing.F) {
	for _, seed := range []string{
		"ready", "condition=A=B,reason=C", `jsonpath={.status.conditions[?(@.type=="Available")].status}!=x`, "jsonpath=..a[1:2:1]['b','c'].*",
		"cel=status.conditions.exists(c, c.type == 'x') || spec.?a.orValue(1) > 0", "log=a+[b-c]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, err := condition.Parse(text)
		if err != nil {
			return
		}
		fixture := newFixture(t, []byte(`{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {a: [1, "b", null]}, status: {conditions: [{type: x}]}}`))
		fixture.rules.ForAny, fixture.rules.FailOn = []condition.Condition{c}, []condition.Condition{c}
		if v := fixture.judge(); v.Message == "" {
			t.Errorf("%q gives no message: %+v", text, v)
		}
	})
}
