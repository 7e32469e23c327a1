from pathlib import Path

import pytest

from pybash.commands.catalog import MODULES, OPTIONAL_MODULES, declaration
from pybash.commands.declaration import DECLARED
from pybash.commands.reference import reference


@pytest.mark.host_only
def test_reference_is_current():
    page = Path(__file__).parents[2] / "docs" / "commands.md"
    assert page.read_text(encoding="utf-8") == reference(), "run `make docs`"


def test_catalog_agrees_with_the_declarations():
    modules = MODULES | OPTIONAL_MODULES
    assert {name: declaration(name).body.__module__ for name in modules} == modules
    assert {name for name, each in DECLARED.items() if each.body.__module__.startswith("pybash.")} == set(modules)
