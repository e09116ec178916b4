package main

import (
	"fmt"
	"log"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	tc "github.com/kubewait/kubewait/test/testcluster"
)

// inputs prints what it costs to judge a large chart, and to refuse each type of input that
// is past a limit.
func (b *bench) inputs() {
	documents := func(n int, object func(name string) tc.Fields) string {
		template := "---\n" + string(must(yaml.Marshal(object("NAME"))))
		var text strings.Builder
		for i := range n {
			text.WriteString(strings.ReplaceAll(template, "NAME", fmt.Sprint("o", i)))
		}
		return text.String()
	}
	settings := tc.Fields{}
	for i := range 50 {
		settings[fmt.Sprint("setting-", i)] = strings.Repeat("x", 23)
	}
	const head = "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
	aliases := head + "a0: &a0 [x]\n"
	for i := range 30 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	const met, invalid = 0, 2
	fmt.Println("\n| input | result | time | peak memory |\n|---|---|--:|--:|")
	for _, input := range []struct {
		name, text string
		code       int
	}{
		{"a 20 MB chart of 10,000 documents", documents(10_000, func(name string) tc.Fields { return tc.ConfigMap(name, tc.Fields{"data": settings}) }), met},
		{"50,001 objects", documents(50_001, func(name string) tc.Fields { return tc.ConfigMap(name) }), invalid},
		{"65 MiB", head + "x: " + strings.Repeat("x", 65<<20), invalid},
		{"a million levels of nesting", head + "x: " + strings.Repeat("[", 1e6), invalid},
		{"aliases that triple 30 times", aliases, invalid},
		{"30 million values in one JSON object", `{"kind":"ConfigMap","x":[` + strings.Repeat("1,", 30e6) + "1]}", invalid},
		{"YAML documents that are each just within the limit on values", strings.Repeat(head+"x: ["+strings.Repeat("1,", 990_000)+"1]\n", 30), invalid},
	} {
		path := b.file("input", []byte(input.text))
		began := time.Now()
		code, megabytes := b.memory([]string{b.binary, "--local", "--kubeconfig", b.Kubeconfig, "-f", path})
		if code != input.code {
			log.Fatalf("%s: exit code %d, want %d", input.name, code, input.code)
		}
		result := map[int]string{met: "met", invalid: "invalid"}[code]
		fmt.Printf("| %s | `%s` | %.1f s | %.0f MB |\n", input.name, result, time.Since(began).Seconds(), megabytes)
	}
}
