#!/usr/bin/env bash
# examples/embed, as it is and as it was last released, builds against a version tag of these sources, and prints
# what it should.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

make debug
version=$(.build/debug/caretd --version)
mkdir "$scratch/caretd" "$scratch/embed"
cp -R Package.swift Sources Tests "$scratch/caretd"
.ci/release/extract.sh "$scratch/released" examples/embed

git=(git -C "$scratch/caretd" -c user.name=ci -c user.email=ci@localhost)
"${git[@]}" init --quiet
"${git[@]}" add --all
"${git[@]}" commit --quiet --message Release
"${git[@]}" tag "v${version#caretd }"

# Both are built in one folder, so that the libraries are compiled once.
run() {
  rm -rf "$scratch/embed/Sources"
  cp -R "$1/Package.swift" "$1/Sources" "$scratch/embed"
  CARETD_REPOSITORY="file://$scratch/caretd" swift run --package-path "$scratch/embed" --cache-path "$scratch/cache"
}

for example in examples/embed "$scratch/released/examples/embed"; do
  run "$example" | diff "$example/output.txt" -
done
