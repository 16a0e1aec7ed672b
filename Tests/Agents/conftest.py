import contextlib
from collections.abc import Iterator

import pytest
from stage import Stage


@pytest.fixture
def stage() -> Iterator[Stage]:
    with contextlib.closing(Stage()) as made:
        yield made
