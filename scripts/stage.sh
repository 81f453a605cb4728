#!/usr/bin/env bash
# Fills the folder ROOT with what every package holds: bin/nmtx, the ONNX Runtime that it finds in lib/nmtx, and their
# licences. With WASM, it also builds the programs for browsers into that folder.
# Usage: stage.sh ROOT [WASM]
#
# It builds the program, unless make dist names one in NMTX_BUILT. That also names, in NMTX_NOTICES, a folder with
# ONNX Runtime's ThirdPartyNotices.txt.
set -euo pipefail
umask 022
checkout=$(cd "$(dirname "$0")/.." && pwd)
rm -rf "$1" ${2:+"$2"}
mkdir -p "$1/bin" "$1/lib/nmtx" ${2:+"$2"}
root=$(cd "$1" && pwd)
wasm=${2:+$(cd "$2" && pwd)}
cd "$checkout"

if [[ -z ${NMTX_BUILT:-} ]]; then
	command -v go > /dev/null || { echo "building nmtx needs Go; or install a package that make dist built" >&2; exit 1; }
	make --silent build
fi
program=${NMTX_BUILT:-bin/nmtx}
"$program" runtime install
cp "$program" "$root/bin/nmtx"
cp "$(NMTX_ORT_LIB= "$program" runtime | sed -n 's/^path: *//p')" "$root/lib/nmtx/"

licenses=$root/share/doc/nmtx/licenses
keep() { mkdir -p "$licenses/$1" && install -m 644 "${@:2}" "$licenses/$1"; }
keep onnxruntime ${NMTX_NOTICES:+"$NMTX_NOTICES/ThirdPartyNotices.txt"} infer/internal/ort/onnxruntime_LICENSE
mv "$licenses/onnxruntime/onnxruntime_LICENSE" "$licenses/onnxruntime/LICENSE"
keep taggers internal/tense/verbs/taggers/NOTICE.*
keep cldr internal/format/calendar/NOTICE
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cli/nmtx | sort -u |
	cat - <(echo go "$(go env GOROOT)") | while read -r module folder; do
	find "$folder/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) |
		while read -r file; do keep "$module" "$file"; done
done

if [[ -n $wasm ]]; then
	build_wasm() { GOOS=js GOARCH=wasm go build -trimpath -ldflags '-s -w' "$@" ./internal/bridge/wasm; }
	build_wasm -o "$wasm/text.wasm" -tags textonly
	build_wasm -o "$wasm/documents.wasm"
	echo '// @ts-nocheck' | cat - "$(go env GOROOT)/lib/wasm/wasm_exec.js" > "$wasm/wasm_exec.js"
fi
