# `demo`, `test`, `site` and `build` install what they lack. `lint`, `package` and `conformance` also
# need Go, Python and micromamba, as the benchmarks do, and `fuzz` needs rustup. Caches live outside
# the checkout.
export CARGO_TARGET_DIR ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/function-emr/target
CARGO := scripts/cargo

# Where the packages will be pushed: $(REPOSITORY)/function-emr, /provider-emr, /configuration-emr
# and /configuration-emr-namespaced.
REPOSITORY ?= registry.example.com/platform

# Other projects' files, for the tests in tests/conformance/outside. Its conftest.py lists them.
export FUNCTION_EMR_OUTSIDE_DATA ?= $(wildcard ../shared/data)
CONFORMANCE := $(if $(FUNCTION_EMR_OUTSIDE_DATA),,@echo "No FUNCTION_EMR_OUTSIDE_DATA: the comparisons with \
	Upjet's and crossplane-on-eks's own files are left out.";) tests/conformance/run

# Only the last step differs, so `cargo build --release` and this share every dependency.
STATIC := $(if $(filter Linux,$(shell uname -s)),-C target-feature=+crt-static)

NOTICES := $(CARGO) run --locked --quiet --package xtask-notices --

# The site without its notices. The binary embeds it, and has notices of its own.
PAGE := $(CARGO_TARGET_DIR)/page

.PHONY: help setup demo test site build provider provider-debug package conformance conformance-full
.PHONY: bench bench-soak bench-live bench-provider bench-schedules record lint xtask generate fuzz

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1	/p' Makefile | expand -t 18

setup: ## Install a Rust toolchain for wasm32, if there is none
	@scripts/setup >/dev/null

demo: ## Drive an example claim through the runner to a finished job
	$(CARGO) build --locked
	scripts/demo.sh "$(CARGO_TARGET_DIR)/debug/function-emr"

test: ## Run the Rust tests
	$(CARGO) test --locked --workspace --exclude function-emr-behaviour
	$(CARGO) test --locked --profile histories -p function-emr-behaviour

site: ## Build the playground in dist/site, as static files for any host
	$(CARGO) run --locked --package xtask-site --features cli -- "$(PAGE)"
	rm -rf dist/site
	mkdir -p dist/site
	cp "$(PAGE)"/* LICENSE dist/site
	$(NOTICES) playground dist/site/THIRD-PARTY-NOTICES.txt

build: site dist/LICENSE ## Build dist/function-emr, which holds the playground and is static on Linux
	FUNCTION_EMR_SITE="$(PAGE)" $(CARGO) rustc --locked --release --bin function-emr -- $(STATIC)
	install -m 755 "$(CARGO_TARGET_DIR)/release/function-emr" dist/function-emr
	$(NOTICES) function-emr dist/function-emr.notices.txt

provider: dist/LICENSE ## Build dist/provider-emr, which is static on Linux
	$(CARGO) rustc --locked --release -p provider-emr --bin provider-emr -- $(STATIC)
	install -m 755 "$(CARGO_TARGET_DIR)/release/provider-emr" dist/provider-emr
	$(NOTICES) provider-emr dist/provider-emr.notices.txt

dist/LICENSE: LICENSE
	mkdir -p dist
	cp LICENSE dist

# A release build is too slow for CI. This one shares its crates with `make test`, as xtask does.
provider-debug: ## Build dist/provider-emr quickly, for tests only
	$(CARGO) build --locked --workspace --bin provider-emr
	mkdir -p dist
	install -s -m 755 "$(CARGO_TARGET_DIR)/debug/provider-emr" dist/provider-emr
	$(NOTICES) provider-emr dist/provider-emr.notices.txt

package: build provider ## Build the four xpkgs, the two install files and settings.yaml in dist/, for REPOSITORY
	scripts/package "$(REPOSITORY)" dist/function-emr dist/provider-emr dist

conformance: build xtask provider-debug ## Test against the real Crossplane, Kubernetes, provider-aws and Spark
	$(CONFORMANCE)

conformance-full: build xtask provider ## The same, with each scenario on both Crossplanes, and every Spark workload
	$(CONFORMANCE) --full
	HISTORIES=10000 $(CARGO) test --locked --profile histories -p function-emr-behaviour --test histories -- spark::the_promises timed::the_promises pipeline::the_promises
	DAYS=366 $(CARGO) test --locked --profile histories -p function-emr-behaviour --test scenarios an_hourly_job

bench: build ## Measure the runner beside a Go function that only echoes
	@benches/run

bench-soak: build ## Measure the runner's memory over a million calls
	@benches/run soak

ON_THE_LIVE_PLANE := tests/conformance/run --config-file=pyproject.toml -n0 --quiet --capture=no

bench-live: build provider ## Measure what a claim costs the real control plane, beside crossplane-on-eks's
	GOGC=100 GOMEMLIMIT=off $(ON_THE_LIVE_PLANE) ../../benches/live/cost/bench.py

bench-schedules: build provider ## Measure how soon 50 schedules start their jobs, and what they write between ticks
	GOGC=100 GOMEMLIMIT=off $(ON_THE_LIVE_PLANE) ../../benches/live/schedules.py

# The tests' Go programs are built without inlining, which would be unfair here.
bench-provider: build provider ## Measure provider-emr beside provider-aws's JobRun controller
	CGO_ENABLED=0 go -C scripts/programs/provider-aws build -trimpath '-ldflags=-s -w' \
		-o "$(CURDIR)/dist/provider-aws-jobruns" ./jobruns
	GOGC=100 GOMEMLIMIT=off $(ON_THE_LIVE_PLANE) ../../benches/live/provider_comparison.py

record: build provider-debug ## Record anew the requests and objects that the benchmarks and offline tests replay
	$(ON_THE_LIVE_PLANE) ../../benches/live/record.py

lint: ## Check formatting, lints, licences, scripts and the workflow
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets --all-features -- -D warnings
	scripts/lint

# With --workspace the crates get the features that `make test` gives them, and are not built again.
xtask: ## Build dist/xtask, which holds the generators
	$(CARGO) build --locked --workspace --bin xtask
	mkdir -p dist
	install -m 755 "$(CARGO_TARGET_DIR)/debug/xtask" dist/xtask

# The examples' files depend on the XRDs, which both programs embed. So those are built in between.
generate: xtask ## Write the XRDs, the input's CRD, the playground's types, the examples' files and the manual's reference
	dist/xtask types
	$(CARGO) build --locked --workspace --bin xtask --bin function-emr
	"$(CARGO_TARGET_DIR)/debug/xtask" examples "$(CARGO_TARGET_DIR)/debug/function-emr"

fuzz: ## Fuzz the parsers for ten minutes
	scripts/fuzz 120
