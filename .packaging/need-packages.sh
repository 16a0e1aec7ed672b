#!/usr/bin/env bash
# Installs those of the named Debian packages that are missing, with sudo if need be.
set -euo pipefail

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian. Going on as if you had its counterparts of: $*" >&2
  exit 0
fi

missing=()
for package in "$@"; do
  if [[ $(dpkg-query --show --showformat='${db:Status-Abbrev}' "$package" 2>/dev/null) != *ii* ]]; then
    missing+=("$package")
  fi
done
((${#missing[@]})) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  apt=(sudo "${apt[@]}")
fi

echo "Installing ${missing[*]}" >&2
"${apt[@]}" update || echo "Going on with the package lists as they are" >&2
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null
