#!/usr/bin/env bash
# Times translation and training on inputs of two sizes. Usage: scale.sh PROGRAM DATA FOLDER
set -euo pipefail
nmtx=$(realpath "$1") data=$(realpath "$2")
rm -rf "$3" && mkdir -p "$3" && cd "$3"

timed() { /usr/bin/time -o time -f '%e s, %M KiB' "$nmtx" "$@" 2> log || { cat log; exit 1; }; }
speed() { grep -o '"tokens_per_s":[0-9]*' "$1" | cut -d: -f2; }

timed train --run sample
timed export --run sample
zcat "$data/tatoeba/en-fr.tsv.gz" | cut -f 1 | shuf -n 100000 --random-source "$data/europarl/train.en.gz" > 100000.txt
for _ in {1..10}; do cat 100000.txt; done > 1000000.txt
for lines in 100000 1000000; do
	timed infer $lines.txt --beam 1 --output out --summary summary
	echo "translating $lines lines: $(cat time), $(speed summary) tokens/s"
done

# Each copy spells its long words in its own way, so that the vocabulary grows as a real corpus's does.
for lang in en fr; do
	zcat "$data/europarl/train.$lang.gz" | sed -n 1,200000p > 200000.$lang
	for copy in a b c d e f g h i j; do LC_ALL=C sed -E "s/[a-z]{11,}/&$copy/g" 200000.$lang; done > 2000000.$lang
done
for pairs in 200000 2000000; do
	timed train --src $pairs.en --tgt $pairs.fr --dim 256 --run first-$pairs --steps 1
	first=$(cat time)
	timed train --src $pairs.en --tgt $pairs.fr --dim 256 --run run-$pairs --steps 60
	echo "training on $pairs pairs: one step, validated and saved, $first; 60 steps at $(speed run-$pairs/log.jsonl) tokens/s"
done
