#!/usr/bin/env bash
# Measures training on 2 and 20 million pairs, which take 6 GB of disk. Usage: scale-training.sh PROGRAM DATA FOLDER
set -euo pipefail
nmtx=$(realpath "$1") data=$(realpath "$2")
mkdir -p "$3" && cd "$3" && rm -rf run-*

# Each copy of the corpora ends its long words in two letters of its own, so that the vocabulary grows as a real
# corpus's does. The bytes 1 and 2 hold the place of those letters.
make_corpus() {
	local lang=$1 column=$2 suffix
	{
		zcat "$data/europarl/train.$lang.gz"
		zcat "$data/tatoeba/en-fr.tsv.gz" | cut -f "$column"
		cat "$data/multi30k/train.$lang"
	} | LC_ALL=C sed -E 's/[a-z]{11,}/&\x01\x02/g' > "marked.$lang"
	for suffix in {a..g}{a..g}; do tr '\001\002' "$suffix" < "marked.$lang"; done | sed -n 1,20000000p > "20000000.$lang"
	head -n 2000000 "20000000.$lang" > "2000000.$lang"
}
[[ -e 2000000.fr ]] || { make_corpus en 1; make_corpus fr 2; }

for pairs in 2000000 20000000; do
	train() {
		/usr/bin/time -o time -f '%e s, %M KiB' "$nmtx" train --preset paper --src $pairs.en --tgt $pairs.fr --dim 256 \
			--valid-every 100 --run run-$pairs "$@" 2> log || { cat log; exit 1; }
	}
	train --steps 1
	echo "$pairs pairs, from the text to one update, validated and saved: $(cat time)"
	train --steps 2
	echo "  resumed for one update, validated and saved: $(cat time)"
	train --steps 300
	echo "  resumed until update 300: $(cat time), $(grep -o '"tokens_per_s":[0-9]*' run-$pairs/log.jsonl | tail -n 3 | xargs)"
	echo "  blocks: $(du -m run-$pairs/blocks.bin | cut -f 1) MiB"
done
