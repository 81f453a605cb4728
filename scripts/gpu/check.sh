#!/bin/sh
# Checks a provider against the CPU on the bundle's model, and times both. It exits with 1 if they disagree.
# Usage: check.sh [FILE [PROVIDER]], where FILE has English lines. The defaults are the bundle's text and webgpu.
#
# The CPU computes in int8 and a GPU in float32, so some translations differ in a word. What must agree is the
# log-probability that both give to the same translations.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
text=${1:-$here/text.en} provider=${2:-webgpu}
max_mean_difference=0.05 min_identical_percent=50
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export NMTX_ORT_LIB="${NMTX_ORT_LIB:-$here/libonnxruntime.so.1}"
# Some GPU drivers come without the Vulkan loader.
export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$here/vulkan"

# infer PROVIDER OUTPUT [FLAG]... runs nmtx infer on its standard input, and prints the milliseconds that it took.
infer() {
	on=$1 output=$2
	shift 2
	start=$(date +%s%N)
	"$here/nmtx" infer --model "$here/model.onnx" --provider "$on" "$@" > "$work/$output" 2> "$work/$output.log" ||
		{ cat "$work/$output.log" >&2; echo "FAILED: nmtx infer did not run on $on" >&2; exit 1; }
	echo $((($(date +%s%N) - start) / 1000000))
}

"$here/nmtx" --version
"$here/nmtx" runtime | grep -v '^path'
echo "cpu:      $(sed -n 's/^model name[^:]*://p' /proc/cpuinfo | head -n 1), $(nproc) cores"
if command -v nvidia-smi > /dev/null; then nvidia-smi -L; fi
if command -v vulkaninfo > /dev/null; then vulkaninfo --summary 2> /dev/null | grep deviceName || true; fi

echo
echo "$(wc -l < "$text") lines, $(wc -w < "$text") words. Times are of the whole process."
printf '%-10s %18s %14s\n' provider 'first line, ms' 'all lines, ms'
for on in cpu "$provider"; do
	first=$(head -n 1 "$text" | infer "$on" first)
	all=$(infer "$on" "$on.pt" < "$text")
	printf '%-10s %18s %14s\n' "$on" "$first" "$all"
	infer "$on" "$on.scores" --target "$work/cpu.pt" < "$text" > /dev/null
done

echo
head -n 1 "$text" | infer "$provider" placement --verbose > /dev/null
heavy_on_cpu=$(awk '$1 == "cpu" && $2 ~ /MatMul|Gemm|Softmax|LayerNormalization/ { print $2 }' "$work/placement.log")
paste "$work/cpu.scores" "$work/$provider.scores" "$work/cpu.pt" "$work/$provider.pt" | awk -F '\t' \
	-v most="$max_mean_difference" -v least="$min_identical_percent" -v heavy="$heavy_on_cpu" '
	$3 != "" {
		difference = $1 > $2 ? $1 - $2 : $2 - $1
		lines++; sum += difference; identical += $3 == $4
		if (difference > worst) worst = difference
		if ($1 !~ /^-?[0-9]/ || $2 !~ /^-?[0-9]/) unscored++
	}
	END {
		if (!lines) { print "FAILED: there is no translation to compare"; exit 1 }
		printf "identical translations: %d of %d (at least %d%% must be)\n", identical, lines, least
		printf "log-probability per token differs by %.4f on average (%g is allowed), and at most by %.4f\n",
			sum / lines, most, worst
		if (heavy != "") print "these ran on the CPU: " heavy
		failed = unscored || heavy != "" || sum / lines > most || 100 * identical < least * lines
		print failed ? "FAILED" : "passed"
		exit failed
	}'
