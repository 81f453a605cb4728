#!/usr/bin/env bash
# Times --preset small on one and two ranks of one thread. As root it also puts two ranks in network namespaces of
# their own, with a link between them. It needs Debian's mpich, and iproute2. Usage: bench-mpi.sh PROGRAM DATA FOLDER
set -euo pipefail
nmtx=$(realpath "$1") data=$(realpath "$2")
rm -rf "$3" && mkdir -p "$3" && cd "$3"
updates=${UPDATES:-14}

# The first period of two updates takes the page faults, and is left out.
train=("$nmtx" train --mpi --src "$data/multi30k/train.en" --tgt "$data/multi30k/train.fr" --preset small --threads 1
	--valid-src valid.en --valid-tgt valid.fr --valid-every 2 --steps "$updates" --run run)
head -n 8 "$data/multi30k/valid.en" > valid.en
head -n 8 "$data/multi30k/valid.fr" > valid.fr

measure() {
	local name=$1
	shift
	rm -rf run
	mpirun.mpich "$@" 2> log || { cat log; exit 1; }
	sed -E '1d; s/.*"seconds":([0-9.]+),"tokens_per_s":([0-9]+).*/\1 \2/' run/log.jsonl | awk -v name="$name" '
		{ seconds += $1; tokens += $1 * $2 }
		END { printf "%s: %.3f s an update, %.0f tokens/s\n", name, seconds / NR / 2, tokens / seconds }'
}

measure "1 rank, --accumulate 1" -n 1 "${train[@]}" --accumulate 1
for _ in $(seq "${ROUNDS:-3}"); do
	measure "1 rank, --accumulate 2" -n 1 "${train[@]}" --accumulate 2
	measure "2 ranks, --accumulate 2" -n 2 "${train[@]}" --accumulate 2
done
tail -c 100000 run/best.safetensors | cksum > expected
((EUID == 0)) || exit 0

a=nmtx-a-$$ b=nmtx-b-$$
trap 'ip netns delete $a; ip netns delete $b' EXIT
ip netns add $a
ip netns add $b
ip link add link0 netns $a type veth peer name link0 netns $b
host=1
for space in $a $b; do
	ip -n $space address add 10.99.0.$((host++))/24 dev link0
	ip -n $space link set link0 up
	ip -n $space link set lo up
done
sleep 2 # a link takes a moment to come up
sent() { ip netns exec $a cat /sys/class/net/link0/statistics/tx_bytes; }
# Without these, MPICH would see one machine and use shared memory.
export MPIR_CVAR_NOLOCAL=1 UCX_TLS=tcp UCX_NET_DEVICES=link0
apart() {
	local name=$1 before
	shift
	before=$(sent)
	measure "$name" -n 1 ip netns exec $a "${train[@]}" "$@" : -n 1 ip netns exec $b "${train[@]}" "$@"
	echo "  rank 0 sent $((($(sent) - before) / 1000000)) MB"
}
apart "2 namespaces, --accumulate 2" --accumulate 2
tail -c 100000 run/best.safetensors | cksum | cmp - expected
for space in $a $b; do ip netns exec $space tc qdisc add dev link0 root tbf rate 1gbit burst 1mb latency 50ms; done
apart "2 namespaces at 1 Gbit/s, --accumulate 2" --accumulate 2
apart "2 namespaces at 1 Gbit/s, --accumulate 4" --accumulate 4
