#!/usr/bin/env bash
# build-deb.sh STAGE OUT: packs the install in STAGE/debian/caretd as OUT/caretd_VERSION_ARCHITECTURE.deb.
set -euo pipefail
umask 022
stage=$1 out=$2
root=$stage/debian/caretd

version=$("$root/usr/bin/caretd" --version)
maintainer="${DEBFULLNAME:-caretd} <${DEBEMAIL:-caretd@localhost}>"

strip "$root/usr/bin/caretd"
gzip -9n "$root/usr/share/man/man1/caretd.1"
mkdir -p "$root/usr/share/doc/caretd/examples" "$root/DEBIAN"
cp -R protocol "$root/usr/share/doc/caretd"
cp -R examples/sessions "$root/usr/share/doc/caretd/examples"
chmod -R u+w,go-w,a+rX "$root"

# dpkg-shlibdeps names the packages of the libraries that the binary links. It insists on a control file.
echo "Source: caretd" >"$stage/debian/control"
libraries=$(cd "$stage" && dpkg-shlibdeps -O debian/caretd/usr/bin/caretd)

cat >"$root/DEBIAN/control" <<CONTROL
Package: caretd
Version: ${version#caretd }
Architecture: $(dpkg --print-architecture)
Maintainer: $maintainer
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${libraries#shlibs:Depends=}
Recommends: hunspell-en-us | hunspell-dictionary, wordnet-base
Section: editors
Priority: optional
Description: editing daemon that keeps carets and typing through rewrites
 When a formatter or an agent rewrites a file, caretd keeps each caret and
 selection on its text, and merges the rewrite with what was typed meanwhile.
 It also gives text views their commands, scrolling and spelling, by JSON-RPC.
CONTROL

(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
rm -f "$out"/caretd_*.deb
dpkg-deb --root-owner-group --build "$root" "$out"
