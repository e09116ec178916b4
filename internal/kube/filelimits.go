package kube

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubewait/kubewait/internal/files"
)

// unbounded reports whether a path is a pipe, a device or a file over the size limit. client-go must not be given such
// a path, since it reads files to the end with no limit.
func unbounded(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && (!info.Mode().IsRegular() || info.Size() > files.MaxBytes)
}

// loadLimited is rules.Load within the limit on a file's size, and with an error that is safe to show.
func loadLimited(rules *clientcmd.ClientConfigLoadingRules) (*api.Config, error) {
	paths := rules.GetLoadingPrecedence()
	for _, path := range paths {
		if !unbounded(path) {
			continue
		}
		switch data, err := files.Read(path); {
		case err != nil:
			return nil, err
		case len(paths) == 1:
			return parseFile(path, data)
		case len(data) > 0:
			return nil, fmt.Errorf("%s is a pipe, which cannot be merged with other files; give it alone", path)
		}
	}
	file, err := rules.Load()
	if err == nil {
		return file, nil
	}
	for _, path := range paths {
		data, err := files.Read(path)
		if err == nil {
			_, err = parseFile(path, data)
		}
		if err != nil && (rules.ExplicitPath != "" || !errors.Is(err, fs.ErrNotExist)) {
			return nil, err
		}
	}
	return nil, errors.New("its files cannot be merged; run kubectl config view to see why")
}

func parseFile(path string, data []byte) (*api.Config, error) {
	file, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// prepareContext checks the addresses and paths of the chosen context. If the path of a certificate, key or token is
// unbounded, prepareContext reads it within the size limit and inlines the data.
func prepareContext(file *api.Config, overrides *clientcmd.ConfigOverrides) error {
	var faults []error
	inline := func(path *string, into *[]byte) {
		if unbounded(*path) {
			data, err := files.Read(*path)
			*path, *into, faults = "", data, append(faults, err)
		}
	}
	clusters, users := []*api.Cluster{&overrides.ClusterInfo}, []*api.AuthInfo{&overrides.AuthInfo}
	for name, context := range file.Contexts {
		if name == cmp.Or(overrides.CurrentContext, file.CurrentContext) || len(file.Contexts) == 1 {
			clusters, users = append(clusters, file.Clusters[context.Cluster]), append(users, file.AuthInfos[context.AuthInfo])
		}
	}
	for _, cluster := range append(clusters, file.Clusters[overrides.Context.Cluster]) {
		if cluster != nil {
			inline(&cluster.CertificateAuthority, &cluster.CertificateAuthorityData)
			faults = append(faults, checkAddresses(cluster))
		}
	}
	for _, user := range append(users, file.AuthInfos[overrides.Context.AuthInfo]) {
		if user != nil {
			var token []byte
			inline(&user.ClientCertificate, &user.ClientCertificateData)
			inline(&user.ClientKey, &user.ClientKeyData)
			inline(&user.TokenFile, &token)
			user.Token = cmp.Or(strings.TrimSpace(string(token)), user.Token)
			faults = append(faults, checkPath("client-key", user.ClientKey, "client-key-data"))
			if user.Token == "" {
				faults = append(faults, checkPath("tokenFile", user.TokenFile, "token"))
			}
		}
	}
	return cmp.Or(faults...)
}
