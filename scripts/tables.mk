# make paper-tables gives Tables 3 and 4 of the paper on the embedding loss, and resumes if it is stopped.
# It needs NMTX_DATA, and WordNet. TABLES_FLAGS=--help lists the ways to choose blocks and sizes.
.PHONY: paper-tables

TABLES_WORK ?= build/tables

paper-tables: runtime
	@test -n "$$NMTX_DATA" || { echo "set NMTX_DATA"; exit 1; }
	@python3 scripts/paper_tables.py --nmtx $(NMTX) --data "$$NMTX_DATA" --work $(TABLES_WORK) $(TABLES_FLAGS)
