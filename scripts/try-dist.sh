#!/usr/bin/env bash
# Runs the three commands from each package in a folder, outside the checkout, with an empty home and never as root.
set -euo pipefail
packages=$(realpath "$1")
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
