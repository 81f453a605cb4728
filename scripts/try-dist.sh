#!/usr/bin/env bash
# Tries each package of a folder outside the checkout, with an empty home. The archive and the Debian package run the
# three commands, never as root. The wheel and the npm package must then write what their command does.
# Usage: try-dist.sh PACKAGES ONNXRUNTIME_WEB
set -euo pipefail
packages=$(realpath "$1") web_runtime=$(realpath "$2") checkout=$PWD
commit=$(git rev-parse HEAD)
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
chmod 755 "$place"
mkdir "$place/archive"
tar -xzf "$packages"/*.tar.gz --strip-components=1 -C "$place/archive"
dpkg-deb --extract "$packages"/*.deb "$place/debian"
user=()
((EUID)) || user=(setpriv --reuid nobody --regid nogroup --clear-groups)

for root in "$place/archive" "$place/debian/usr"; do
	test -s "$root/share/doc/nmtx/licenses/onnxruntime/LICENSE" -a -s "$root/share/bash-completion/completions/nmtx"
	cd "$(mktemp -d -p "$place")" && chmod 777 .
	"${user[@]}" env -i HOME="$PWD" PATH="$root/bin:/usr/bin:/bin" bash -euc "
		nmtx --version | grep $commit
		nmtx train --epochs 4 2> log && nmtx export 2> log || { cat log; exit 1; }
		echo 'The cat sees the dog.' | nmtx infer --quiet | grep -x 'Le chat voit le chien.'"
done

printf '%s\n' 'The cat sees {{user}}.' '' 'We will buy a small house at https://example.com/a.' > text.en
"$root/bin/nmtx" infer --quiet text.en > want
grep -q '{{user}}' want
clean() { env -i HOME="$PWD" PATH="$(dirname "$(command -v node)")" "$@"; }

python=${NMTX_PYTHON:-python3}
"$python" -m venv --without-pip venv
"$python" -m pip --python venv/bin/python install --quiet --no-index "$packages"/*.whl
clean venv/bin/nmtx infer --quiet text.en | cmp - want
clean venv/bin/python -c 'import sys, nmtx
print(*nmtx.Translator("model.onnx").translate(sys.stdin.read().splitlines()), sep="\n")' < text.en | cmp - want

echo {} > package.json
npm install --loglevel error --offline --ignore-scripts --no-audit --no-fund "$packages"/*.tgz
clean node_modules/.bin/nmtx infer --quiet text.en | cmp - want
clean node --input-type=module --eval 'import fs from "node:fs"; import { Translator } from "nmtx";
process.stdout.write((await new Translator("model.onnx").translate([fs.readFileSync(0, "utf8")]))[0])' < text.en |
	cmp - want
node "$checkout/bindings/javascript/test/browser.test.js" node_modules/nmtx "$web_runtime"
