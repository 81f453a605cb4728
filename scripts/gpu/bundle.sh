#!/usr/bin/env bash
# Packs OUT/gpu-check.tar.xz: nmtx, ONNX Runtime, a Vulkan loader, Firefox's en-pt model, a text and check.sh.
# Usage: bundle.sh PROGRAM VULKAN_LOADER TEXT OUT
set -euo pipefail
program=$1 loader=$2 text=$3 out=$4
max_mib=55
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
bundle=$stage/gpu-check

install -D -s "$program" "$bundle/nmtx"
install -D -m 644 "$("$program" runtime | sed -n 's/^path: *//p')" "$bundle/libonnxruntime.so.1"
install -D -m 644 "$loader" "$bundle/vulkan/libvulkan.so.1"
install -m 644 "$text" "$bundle/text.en"
install "$(dirname "$0")/check.sh" "$bundle/check.sh"
if [ -n "${NMTX_FIREFOX:-}" ]; then
	"$program" import "$NMTX_FIREFOX" --src-lang en --tgt-lang pt --run "$stage/run"
	"$program" export "$bundle/model.onnx" --run "$stage/run"
else
	NMTX_MODELS=$stage/models "$program" models pull en-pt
	install -m 644 "$(find "$stage/models" -name '*.onnx')" "$bundle/model.onnx"
fi

mkdir -p "$out"
tar --sort=name --owner=0 --group=0 -C "$stage" -c gpu-check | xz --threads=0 > "$stage/bundle.tar.xz"
mib=$((($(wc -c < "$stage/bundle.tar.xz") + (1 << 20) - 1) >> 20))
if [ "$mib" -gt "$max_mib" ]; then
	echo "the bundle has $mib MiB, and must stay under $max_mib" >&2
	exit 1
fi
mv "$stage/bundle.tar.xz" "$out/gpu-check.tar.xz"
echo "wrote $out/gpu-check.tar.xz, $mib MiB; where the GPU is, run: tar -xf gpu-check.tar.xz && gpu-check/check.sh"
