#!/usr/bin/env bash
# A mount that hangs holds up no other document. The tests say so if this machine allows no mount.
set -euo pipefail
make test-mounts
