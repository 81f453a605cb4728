#!/usr/bin/env bash
# Builds nmtx for Windows into a folder, and tests it under Wine in a new prefix.
set -euo pipefail
mkdir -p "$1"
build=$(realpath "$1")
compiler=x86_64-w64-mingw32-gcc
version=$(sed -n 's/^\tVersion *= "\(.*\)"$/\1/p' internal/ortlib/doc.go)
archive=$build/onnxruntime-node-$version.tgz
test -s "$archive" || npm pack --silent --pack-destination "$build" "onnxruntime-node@$version"

export GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=$compiler
go build -o "$build/nmtx.exe" ./cli/nmtx
go test -c -o "$build/windows.test.exe" ./cli/windows

WINEPREFIX=$(mktemp -d)
# With those two libraries hidden, Wine does not offer to download .NET and a browser.
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' NMTX_EXE=Z:$build/nmtx.exe
unset NMTX_ORT_LIB
trap 'wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
wineboot --init
system=$WINEPREFIX/drive_c/windows/system32

# Go takes its random numbers from a library that Wine 8 lacks.
test -e "$system/bcryptprimitives.dll" || $compiler -shared -o "$system/bcryptprimitives.dll" -x c - <<'END'
#include <windows.h>
#include <ntsecapi.h>
BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
END

wine "$build/nmtx.exe" runtime install --from "Z:$archive"
wine "$build/windows.test.exe" -test.v -test.skip VisualC
WINEDLLOVERRIDES="vcruntime140=;$WINEDLLOVERRIDES" wine "$build/windows.test.exe" -test.v -test.run VisualC
