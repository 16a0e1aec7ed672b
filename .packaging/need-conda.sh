#!/usr/bin/env bash
# need-conda.sh HOME PACKAGE PROGRAM installs a conda-forge package in HOME/PACKAGE, unless its program is there.
set -euo pipefail
prefix=$1/$2

[[ ! -x $prefix/bin/$3 ]] || exit 0
if ! command -v micromamba >/dev/null; then
  echo "Installing $2 from conda-forge needs micromamba, which is not on the PATH." >&2
  echo "Install micromamba, or link a $3 of your own as $prefix/bin/$3." >&2
  exit 1
fi

echo "Installing $2 in $prefix" >&2
micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$2" >/dev/null
