package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubewait/kubewait/internal/object"
)

// kubectlVerbs are what kubectl prints after the name of an object that it has written.
const kubectlVerbs = `created|configured|unchanged|serverside-applied|replaced|restarted|scaled|autoscaled|exposed|resumed|edited|` +
	`(?:not )?labeled|unlabeled|annotated|patched(?: \(no change\))?|(?:image|env|selector|serviceaccount|resource requirements) updated|` +
	`rolled back|skipped rollback \(.*\)`

// parseNames reads the output of `kubectl apply` and similar commands, with or without `-o name`. It reports whether
// the text has that form. Objects that were pruned or deleted are left out.
func (r *Reader) parseNames(name string, text []byte) bool {
	form := regexp.MustCompile(`^([A-Za-z][A-Za-z0-9.-]*)/([^\s/]*[^\s/:])(?:\s+(?:` + kubectlVerbs + `))?$`)
	removed := regexp.MustCompile(`^[A-Za-z][A-Za-z0-9.-]*(?:/\S+| "[^"]+")\s+(?:pruned|(?:force )?deleted(?: from \S+ namespace)?)$`)
	var entries []Entry
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' || string(line) == "---" || removed.Match(line[:min(len(line), 1000)]) {
			continue
		}
		match := form.FindSubmatch(line[:min(len(line), 1000)])
		if match == nil {
			return false
		}
		if entries = append(entries, Entry{Kind: string(match[1]), Name: string(match[2]), Source: fmt.Sprintf("%s, line %d", name, number)}); len(entries) > MaxObjects {
			break
		}
	}
	r.entries, r.objects = append(r.entries, entries...), r.objects+len(entries)
	return true
}

type jsonValue struct {
	line int
	data []byte
}

// jsonValues splits concatenated JSON documents, as `kubectl -o json` and `jq` print them. The YAML parser cannot read
// that form.
func jsonValues(text []byte) (values []jsonValue, ok bool) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(text), object.Tolerant())
	line, counted := 1, 0
	for len(values) <= MaxObjects {
		value, err := dec.ReadValue()
		if err != nil {
			return values, errors.Is(err, io.EOF)
		}
		if value.Kind() == 'n' || len(value) == len("{}") {
			continue
		}
		end := int(dec.InputOffset())
		start := end - len(value)
		line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start
		values = append(values, jsonValue{line, text[start:end]})
	}
	return values, true
}

// listItems splits a large List, as `kubectl get -o yaml` prints it, into its items. Parsing the List whole would take
// twenty times its size in memory. before is the number of lines before the first item.
func listItems(text []byte) (items [][]byte, before int, ok bool) {
	if len(text) < MaxNodes {
		return nil, 0, false
	}
	isList, inItems, start, offset := false, false, 0, 0
	for line := range bytes.Lines(text) {
		switch word := string(bytes.TrimSpace(line[:min(len(line), 80)])); {
		case word == "" || word[0] == '#' || line[0] == ' ':
		case inItems && bytes.HasPrefix(line, []byte("- ")):
			items, start = append(items, nil), offset
		case word == "---" && offset > 0 || len(items) > MaxObjects+1:
			return nil, 0, false
		default:
			isList, inItems = isList || word == "kind: List", word == "items:"
		}
		if offset += len(line); len(items) == 0 {
			before++
		} else if inItems {
			items[len(items)-1] = text[start:offset]
		}
	}
	return items, before, isList && len(items) > 0
}
