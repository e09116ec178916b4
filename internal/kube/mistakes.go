package kube

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// Errors from client-go and its parsers quote the kubeconfig, including credentials, so they are never shown. This file
// builds its own messages that say where a kubeconfig is wrong, and how.

var errNoKubeconfig = errors.New("it does not have the form of a kubeconfig")

// parse is clientcmd.Load with an error that is safe to show.
func parse(data []byte) (*api.Config, error) {
	file, err := clientcmd.Load(data)
	if err == nil {
		return file, nil
	}
	var doc yaml.Node
	if err := yaml.Unmarshal(data, &doc); err != nil {
		return nil, syntaxMistake(string(data), err)
	}
	for _, root := range doc.Content {
		for _, list := range []string{"clusters", "users", "contexts"} {
			if err := entryMistake(list, valueOf(root, list).Content); err != nil {
				return nil, err
			}
		}
	}
	return nil, errNoKubeconfig
}

func syntaxMistake(text string, err error) error {
	if line := regexp.MustCompile(`^yaml: (line \d+):`).FindStringSubmatch(err.Error()); line != nil {
		return fmt.Errorf("at or near %s it is not valid YAML; check the indentation, and put values with special characters in quotes", line[1])
	}
	if anchor := regexp.MustCompile(`unknown anchor '(.*)' referenced`).FindStringSubmatch(err.Error()); anchor != nil {
		before, _, _ := strings.Cut(text, "*"+anchor[1])
		return fmt.Errorf("line %d has a value that starts with *, which YAML takes for an alias; put it in quotes", strings.Count(before, "\n")+1)
	}
	return errors.New("it is not valid YAML")
}

// valueOf returns one field of a mapping, or an empty node.
func valueOf(mapping *yaml.Node, name string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if len(pair) == 2 && pair[0].Value == name {
			return pair[1]
		}
	}
	return &yaml.Node{}
}

// entryMistake looks in a kubeconfig list for a duplicate name, or for a field that client-go rejects. It finds the
// field by loading each field by itself.
func entryMistake(list string, entries []*yaml.Node) error {
	noun := strings.TrimSuffix(list, "s")
	var names []string
	for _, entry := range entries {
		name := valueOf(entry, "name").Value
		if slices.Contains(names, name) {
			return fmt.Errorf("line %d names the %s %.100q twice; keep one of the two entries", entry.Line, noun, name)
		}
		names = append(names, name)
		for field := range slices.Chunk(valueOf(entry, noun).Content, 2) {
			alone := map[string][]map[string]*yaml.Node{list: {{noun: {Kind: yaml.MappingNode, Content: field}}}}
			data, _ := yaml.Marshal(alone) // a field that cannot be marshalled is not reported
			if _, err := clientcmd.Load(data); err != nil {
				return fmt.Errorf("on line %d, the %s %.100q has a value of the wrong form in %.40s; "+
					"check for a placeholder that was not filled in, missing quotes or broken base64", field[0].Line, noun, name, field[0].Value)
			}
		}
	}
	return nil
}

// checkAddresses refuses an address that client-go would quote in its error.
func checkAddresses(cluster *api.Cluster) error {
	proxy, err := url.Parse(cluster.ProxyURL)
	if cluster.ProxyURL != "" && (err != nil || !slices.Contains([]string{"http", "https", "socks5"}, proxy.Scheme)) {
		return errors.New("proxy-url is not an http, https or socks5 address; write special characters of a password as %XX")
	}
	server := cluster.Server
	if !strings.Contains(server, "://") {
		server = "https://" + server
	}
	if _, err := url.Parse(server); err != nil {
		return errors.New("server is not an address; give one such as https://api.example.com:6443")
	}
	return nil
}

// checkPath refuses a path that cannot be opened. The error leaves the path out, since the value may be the credential
// itself in the wrong field.
func checkPath(field, path, inlineField string) error {
	_, err := os.Stat(path)
	if cause, ok := errors.AsType[*fs.PathError](err); ok && path != "" {
		return fmt.Errorf("the user's %s is not a readable file (%w); if it is the credential itself, give it as %s", field, cause.Err, inlineField)
	}
	return nil
}
