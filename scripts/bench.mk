# make bench times nmtx beside its peers. It needs NMTX_DATA, the folder of the corpora, and NMTX_FIREFOX, that of
# Firefox's en-pt model. BENCH_FLAGS=--help lists the ways to choose rows, lines and rounds.
.PHONY: bench

BENCH_WORK ?= build/bench
# Bergamot's wheels end at Python 3.10, so it has an environment of its own.
BERGAMOT_PYTHON ?= $(TOOLS)/bergamot/bin/python
PEER_PYTHON = $(or $(NMTX_PYTHON),$(PYTHON))

$(TOOLS)/bergamot/bin/python:
	$(CONDA) $(TOOLS)/bergamot python=3.10 pip
	$@ -m pip install --quiet --no-deps bergamot==0.4.5

# conda-forge has no CTranslate2, so it comes from its makers' own package.
bench: runtime $(BERGAMOT_PYTHON) $(if $(filter-out $(PYTHON),$(NMTX_PYTHON)),,python)
	@test -n "$$NMTX_DATA" -a -n "$$NMTX_FIREFOX" || { echo "set NMTX_DATA and NMTX_FIREFOX"; exit 1; }
	$(PEER_PYTHON) -m pip install --quiet ctranslate2
	$(PEER_PYTHON) scripts/benchmark/main.py --nmtx $(NMTX) --data "$$NMTX_DATA" --firefox "$$NMTX_FIREFOX" \
		--bergamot-python $(BERGAMOT_PYTHON) --work $(BENCH_WORK) $(BENCH_FLAGS)
