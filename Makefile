# docs/development.md describes the targets and what each needs.
export ORT_DISABLE_TELEMETRY := 1
export PYTHONDONTWRITEBYTECODE := 1

NMTX := $(CURDIR)/bin/nmtx
COMMIT = $(shell git describe --always --dirty --abbrev=40 --exclude '*' 2> /dev/null)
# Programs from conda-forge are installed here, on first use.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/nmtx/tools
CONDA := micromamba create --yes --quiet --channel conda-forge --prefix
PYTHON := $(TOOLS)/python/bin/python
LINTERS := $(TOOLS)/lint/bin
JS_LINTERS := $(TOOLS)/lint-js/node_modules
NOTICES := $(TOOLS)/notices
WEB_RUNTIME := $(TOOLS)/browser/node_modules/onnxruntime-web
LAVAPIPE := $(TOOLS)/lavapipe
export NMTX_PYTHON ?= $(wildcard $(PYTHON))

PYTHON_PACKAGES := python=3.12 pytorch-cpu onnx onnxruntime safetensors sacrebleu sacremoses gensim \
	sentencepiece protobuf transformers regex pip setuptools
LINT_PACKAGES := golangci-lint=2.12.2 ruff mypy python=3.12
JS_LINT_PACKAGES := eslint@9.39.1 @eslint/js@9.39.1 globals@17.15.1 typescript@7.1.2 @types/node@20.19.9
BROWSER_PACKAGES := onnxruntime-web@1.31.1
NPM_INSTALL := npm install --ignore-scripts --no-package-lock --no-audit --no-fund
# A stamp's name holds the checksum of its list, so an environment is brought up to date when the list changes.
stamp = $(TOOLS)/$(1)/installed-$(firstword $(shell echo $(2) | cksum))
PYTHON_STAMP := $(call stamp,python,$(PYTHON_PACKAGES))
LINT_STAMP := $(call stamp,lint,$(LINT_PACKAGES))
JS_LINT_STAMP := $(call stamp,lint-js,$(JS_LINT_PACKAGES))
BROWSER_STAMP := $(call stamp,browser,$(BROWSER_PACKAGES))

BENCH_FLAGS ?=
FUZZ_TIME ?= 30s

.PHONY: build runtime demo dist test lint lint-python lint-js types python scale fuzz taggers test-dist test-kills test-race test-emulated test-avx512 test-amx test-webgpu test-windows clean

build:
	go build -trimpath -ldflags '-X nmtx/cli.commit=$(COMMIT)' -o $(NMTX) ./cli/nmtx

include $(wildcard scripts/*.mk)

runtime: build
	@test -n "$$NMTX_ORT_LIB" || $(NMTX) runtime install

demo: runtime
	rm -rf build/demo && mkdir -p build/demo
	cd build/demo && $(NMTX) train && $(NMTX) export model.onnx
	@cd build/demo && printf '%s\n' 'The cat sees the dog.' 'We will buy a small house.' \
		'The girl did not find the book yesterday.' > demo.en
	cd build/demo && $(NMTX) infer --input demo.en --output demo.fr
	@cd build/demo && paste -d '\n' demo.en demo.fr
	cd build/demo && $(NMTX) train --run small --tgt-vocab 242 --epochs 6 && $(NMTX) export small.onnx --run small
	cd build/demo && $(NMTX) train --preset paper --run close --init small --loss ent+emb --epochs 2 && $(NMTX) export close.onnx --run close
	@cd build/demo && echo 'The cat sees a dwelling.' | tee rare.en
	@cd build/demo && printf 'Without the rarest words: ' && $(NMTX) infer --quiet --model small.onnx --input rare.en
	@cd build/demo && printf 'With the embedding loss:  ' && $(NMTX) infer --quiet --model close.onnx --input rare.en

# The library's npm package has no third-party notices, so they come from conda-forge's package, which may be of an
# earlier version.
dist: build $(NOTICES)
	rm -rf dist
	scripts/dist.sh $(NMTX) $(NOTICES)/lib/python3.12/site-packages/onnxruntime dist

$(NOTICES):
	$(CONDA) $@ --no-deps 'onnxruntime=*=py312*cpu'

test-dist: dist $(BROWSER_STAMP)
	scripts/try-dist.sh dist $(WEB_RUNTIME)

# If the tests use the environment of make python, it is first brought up to date.
test: runtime $(if $(filter $(PYTHON),$(NMTX_PYTHON)),python)
	go run gotest.tools/gotestsum@v1.13.0 -- -timeout 20m ./...

# The race detector, by default on the scheduler, the server and the blocks.
RACE_PACKAGES ?= ./infer ./infer/internal/batch ./internal/server ./internal/corpus/blocks
test-race: runtime
	go test -race -timeout 60m $(RACE_PACKAGES)
	go test -race -timeout 60m ./train -run Blocks

test-kills: runtime
	NMTX_KILLS=100 go test -count=1 -timeout 60m -v ./cli -run Killed

lint: $(LINT_STAMP) lint-python lint-js
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	GOARCH=arm64 go vet ./internal/kernel/
	CGO_ENABLED=0 go vet ./cli/nmtx ./infer
	GOOS=js GOARCH=wasm go build -trimpath -tags textonly -o /dev/null ./internal/bridge/wasm
	$(LINTERS)/golangci-lint run ./...

# The packages' types come from the Go structs.
types: build
	$(NMTX) bridge --types python > bindings/python/nmtx/_types.py
	$(NMTX) bridge --types typescript > bindings/javascript/src/types.d.ts

# mypy checks the files that ruff does, except those of tests.
lint-python: $(LINT_STAMP) types
	$(LINTERS)/ruff check --quiet
	$(LINTERS)/ruff check --quiet --show-files | sed -n 's|^$(CURDIR)/\(.*\.py\)$$|\1|p' \
		| grep -Ev '(^|/)(testdata/|tests/|test_)|_test\.py$$' | xargs -r $(LINTERS)/mypy

lint-js: $(JS_LINT_STAMP) types
	NODE_PATH=$(JS_LINTERS) $(JS_LINTERS)/.bin/eslint --config scripts/lint-js/eslint.config.cjs --max-warnings 0 .
	$(JS_LINTERS)/.bin/tsc --project scripts/lint-js --typeRoots $(JS_LINTERS)/@types

$(JS_LINT_STAMP): PACKAGES := $(JS_LINT_PACKAGES)
$(BROWSER_STAMP): PACKAGES := $(BROWSER_PACKAGES)
$(JS_LINT_STAMP) $(BROWSER_STAMP):
	$(NPM_INSTALL) --prefix $(@D) $(PACKAGES)
	touch $@

python: $(PYTHON_STAMP)

$(PYTHON_STAMP): PACKAGES := $(PYTHON_PACKAGES)
$(LINT_STAMP): PACKAGES := $(LINT_PACKAGES)
$(PYTHON_STAMP) $(LINT_STAMP):
	micromamba $(if $(wildcard $(@D)/conda-meta),install,create) --yes --quiet --channel conda-forge \
		--prefix $(@D) $(PACKAGES)
	touch $@

scale: runtime
	scripts/scale.sh $(NMTX) "$$NMTX_DATA" build/scale

fuzz:
	@set -e; grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z0-9]*' . | while IFS=': ' read -r file _ name; do \
		go test "$$(dirname $$file)" -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 10x; done

TAGGERS := internal/tense/verbs/taggers
taggers: build
	$(NMTX) tense train-tagger --lang en --output $(TAGGERS)/en.tagger --credit $(TAGGERS)/NOTICE.en \
		"$$NMTX_DATA"/ud/en_ewt-ud-train.conllu.gz
	$(NMTX) tense train-tagger --lang fr --output $(TAGGERS)/fr.tagger --credit $(TAGGERS)/NOTICE.fr \
		$(foreach t,gsd-ud-dev parisstories-ud-train rhapsodie-ud-train sequoia-ud-train,"$$NMTX_DATA"/ud/fr_$(t).conllu.gz)

# The NEON kernels, and int8 on a CPU without VNNI.
test-emulated: runtime
	GOARCH=arm64 go test -exec qemu-aarch64 ./internal/kernel ./internal/fused ./graph
	NMTX_PYTHON= GOARCH=arm64 go test -exec qemu-aarch64 ./internal/learner -run 'Path|FiniteDifferences'
	go test -exec 'qemu-x86_64 -cpu Haswell-v4' ./cli/internal/verify -run 'Int8|OwnWeights'

# The AVX-512 and bfloat16 kernels, on a CPU that lacks them.
test-avx512:
	CGO_ENABLED=0 go test -c -o build/emulated/ ./internal/kernel ./internal/learner
	scripts/bochs.sh build/emulated/kernel.test -test.v -test.run 'Products/avx512|Routines|Extremes|Threads|Dropout|Peak'
	scripts/bochs.sh build/emulated/learner.test -test.v -test.run 'Path'

test-amx:
	CGO_ENABLED=0 go test -c -o build/emulated/ ./internal/kernel
	BOCHS_AMX=1 scripts/bochs.sh build/emulated/kernel.test -test.v -test.run 'Products/amx/bf16'

# The WebGPU provider, on a Vulkan driver that computes on the CPU.
test-webgpu: runtime $(LAVAPIPE)
	VK_DRIVER_FILES=$$(echo $(LAVAPIPE)/share/vulkan/icd.d/*.json) LD_LIBRARY_PATH=$(LAVAPIPE)/lib \
		NMTX_TEST_PROVIDER=webgpu go test -count=1 -timeout 30m -v ./infer/internal/ort ./cli/internal/verify -run 'Driver|ProviderTranslates'

$(LAVAPIPE):
	$(CONDA) $@ mesa-lavapipe libvulkan-loader

# A build for Windows, under Wine.
test-windows:
	scripts/try-windows.sh build/windows

clean:
	rm -rf bin build dist
