#!/bin/bash
# Fine-tunes Firefox's English-Portuguese model on an app's strings, times that, and scores what it gains and forgets.
# Usage: finetune-firefox.sh NMTX FIREFOX_FOLDER [TRAIN_FLAG]...
# NMTX_DATA holds the corpora software and flores. SPLIT=valid scores their validation splits in place of test.
set -euo pipefail
nmtx=$(realpath "$1") firefox=$(realpath "$2") data=$(realpath "$NMTX_DATA") split=${SPLIT:-test}
shift 2
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

"$nmtx" import "$firefox" --run base 2> log
"$nmtx" export before.onnx --run base 2> log
/usr/bin/time -f 'training took %e s, %U s of user time, %M KiB' \
	"$nmtx" train --init before.onnx --src "$data/software/train.en" --tgt "$data/software/train.pt" "$@"
"$nmtx" export after.onnx

bleu() { # CORPUS MODEL [INFER_FLAG]...
	local corpus=$data/$1/$split model=$2
	shift 2
	"$nmtx" infer --quiet --model "$model" "$@" < "$corpus.en" > hypotheses
	"$nmtx" score --ref "$corpus.pt" --hyp hypotheses | awk '$1 == "BLEU" { print $2 }'
}
echo "software/$split: $(bleu software before.onnx) to $(bleu software after.onnx)"
echo "software/$split with --no-protect: $(bleu software before.onnx --no-protect) to" \
	"$(bleu software after.onnx --no-protect)"
echo "flores/$split: $(bleu flores before.onnx) to $(bleu flores after.onnx)"
