#!/usr/bin/env bash
# Packs nmtx for Linux as an archive and a Debian package. make dist runs it.
# Usage: dist.sh PROGRAM NOTICES OUT, where the folder NOTICES has ONNX Runtime's LICENSE and ThirdPartyNotices.txt.
set -euo pipefail
umask 022
program=$1 notices=$2 out=$3
arch=$(dpkg --print-architecture)
version=0.$(git rev-list --count HEAD)+$(git rev-parse --short=12 HEAD)
name=nmtx-$version-linux-$arch
export SOURCE_DATE_EPOCH=$(git log -1 --format=%ct)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
root=$stage/package/usr
docs=$root/share/doc/nmtx

install -D "$program" "$root/bin/nmtx"
install -D -m 644 "$(NMTX_ORT_LIB= "$program" runtime | sed -n 's/^path: *//p')" "$root/lib/nmtx/libonnxruntime.so.1"
for place in bash:bash-completion/completions/nmtx zsh:zsh/vendor-completions/_nmtx fish:fish/vendor_completions.d/nmtx.fish; do
	"$program" completion "${place%%:*}" | install -D -m 644 /dev/stdin "$root/share/${place#*:}"
done

git ls-files README.md CHANGELOG.md docs examples | while read -r file; do install -D -m 644 "$file" "$docs/$file"; done
install -D -m 644 -t "$docs/licenses/onnxruntime" "$notices/LICENSE" "$notices/ThirdPartyNotices.txt"
install -D -m 644 -t "$docs/licenses/taggers" internal/tense/verbs/taggers/NOTICE.*
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cli/nmtx | sort -u |
	cat - <(echo go "$(go env GOROOT)") | while read -r module folder; do
	find "$folder/" -maxdepth 1 -type f -iregex '.*/\(licen[cs]e\|copying\|notice\)[^/]*' -exec install -D -m 644 -t "$docs/licenses/$module" {} +
done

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
echo "wrote $out/$name.tar.gz and $out/nmtx_${version}_$arch.deb"
