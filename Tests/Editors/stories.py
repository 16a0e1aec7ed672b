"""The two scenarios that are both tested and measured, up to the moment at which the file has changed."""

from driver import Editor
from stage import Stage

UNTIDY = """\
import sys
def shipping(weight,express):
  rate=7 if express else 3
  return weight*rate+handling_fee(weight)
def handling_fee(weight):
  return 2 if weight>20 else 0
def main():
  print(shipping(int(sys.argv[1]),False))
"""

TIDY = """\
import sys


def handling_fee(weight):
    return 2 if weight > 20 else 0


def main():
    print(shipping(int(sys.argv[1]), False))


def shipping(weight, express):
    rate = 7 if express else 3
    return weight * rate + handling_fee(weight)
"""

CURSOR_WORD = "express else"
TYPED = "not "
MERGED = TIDY.replace(CURSOR_WORD, TYPED + CURSOR_WORD)


def formatter_moves_function(stage: Stage, name: str, extension: bool = True) -> Editor:
    editor = stage.open(name, stage.file(UNTIDY), extension)
    editor.move_before(CURSOR_WORD)
    editor.setup.file.write_text(TIDY)
    editor.refocus()
    return editor


def stale_write_over_typing(stage: Stage, name: str, extension: bool = True) -> Editor:
    editor = stage.open(name, stage.file(UNTIDY), extension)
    editor.move_before(CURSOR_WORD)
    editor.type(TYPED)
    editor.until("the typing", lambda state: TYPED + CURSOR_WORD in state.text)
    editor.setup.file.write_text(TIDY)
    editor.refocus()
    return editor
