"""A client of the caretd editing daemon."""

from .client import CaretError, Client
from .demo import main
from .pictures import Position, Selection, draw_picture, read_picture

__all__ = ["CaretError", "Client", "Position", "Selection", "draw_picture", "main", "read_picture"]
