from collections.abc import Iterator

import pytest
from driver import ALL_EDITORS, chosen_editors, named_editors
from stage import Stage


@pytest.fixture
def stage() -> Iterator[Stage]:
    made = Stage()
    yield made
    made.close()


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A test that takes `name` runs in each chosen editor."""
    if "name" in metafunc.fixturenames:
        metafunc.parametrize("name", chosen_editors())


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """test_NAME*.py holds what only one editor can do, and runs only if that editor is chosen."""
    left_out = tuple(f"test_{name}" for name in set(ALL_EDITORS) - set(named_editors()))
    items[:] = [item for item in items if not item.path.name.startswith(left_out)]
