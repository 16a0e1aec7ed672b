#!/usr/bin/env bash
# No edit is lost on a few seeded days of editors, agents and git. `make simulate` runs many more.
set -euo pipefail
make debug
CARETD=.build/debug/caretd python3 Tests/Simulation/simulate.py --seeds 1-12 --jobs 4
