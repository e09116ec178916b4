package kube

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/transport"
)

// aggregated is the Accept header for aggregated discovery, which returns all groups in one answer. An older server
// falls back to the plain list of groups. client-go's discovery client is not used: it links every typed API, and its
// mapper hides which groups failed.
const aggregated = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList," +
	"application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,application/json"

// groupTimeout bounds the request for one API group's kinds.
const groupTimeout = 5 * time.Second

// index is the answer of /api or /apis, in either form.
type index struct {
	Kind  string `json:"kind"`
	Items []struct {
		Meta struct {
			Name string `json:"name"`
		} `json:"metadata"`
		Versions []struct {
			Version   string          `json:"version"`
			Freshness string          `json:"freshness"`
			Resources []indexResource `json:"resources"`
		} `json:"versions"`
	} `json:"items"`
	Groups []metav1.APIGroup `json:"groups"`
}

type indexResource struct {
	Resource string `json:"resource"`
	Response struct {
		Kind string `json:"kind"`
	} `json:"responseKind"`
	Scope        string        `json:"scope"`
	Singular     string        `json:"singularResource"`
	ShortNames   []string      `json:"shortNames"`
	Categories   []string      `json:"categories"`
	Subresources []subresource `json:"subresources"`
}

type subresource struct {
	Name string `json:"subresource"`
}

// Discover implements cluster.Cluster.
func (c *Client) Discover() { c.RunDiscovery(c.discover) }

func (c *Client) discover(ctx context.Context) (cluster.Discovered, error) {
	var core, groups kinds.Catalog
	var coreErr error
	var both sync.WaitGroup
	both.Go(func() { core, coreErr = c.readIndex(ctx, "/api") })
	groups, err := c.readIndex(ctx, "/apis")
	both.Wait()
	if err := cmp.Or(coreErr, err); err != nil {
		return cluster.Discovered{}, err
	}
	catalog := &kinds.Catalog{Entries: append(core.Entries, groups.Entries...), Failed: append(core.Failed, groups.Failed...)}
	return cluster.Discovered{Catalog: catalog}, nil
}

func (c *Client) readIndex(ctx context.Context, path string) (catalog kinds.Catalog, err error) {
	doc, err := getJSON[index](ctx, c, transport.Request{Path: path, Accept: aggregated})
	switch {
	case err != nil:
		return catalog, err
	case doc.Kind == "APIVersions":
		return c.readGroups(ctx, []metav1.APIGroup{{Versions: []metav1.GroupVersionForDiscovery{{Version: "v1"}}}}), nil
	case doc.Kind == "APIGroupList":
		return c.readGroups(ctx, doc.Groups), nil
	case doc.Kind != "APIGroupDiscoveryList":
		return catalog, errNotKubernetes
	}
	for _, group := range doc.Items {
		for _, version := range group.Versions {
			if version.Freshness == "Stale" {
				catalog.Failed = append(catalog.Failed, group.Meta.Name)
				continue
			}
			for _, r := range version.Resources {
				catalog.Entries = append(catalog.Entries, kinds.Entry{
					Resource: kinds.Resource{
						Group: group.Meta.Name, Version: version.Version, Kind: r.Response.Kind, Plural: r.Resource,
						Namespaced: r.Scope == "Namespaced", NoStatus: !slices.Contains(r.Subresources, subresource{"status"}),
					}.Canonical(),
					Aliases: append(r.ShortNames, cmp.Or(r.Singular, r.Resource)), Categories: r.Categories,
				})
			}
		}
	}
	return catalog, nil
}

// readGroups asks each group and version for its kinds. It is for servers without aggregated discovery.
func (c *Client) readGroups(ctx context.Context, groups []metav1.APIGroup) (catalog kinds.Catalog) {
	var parts []*kinds.Catalog
	var all sync.WaitGroup
	slots := make(chan struct{}, 32)
	for _, group := range groups {
		for _, version := range group.Versions {
			part := &kinds.Catalog{}
			parts = append(parts, part)
			slots <- struct{}{}
			all.Go(func() {
				*part = c.readGroup(ctx, group.Name, version.Version)
				<-slots
			})
		}
	}
	all.Wait()
	for _, part := range parts {
		catalog.Entries, catalog.Failed = append(catalog.Entries, part.Entries...), append(catalog.Failed, part.Failed...)
	}
	return catalog
}

func (c *Client) readGroup(ctx context.Context, group, version string) (catalog kinds.Catalog) {
	ctx, cancel := context.WithTimeout(ctx, groupTimeout) // one group that hangs must not hold up the others
	defer cancel()
	list, err := getJSON[metav1.APIResourceList](ctx, c, transport.Request{Path: groupPath(group, version)})
	if err != nil {
		return kinds.Catalog{Failed: []string{group}}
	}
	for _, r := range list.APIResources {
		if strings.Contains(r.Name, "/") {
			continue
		}
		hasStatus := slices.ContainsFunc(list.APIResources, func(sub metav1.APIResource) bool { return sub.Name == r.Name+"/status" })
		catalog.Entries = append(catalog.Entries, kinds.Entry{
			Resource: kinds.Resource{Group: group, Version: version, Kind: r.Kind, Plural: r.Name, Namespaced: r.Namespaced, NoStatus: !hasStatus}.Canonical(),
			Aliases:  append(r.ShortNames, cmp.Or(r.SingularName, r.Name)), Categories: r.Categories,
		})
	}
	return catalog
}
