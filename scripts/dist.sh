#!/usr/bin/env bash
# Packs nmtx for Linux as an archive, a Debian package, a wheel and an npm package. make dist runs it.
# Usage: dist.sh PROGRAM NOTICES OUT, where the folder NOTICES has ONNX Runtime's ThirdPartyNotices.txt.
set -euo pipefail
umask 022
program=$(realpath "$1") notices=$(realpath "$2") out=$(realpath -m "$3")
arch=$(dpkg --print-architecture)
version=0.$(git rev-list --count HEAD)+$(git rev-parse --short=12 HEAD)
name=nmtx-$version-linux-$arch
export SOURCE_DATE_EPOCH=$(git log -1 --format=%ct)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
root=$stage/package/usr
docs=$root/share/doc/nmtx

export NMTX_BUILT=$program NMTX_NOTICES=$notices
scripts/stage.sh "$root"
for place in bash:bash-completion/completions/nmtx zsh:zsh/vendor-completions/_nmtx fish:fish/vendor_completions.d/nmtx.fish; do
	"$program" completion "${place%%:*}" | install -D -m 644 /dev/stdin "$root/share/${place#*:}"
done

git ls-files README.md CHANGELOG.md docs examples | while read -r file; do install -D -m 644 "$file" "$docs/$file"; done

mkdir -p "$out" "$stage/debian" "$stage/package/DEBIAN"
tar --sort=name --owner=0 --group=0 --mtime="@$SOURCE_DATE_EPOCH" --transform "s|^usr|$name|" -C "$stage/package" -czf "$out/$name.tar.gz" usr
touch "$stage/debian/control" # dpkg-shlibdeps wants one
cat > "$stage/package/DEBIAN/control" << END
Package: nmtx
Version: $version
Architecture: $arch
Maintainer: The nmtx project
Installed-Size: $(du -sk "$root" | cut -f1)
Depends: $(cd "$stage" && dpkg-shlibdeps --warnings=0 -O "$root/bin/nmtx" "$root/lib/nmtx/"* | cut -d= -f2-)
Section: text
Priority: optional
Description: train a translation model, export it as one ONNX file, and run it
 It holds the nmtx command and the ONNX Runtime library that it loads.
END
dpkg-deb --root-owner-group -Zgzip --build "$stage/package" "$out/nmtx_${version}_$arch.deb" > /dev/null

# Each of these calls stage.sh, as it does when it installs from a checkout.
"${NMTX_PYTHON:-python3}" -m pip wheel --quiet --no-deps --wheel-dir "$out" bindings/python
npm pack --loglevel error --pack-destination "$out" > /dev/null
rm -r bindings/python/{build,nmtx.egg-info} bindings/javascript/{native,wasm}
ls "$out"/*
