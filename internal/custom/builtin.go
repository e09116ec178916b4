package custom

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/rules"
	"github.com/kubewait/kubewait/internal/yamlnode"
)

const rulesFile = "rules.yaml"

// Builtin has the rules embedded in package rules. It reads an API group's file when a kind of that group is first
// needed. Some operators report no observedGeneration, so just after an edit their previous status can pass. stable-for
// covers the time that they take to react.
type Builtin struct {
	mutex    sync.Mutex
	byFolder map[string]*Set
}

// For returns the built-in rule for a kind, or nil. It searches the folder of the kind's API group, and then the
// folders of its parent domains: serving.knative.dev, then knative.dev.
func (b *Builtin) For(kind kinds.Resource) *Rule {
	for group := strings.ToLower(kind.Group); group != ""; _, group, _ = strings.Cut(group, ".") {
		if rule := b.folder(group).For(kind); rule != nil {
			return rule
		}
	}
	return nil
}

func (b *Builtin) folder(group string) *Set {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	set, isRead := b.byFolder[group]
	if isRead {
		return set
	}
	if b.byFolder == nil {
		b.byFolder = map[string]*Set{}
	}
	// The error is ignored, because a test checks that every file is valid. A group without a folder gets an empty set.
	set, _ = newSet(builtinSources(group), addRelated)
	b.byFolder[group] = set
	return set
}

func builtinSources(folder string) []Source {
	text, err := fs.ReadFile(rules.Files(), path.Join(folder, rulesFile))
	if err != nil {
		return nil
	}
	sources, _ := ParseRules(text)
	return sources
}

// Names returns each kind that has a built-in rule, as in Certificate.cert-manager.io. Some are patterns.
func (*Builtin) Names() (names []string) {
	folders, _ := fs.ReadDir(rules.Files(), ".") // they are embedded
	for _, folder := range folders {
		for _, source := range builtinSources(folder.Name()) {
			names = append(names, source.name())
		}
	}
	return names
}

// Text writes a built-in rule as YAML for one of the kinds that it covers, with its comments.
func (r *Rule) Text(kind kinds.Resource) (string, error) {
	source := r.source
	name := source.Kind
	if !strings.EqualFold(name, kind.Kind) {
		name = kind.Kind
	}
	_, version, _ := strings.Cut(source.APIVersion, "/")
	entry := &yaml.Node{Kind: yaml.MappingNode, HeadComment: source.node.HeadComment}
	for key, value := range yamlnode.Pairs(source.node) {
		copied := *value
		copied.Anchor = ""
		switch key.Value {
		case "kind":
		case "apiVersion":
			entry.Content = append(entry.Content, key, plain(strings.ToLower(kind.Group)+"/"+version), plain("kind"), plain(name))
		default:
			entry.Content = append(entry.Content, key, &copied)
		}
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode([]*yaml.Node{entry}); err != nil {
		return "", fmt.Errorf("writing the rule for %q: %w", kind.ID(), err)
	}
	return text.String(), nil
}

func plain(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}
