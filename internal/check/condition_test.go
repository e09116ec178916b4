package check

import (
	"strings"
	"testing"
)

func TestConditions(t *testing.T) {
	for text, want := range map[string]State{
		" READY ": Met, "create": Met, "Delete": Pending,
		"condition=available": Met, "Condition = Available = TRUE": Met, "condition=Available=false": Pending, "condition=Nope": Pending,
		"condition=Progressing, reason=newreplicasetavailable": Met, "condition=Progressing=True,reason=Other": Pending,

		"jsonpath={.status.replicas}=2": Met, "jsonpath='{.status.replicas}'='2'": Met, "jsonpath=.status.replicas=2": Met,
		"jsonpath=status.replicas": Met, "jsonpath={status.replicas}=3": Pending, "jsonpath={$.status.replicas}!=3": Met,
		"'jsonpath={.status.replicas}=2'": Met, "jsonpath={.status.nope}": Pending, "jsonpath={.status.nope}!=x": Pending,
		"jsonpath={.status.conditions[9].type}": Pending, "jsonpath={.status.conditions[*].status}=True": Met,
		"jsonpath={.status.conditions[*].type}=Available":                                           Pending,
		"jsonpath={.status.conditions[*].type}!=Available":                                          Pending,
		`jsonpath={.status.conditions[?(@.type=="Available")].status}=True`:                         Met,
		`jsonpath='{.status.conditions[?(@.type=='Available')].status}'=True`:                       Met,
		`jsonpath=.status.conditions[?(@.type!="Available")].type=Progressing`:                      Met,
		`jsonpath={.spec.template.spec.containers[?(@.readinessProbe.periodSeconds>=2)].name}=main`: Met,
		`jsonpath={.spec.template.spec.containers[?(@.readinessProbe.periodSeconds<=1)]}`:           Pending,
		`jsonpath={.metadata.annotations.example\.com/query}=a=b==`:                                 Met,

		"cel=status.readyReplicas >= 2 && object.kind == 'Deployment'": Met, "cel=status.readyReplicas > 2.5": Pending,
		"cel=status.nope == 1": Pending, "cel=!has(status.nope)": Met, "cel=status.conditions[9].type == 'x'": Pending,
		"cel=status.conditions.all(c, c.status == 'True')": Met, "cel=metadata.name.upperAscii() == 'WEB'": Met,
		"cel=status.replicas": Failed, "cel=" + strings.Repeat("[0,1,2,3,4,5,6,7,8,9].all(n, ", 8) + "n >= 0))))))))": Failed,
	} {
		f := captured(t, "deployment-ready").want(t, text).set("Deployment", "metadata.annotations", fields{"example.com/query": "a=b=="})
		if v := f.judge(); v.State != want {
			t.Errorf("%s: want state %d, got %+v", text, want, v)
		}
	}
}

func TestConditionsOwnGenerationComesFirst(t *testing.T) {
	for doc, want := range map[string]State{
		"{observedGeneration: 1, conditions: [{type: A, status: 'True', observedGeneration: 2}]}":   Met,
		"{observedGeneration: 2, conditions: [{type: A, status: 'True', observedGeneration: '1'}]}": Pending,
		"{observedGeneration: 1, conditions: [{type: A, status: 'True'}]}":                          Pending,
		"{observedGeneration: 5f6d, conditions: [7, {type: A, status: true}]}":                      Met,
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
		"cel=": "cel=status", "cel=status.a >> 1": "column 11", "cel=1 + 1": "gives a int", "cel=stats.a": "stats", "log=(": "log=listening", "log=": "RE2",
		"log=" + strings.Repeat("x", MaxConditionLength): "limited to",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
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
		c, err := Parse(text)
		if err != nil {
			return
		}
		fixture := newFixture(t, []byte(`{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {a: [1, "b", null]}, status: {conditions: [{type: x}]}}`))
		fixture.rules.ForAny, fixture.rules.FailOn = []Condition{c}, []Condition{c}
		if v := fixture.judge(); v.Message == "" {
			t.Errorf("%q gives no message: %+v", text, v)
		}
	})
}
