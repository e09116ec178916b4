CLUSTER := test/testcluster/cluster run
CONTROLLERS := test/testcluster/controllers run
POSSIBLE := test/testcluster/cluster possible
RACE ?= $(if $(CI)$(filter 1,$(shell go env CGO_ENABLED)),-race)
TOOLS := hack/with-tools
HISTORIES ?= 1000000
FUZZTIME ?= 3m
# The packages whose own code starts goroutines. The race detector would make the others several times slower, and find nothing.
CONCURRENT := $(addprefix ./internal/,argoapi cli diagnostics explain git kube transport web) ./test/virtual
# Most tests wait for a server or a pod, so more of them run at once than there are cores.
PARALLEL ?= -parallel=8

.PHONY: build demo record-demo record golden test test-e2e test-clients test-gitops lint release-check generate bench bench-gitops simulate mutate fuzz

build:
	CGO_ENABLED=0 go build -o bin/kubewait ./cmd/kubewait

# Where no cluster can run, it plays a recording of one.
demo: build
	@if $(POSSIBLE); then $(CLUSTER) go run ./hack/demo bin/kubewait; else go run ./hack/demo bin/kubewait; fi

record-demo: build
	$(CLUSTER) go run ./hack/demo bin/kubewait hack/demo/recording.json

# Unit tests, replays and end-to-end tests. Outside CI it leaves out what this machine cannot run, and says so.
test:
	go test $$(go list ./... | grep -vxF "$$(go list $(CONCURRENT) ./test/e2e)")
	go test $(RACE) $(PARALLEL) -p=4 $(CONCURRENT)
	@[ -n "$(RACE)" ] || echo "LEFT OUT: the race detector, which needs a C compiler."
	@if [ -n "$$CI" ] || $(POSSIBLE); then $(MAKE) --no-print-directory test-e2e; else \
		echo "LEFT OUT: the end-to-end tests in test/e2e. They need a cluster: Docker, or root on Debian with cgroup v1 and micromamba."; fi

# `make test-e2e KUBERNETES=1.28.15` runs them on another version.
test-e2e:
	$(CLUSTER) go test $(RACE) -count=1 $(PARALLEL) -timeout=20m ./test/e2e

# The action under act, the template under gitlab-ci-local, the image under podman, and Helm.
test-clients:
	$(TOOLS) clients $(CLUSTER) go test -tags=clients -count=1 -timeout=30m ./test/clients

# Real Flux, Argo CD, Argo Rollouts, Flagger and the Prometheus operator, and the recipes that need them. The first run
# builds five controllers.
test-gitops:
	$(TOOLS) clients $(CLUSTER) $(CONTROLLERS) go test -tags=gitops -count=1 -p=1 -parallel=3 -timeout=20m ./test/gitops ./test/clients

# Makes the recordings in test/replay/testdata anew. `make record ONLY=flux-fix` makes those whose names match.
record:
	$(CLUSTER) $(CONTROLLERS) go test -tags=record -count=1 -parallel=6 -timeout=30m -v -run '/($(ONLY))' ./hack/record

# Writes test/replay/golden anew, after a change of wording or a new recording.
golden:
	go test ./test/replay -run TestGolden -update

lint:
	go vet -tags=clients,gitops,record,latency ./...
	go build ./...
	$(TOOLS) lint golangci-lint run
	$(TOOLS) lint actionlint
	$(TOOLS) lint shellcheck -x .ci/run internal/action/*.sh hack/*.sh hack/with-tools test/testcluster/*.sh \
		test/testcluster/cluster test/testcluster/controllers

# Checks the release's configuration, and compiles for each of its platforms.
release-check:
	$(TOOLS) release hack/release-check.sh

# Writes action.yml and the docs' tables from the declarations in the code.
generate:
	go generate ./hack/generate

bench: build
	$(CLUSTER) go run ./hack/bench bin/kubewait

# The time from a push, and from a commit's last pod being ready, to the exit, on real Flux and Argo CD, and
# the cost of a wait through Argo CD's API.
bench-gitops: build
	$(CLUSTER) $(CONTROLLERS) go test -tags=latency -count=1 -timeout=45m -v ./hack/latency

simulate:
	go test ./internal/wait -run 'TestSimulation$$' -timeout=2h -v -histories=$(HISTORIES)

# Breaks each of the engine's gates in turn, and requires the simulation to notice.
mutate:
	go test ./internal/wait -run TestSimulationCatchesBrokenGates -v -mutate

fuzz:
	go test ./internal/config -run '^$$' -fuzz FuzzTargets -fuzztime $(FUZZTIME) -fuzzminimizetime 1s
	go test ./internal/config -run '^$$' -fuzz FuzzWaits -fuzztime $(FUZZTIME) -fuzzminimizetime 1s
	go test ./internal/check -run '^$$' -fuzz FuzzCondition -fuzztime $(FUZZTIME) -fuzzminimizetime 1s
	go test ./internal/manifest -run '^$$' -fuzz FuzzManifest -fuzztime $(FUZZTIME) -fuzzminimizetime 1s
	go test ./internal/deployer/helm -run '^$$' -fuzz FuzzRecord -fuzztime $(FUZZTIME) -fuzzminimizetime 1s
	go test ./internal/deployer/flux -run '^$$' -fuzz FuzzInventory -fuzztime $(FUZZTIME) -fuzzminimizetime 1s
