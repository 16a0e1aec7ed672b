import contextlib
from collections.abc import Iterator

import pytest
from basket import begin_typing
from driver import Editor
from stage import Stage


@pytest.fixture
def stage() -> Iterator[Stage]:
    with contextlib.closing(Stage()) as made:
        # `caretd setup` names the program itself, and not the stage's script that sets this.
        made.environment["XDG_STATE_HOME"] = str(made.root / "state")
        yield made


@pytest.fixture
def editor(stage: Stage) -> Editor:
    """A Neovim that has typed a little, and not saved that."""
    return begin_typing(stage)
