"""What the source imports is declared, and what an extra brings is imported only where it is needed."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support import ROOT

SOURCE = ROOT / "src/verdict"


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (each.name.partition(".")[0] for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_every_imported_package_is_a_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    base, server, parquet = (
        {canonicalize_name(Requirement(each).name) for each in listed}
        for listed in (
            project["dependencies"],
            *map(project["optional-dependencies"].get, ("server", "parquet")),
        )
    )
    homes, undeclared = packages_distributions(), set()
    for path in SOURCE.rglob("*.py"):
        declared = base | server if path.is_relative_to(SOURCE / "server") else base
        declared = declared | parquet if path.name == "parquet.py" else declared
        for name in set(imported(path)) - sys.stdlib_module_names - {"verdict"}:
            if declared.isdisjoint(map(canonicalize_name, homes[name])):
                undeclared.add(name)
    assert undeclared == set()
