# The tests and benchmarks of nmtx serve.
.PHONY: serve-tools bench-serve soak-serve

SERVE_PYTHON = $(or $(NMTX_PYTHON),$(PYTHON))
SERVE_NEEDS = $(if $(filter-out $(PYTHON),$(NMTX_PYTHON)),,python)
NEEDS_DATA = test -n "$$NMTX_DATA" || { echo "skipped: set NMTX_DATA"; exit 0; }

# The own clients of LibreTranslate and DeepL, which the server is tested with.
serve-tools: $(SERVE_NEEDS)
	$(SERVE_PYTHON) -m pip install --quiet libretranslatepy==2.1.4 deepl==1.32.0

bench-serve: runtime $(SERVE_NEEDS)
	@$(NEEDS_DATA); \
	$(SERVE_PYTHON) -m pip install --quiet ctranslate2 && \
	$(SERVE_PYTHON) scripts/benchmark/bench_serve.py --nmtx $(NMTX) $(BENCH_FLAGS)

soak-serve: runtime $(SERVE_NEEDS)
	@$(NEEDS_DATA); \
	go build -race -o build/nmtx-race ./cli/nmtx && \
	$(SERVE_PYTHON) scripts/benchmark/soak_serve.py --nmtx build/nmtx-race $(BENCH_FLAGS)
