"""Prints the tables of docs/performance.md, and fails if a figure is over its limit."""

import argparse
import sys

import carets
import limits
import merges
import scale
import soak
import speed

PARTS = {module.__name__: module.measure for module in [merges, carets, speed, scale, soak, limits]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    missed = []
    for part in parser.parse_args().parts:
        print(f"\n## {part}\n")
        for index, row in enumerate(PARTS[part]()):
            print("|", " | ".join(row.cells), "|", flush=True)
            if index == 0:
                print("|---" * len(row.cells) + "|")
            if row.is_over_limit:
                missed.append(f"{part}: {row.cells[0]}")
    for name in missed:
        print(f"Over its limit: {name}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
