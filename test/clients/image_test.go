//go:build clients

package clients

import (
	"strings"
	"testing"

	. "github.com/kubewait/kubewait/test/testcluster"
)

// TestImage builds on stand-ins for the base images, made from this machine's busybox, Go and Debian, so it pulls nothing.
func TestImage(t *testing.T) {
	s := newShell(t)
	s.env = append(s.env, "BUILDAH_ISOLATION=chroot", "CONTAINERS_STORAGE_CONF="+s.Write("storage.conf",
		"[storage]\ndriver = \"vfs\"\ngraphroot = \""+s.Dir+"/graph\"\nrunroot = \""+s.Dir+"/run\"\n"))
	s.run(0, `
		mkdir -p base/bin && install -d -m 1777 base/tmp && cp "$(command -v busybox)" base/bin/
		for applet in sh grep; do ln -s busybox base/bin/$applet; done
		c=$(buildah from scratch)
		buildah copy -q $c base /
		buildah config --env PATH=/usr/local/go/bin:/usr/local/bin:/bin $c
		buildah commit -q $c stand-in-base
		buildah copy -q $c /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
		buildah config --env GOMODCACHE=/modules --env GOCACHE=/cache --env GOPROXY=off $c
		buildah commit -q $c stand-in-go

		mkdir debian && cp -a /bin /lib* debian/ && mkdir debian/usr
		c=$(buildah from scratch)
		buildah copy -q $c debian /
		buildah config --env PATH=/usr/bin $c
		buildah commit -q $c stand-in-git

		build() {
			buildah bud --pull-never --build-arg GO_IMAGE=localhost/stand-in-go --build-arg BASE_IMAGE=localhost/stand-in-base \
				--build-arg GIT_IMAGE=localhost/stand-in-git -v /usr:/usr:ro \
				-v "$(go env GOROOT):/usr/local/go:ro" -v "$(go env GOMODCACHE):/modules:ro" -v "$(go env GOCACHE):/cache" "$@" "$ROOT"
		}
		build -t kubewait
		build -t kubewait-git --target with-git`)
	t.Log(s.run(0, "buildah images"))

	s.Apply(Deployment("web", Container(Idle, 2)))
	const podman = `export KUBEWAIT_KUBECONFIG_DATA=$(base64 <"$KUBECONFIG")
		podman --cgroup-manager=cgroupfs --runtime runc run --rm --pull=never --network=host --ulimit nofile=1024:1024 --ulimit nproc=1024:1024 -e KUBEWAIT_KUBECONFIG_DATA `
	s.run(0, podman+"--user 12345:12345 --read-only -e KUBEWAIT_TARGETS=deploy/web kubewait", "deployment.apps/web condition met")
	s.run(0, podman+`--entrypoint "" -e GITLAB_CI=true kubewait sh -c 'kubewait deploy/web | grep met && grep -c CERTIFICATE /etc/ssl/certs/ca-certificates.crt'`)
	s.Write("account/token", s.Token(Allow("list watch", "deployments replicasets pods")))
	s.Write("account/ca.crt", string(s.Config.CAData))
	s.Write("account/namespace", s.Namespace)
	s.run(0, podman+`-e KUBEWAIT_KUBECONFIG_DATA= -v "$PWD/account:/var/run/secrets/kubernetes.io/serviceaccount" -e CI=true -e KUBERNETES_SERVICE_HOST=127.0.0.1 `+
		"-e KUBERNETES_SERVICE_PORT="+s.Config.Host[strings.LastIndex(s.Config.Host, ":")+1:]+" kubewait deploy/web", "namespace "+s.Namespace+"\n", "the CI runner itself", "condition met")
	// Another user's shallow checkout, of a repository that has moved on. The Kustomization is a saved one.
	mine, later, _ := strings.Cut(strings.TrimSpace(s.run(0, `git init -q origin; cd origin
		commit() { git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m "$1"; git rev-parse HEAD; }
		commit mine; git clone -q --depth=1 "file://$PWD" ../checkout; commit later`)), "\n")
	s.Write("checkout/saved.json", Object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "shop", Fields{"status": Fields{
		"lastAppliedRevision": "main@sha1:" + later, "conditions": []Fields{{"type": "Ready", "status": "True"}},
	}}).String())
	laterCommits := podman + `--user 12345 --read-only --tmpfs /tmp -v "$PWD/checkout:/checkout:ro" -w /checkout -v "$PWD/served:$PWD/origin:ro" `
	arguments := " --local -f saved.json --allow-later-commits --expect-revision=" + mine
	s.run(2, "cp -r origin served; chown -R 12345 served; "+laterCommits+"kubewait"+arguments, "git is not on the PATH")
	s.run(0, laterCommits+"kubewait-git"+arguments, "the later commit "+later[:7]+" contains commit "+mine[:7])
	s.run(128, laterCommits+"--entrypoint git kubewait-git ls-remote https://127.0.0.1:1/", "Failed to connect")

	// As for `uses: docker://`, where the inputs' variables have hyphens.
	s.Write("github/outputs", "")
	s.Write("github/workspace/README", "")
	s.run(1, podman+`-v "$PWD/github:/github" -w /github/workspace -e GITHUB_WORKSPACE=/github/workspace -e GITHUB_ACTIONS=true -e GITHUB_OUTPUT=/github/outputs -e INPUT_TARGETS=deploy/none -e INPUT_APPEAR-TIMEOUT=1 kubewait`)
	s.run(0, `cat github/outputs; cd github/workspace; cat "$(sed -n 's/^status-file=//p' ../outputs)"`, "result=timeout\nreason=NotFound\n", "schemaVersion")
}
