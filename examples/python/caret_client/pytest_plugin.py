"""What pytest loads once this package is installed."""

import os
import shutil
from collections.abc import Iterator

import pytest

from .client import Client


@pytest.fixture
def caretd() -> Iterator[Client]:
    """A client of a private daemon, which keeps no journal and ends with the test. $CARETD may name the program."""
    name = os.environ.get("CARETD") or "caretd"
    program = shutil.which(name)
    if not program:
        pytest.fail(f"cannot find {name}: put caretd on the PATH, or name it in $CARETD", pytrace=False)
    with Client([program]) as client:
        yield client
