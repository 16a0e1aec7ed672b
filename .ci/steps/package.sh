#!/usr/bin/env bash
# The install and the Debian package each give a caretd that needs no checkout, no environment and no Swift.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

make install DESTDIR="$scratch/staged root" PREFIX=/opt/caretd
make deb
dpkg-deb --extract .build/caretd_*.deb "$scratch/deb"
cp -R examples/sessions "$scratch"

for prefix in "$scratch/staged root/opt/caretd" "$scratch/deb/usr"; do
  for session in reformat stale-read; do
    env -i --chdir="$scratch" "$prefix/bin/caretd" run "sessions/$session.jsonl" >/dev/null
  done
  libraries=$(ldd "$prefix/bin/caretd")
  if grep -E 'libswift|libFoundation|libdispatch' <<<"$libraries"; then
    echo "caretd needs the Swift runtime" >&2
    exit 1
  fi
done
dependencies=$(dpkg-deb --field .build/caretd_*.deb Depends)
for library in libjansson libicu libhunspell libsqlite3 libzstd; do
  grep --quiet "$library" <<<"$dependencies"
done

make uninstall DESTDIR="$scratch/staged root" PREFIX=/opt/caretd
diff /dev/null <(find "$scratch/staged root" -type f)
