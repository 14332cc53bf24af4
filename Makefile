VERSION ?= v0.1.0
REGISTRY ?= localhost
# The command is built for each of these, and the manager's image for those of Linux.
PLATFORMS ?= linux/amd64 linux/arm64
# The images to build from Debian's packages, and their one architecture.
ARCH ?= $(shell go env GOARCH)
RECIPES ?= ironic keepalived ramdisk

# One setting for the product and the tools, so that they share Go's build cache.
export CGO_ENABLED := 0
export GOFLAGS := $(shell go env GOFLAGS) -trimpath
# The demo reads these from its environment, so that a name is never split or expanded.
export CLOUD FLAVOR IMAGE NETWORK
# So do the tests these.
export ONLY SEED

# The tests use the programs in bin/ instead of building their own.
BUILT := IRONSTACK_BIN="$(CURDIR)/bin"
# The scenarios mostly wait, so this many short ones run at once, and as many long ones.
PARALLEL ?= 16
# The API servers and managers of the tests then use more memory, and less of the CPU that they compete for.
TEST_GOGC ?= 300
# The time that each target is fuzzed for.
FUZZTIME ?= 1m
UNITS := ./api/... ./cmd/... ./controllers/... ./pkg/... ./test/style
# The areas share the limits of PARALLEL, so all of them run at once.
SCENARIOS := $(filter-out %/bench,$(wildcard ./test/suites/*))
# What `make test` runs. AREA=metal picks one folder of test/suites.
TESTED := $(if $(AREA),./test/suites/$(AREA),$(SCENARIOS) ./test/framework/... ./test/region ./test/sim/...)

.PHONY: help build assets demo unit test-sandbox test chaos race race-unit fuzz e2e e2e-cluster e2e-metal bench verify generate release push

help: ## List the targets.
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' Makefile

build: ## Build bin/manager, bin/ironstack and bin/sandbox.
	@bash -c 'set -o pipefail; . hack/lib.sh; say building bin/; \
		go_build -C . -ldflags "-X github.com/ironstack/ironstack/pkg/version.release=$(VERSION)" -o bin/ ./cmd/{manager,ironstack,sandbox}'

assets:
	@hack/assets.sh >/dev/null

demo: build assets ## Show a cluster's life. CLOUD= FLAVOR= IMAGE= [NETWORK=] use a cloud of your clouds.yaml.
	@bin/sandbox demo

unit: ## Run the unit tests. They start no program.
	go test -vet=off $(ARGS) $(UNITS)
	go -C hack/tools test -vet=off ./image

# It starts management clusters of its own, which would starve beside the scenarios.
test-sandbox: build assets
	GOGC=$(TEST_GOGC) $(BUILT) go test -count=1 -vet=off $(ARGS) ./test/sandbox

# The shared API servers get the CPU first, as every scenario waits for them.
test: build assets $(if $(AREA),,unit test-sandbox) ## Run every test that needs no root. AREA= picks a folder of test/suites.
	GOGC=$(TEST_GOGC) IRONSTACK_SCENARIOS=$(PARALLEL) IRONSTACK_LONG_SCENARIOS=$(PARALLEL) $(BUILT) \
		bin/sandbox share nice -n 5 go test -count=1 -vet=off -p 12 -parallel 512 -timeout 25m $(ARGS) $(TESTED)

chaos: build assets ## Strike every write of every life cycle with every fault. Slow. ONLY='cycle | fault | write' picks some.
	GOGC=$(TEST_GOGC) IRONSTACK_SCENARIOS=$(PARALLEL) IRONSTACK_CHAOS="$$ONLY" $(BUILT) go test -C test/suites/chaos -count=1 -vet=off -timeout 12h -run '^TestChaos$$' $(ARGS)

race-unit: ## Run the unit tests under the race detector. Needs a C compiler.
	CGO_ENABLED=1 go test -race -vet=off $(ARGS) $(UNITS)

race: assets race-unit ## Also run the scenarios, and the manager in them, under it.
	CGO_ENABLED=1 go build -race -o bin/race/ ./cmd/manager ./cmd/ironstack
	CGO_ENABLED=1 IRONSTACK_SCENARIOS=4 IRONSTACK_LONG_SCENARIOS=2 IRONSTACK_BIN="$(CURDIR)/bin/race" \
		go test -race -count=1 -vet=off -p 1 -parallel 512 -timeout 3h $(ARGS) ./test/suites/...

fuzz: ## Fuzz the parsers and the renderers, each for FUZZTIME.
	hack/fuzz.sh $(FUZZTIME)

e2e: build assets release ## Run the suites on real Kubernetes nodes and a real OpenStack. Needs root and Debian.
	GOGC=$(TEST_GOGC) $(BUILT) test/lab/e2e.sh all $(ARGS)

e2e-cluster: release ## Create, roll, break and delete clusters of real guests. Slow. Needs root and Debian.
	test/lab/e2e.sh clusters $(ARGS)

e2e-metal: release ## Boot a Machine on an emulated host, with the real agent. Slow. Needs root and Debian.
	test/lab/metal.sh $(ARGS)

bench: build assets ## Measure the figures of docs/performance.md on the simulator.
	$(BUILT) go test -run '^$$' -bench . -benchtime 1x -timeout 3h $(ARGS) ./test/suites/bench

verify: ## Lint, vet, and check that generated files are up to date.
	hack/generate.sh --check
	go mod tidy -diff
	go vet ./... && go vet -tags e2e,metal,guests ./test/...
	go -C hack/tools vet ./...
	hack/lint.sh
	hack/monitoring.sh

generate: ## Write the deep copies, CRDs, RBAC and API reference.
	hack/generate.sh

release: ## Fill dist/ with a clusterctl repository, the command and the images. Takes VERSION=, REGISTRY=, PLATFORMS=, ARCH= and RECIPES=.
	@hack/release.sh '$(VERSION)' '$(REGISTRY)' '$(PLATFORMS)' '$(ARCH)' '$(RECIPES)'

push: release ## Send the images to REGISTRY.
	packer=$$(hack/tool.sh image) && for name in ironstack $(RECIPES:%=ironstack-%); do \
		"$$packer" push '$(REGISTRY)'/$$name:'$(VERSION)' dist/images/*/$$name.tar || exit; done
