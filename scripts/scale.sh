#!/usr/bin/env bash
# Times translation on inputs of two sizes. Usage: scale.sh PROGRAM DATA FOLDER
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
