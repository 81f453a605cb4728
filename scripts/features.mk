# make bench-features times each feature through each interface, with the packages of make dist.
# It needs what make bench does, and pt-en beside NMTX_FIREFOX. BENCH_FLAGS=--help lists the sides, rows and lines.
.PHONY: bench-features

INSTALLED := build/installed

bench-features: dist $(BERGAMOT_PYTHON) $(if $(filter-out $(PYTHON),$(NMTX_PYTHON)),,python)
	@test -n "$$NMTX_DATA" -a -n "$$NMTX_FIREFOX" || { echo "set NMTX_DATA and NMTX_FIREFOX"; exit 1; }
	rm -rf $(INSTALLED)
	$(PEER_PYTHON) -m venv $(INSTALLED)/venv
	$(INSTALLED)/venv/bin/pip install --quiet dist/*.whl
	$(NPM_INSTALL) --prefix $(INSTALLED) ./dist/*.tgz $(BROWSER_PACKAGES) @browsermt/bergamot-translator@0.4.9
	$(BERGAMOT_PYTHON) -m pip install --quiet systran-align==3.5.0
	go build -trimpath -o $(INSTALLED)/interface ./scripts/benchmark/interface
	$(PEER_PYTHON) scripts/benchmark/bench_features.py --nmtx $(NMTX) --data "$$NMTX_DATA" --firefox "$$NMTX_FIREFOX" \
		--bergamot-python $(BERGAMOT_PYTHON) --installed $(INSTALLED) --work $(BENCH_WORK) $(BENCH_FLAGS)
