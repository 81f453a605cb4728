# Training on large corpora and on several ranks.
.PHONY: mpi-tools bench-mpi scale-training test-rank-kills

mpi-tools:
	{ command -v mpirun.openmpi && command -v mpirun.mpich; } > /dev/null || { apt-get update -qq && \
		DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends openmpi-bin mpich; }

bench-mpi: build
	scripts/bench-mpi.sh $(NMTX) "$$NMTX_DATA" build/mpi

scale-training: build
	scripts/scale-training.sh $(NMTX) "$$NMTX_DATA" build/scale-training

test-rank-kills:
	NMTX_RANK_KILLS=20 go test -count=1 -v ./cli -run KilledRanks
