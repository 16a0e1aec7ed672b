#!/usr/bin/env bash
# examples/embed builds against a version tag of these sources, and its selection lands on its word.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

make debug
version=$(.build/debug/caretd --version)
mkdir "$scratch/caretd" "$scratch/embed"
cp -R Package.swift Sources Tests "$scratch/caretd"
cp -R examples/embed/Package.swift examples/embed/Sources "$scratch/embed"

git=(git -C "$scratch/caretd" -c user.name=ci -c user.email=ci@localhost)
"${git[@]}" init --quiet
"${git[@]}" add --all
"${git[@]}" commit --quiet --message Release
"${git[@]}" tag "v${version#caretd }"

output=$(CARETD_REPOSITORY="file://$scratch/caretd" \
  swift run --package-path "$scratch/embed" --cache-path "$scratch/cache")
diff <(echo "tax is now at bytes 16..<19") <(echo "$output")
