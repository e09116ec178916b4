CLUSTER := internal/testcluster/cluster run
TOOLS := internal/testcluster/with-tools
HISTORIES ?= 1000000
FUZZTIME ?= 3m

.PHONY: build demo test test-clients lint release-check generate bench simulate mutate fuzz

build:
	CGO_ENABLED=0 go build -o bin/kubewait ./cmd/kubewait

demo: build
	@PATH="$(CURDIR)/bin:$$PATH" $(CLUSTER) internal/testcluster/demo

# Unit and end-to-end tests, with the race detector in the tests and in the binary that they run.
test:
	go test -race $$(go list ./... | grep -v /e2e)
	$(CLUSTER) go test -race -count=1 -parallel=12 -timeout=20m ./internal/e2e

# The action under act, the template under gitlab-ci-local, the image under podman, and Helm.
test-clients:
	$(TOOLS) clients $(CLUSTER) go test -tags=clients -count=1 -timeout=30m ./internal/clients

lint:
	go vet -tags=clients ./...
	go build ./...
	$(TOOLS) lint golangci-lint run
	$(TOOLS) lint actionlint
	$(TOOLS) lint shellcheck -x .ci/run internal/action/*.sh internal/testcluster/*.sh $(addprefix internal/testcluster/,cluster with-tools demo)

# Checks the release's configuration, and compiles for each of its platforms.
release-check:
	$(TOOLS) lint internal/action/release-check.sh

# Writes action.yml and the docs' tables from the declarations in the code.
generate:
	go generate ./internal/generate

bench: build
	$(CLUSTER) go run ./internal/bench bin/kubewait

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
