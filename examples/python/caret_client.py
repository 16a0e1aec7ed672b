"""Run it to see a selection follow its word through a rewrite. The client itself is the package beside it."""

import sys

from caret_client import main

main(sys.argv[1:] or ["caretd"])
