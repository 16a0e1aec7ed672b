"""Run it to see a selection follow its word through a rewrite."""

import sys

from .demo import main

main(sys.argv[1:] or ["caretd"])
