"""Prints the tables of docs/performance.md, and fails if a figure is over its limit."""

import argparse
import os
import sys
import tempfile

import carets
import hooks
import journal
import limits
import merge_speed
import merges
import projects
import rows
import scale
import soak
import speed
import stalls
import unsaved

MODULES = [merges, carets, speed, merge_speed, stalls, journal, hooks, projects, rows, scale, soak, limits]
# A module named `typing` would hide Python's own.
PARTS = {"typing": unsaved.measure} | {module.__name__: module.measure for module in MODULES}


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
    with tempfile.TemporaryDirectory() as home:  # Keeps the benchmark's files out of the user's journal.
        os.environ.update(XDG_STATE_HOME=f"{home}/state", XDG_CONFIG_HOME=f"{home}/config")
        sys.exit(main())
