"""Imports point only down the table of docs/development.md, be they at the top of a file or in a function."""

import ast
import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "addcomp_spark"


def layers():
    layout = (ROOT / "docs/development.md").read_text("utf-8").partition("## Layout")[2].partition("\n## ")[0]
    cells = re.findall(r"(?m)^\| (`.*?) \|", layout)
    return [name for cell in cells for name in re.findall(r"`(\w+)(?:/|\.py)`", cell)]


def imported(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("addcomp_spark"):
            _, *below = node.module.split(".")
            yield from below[:1] or (alias.name for alias in node.names)


def test_the_table_names_every_part():
    parts = {
        path.stem for path in PACKAGE.iterdir() if path.suffix == ".py" or (path / "__init__.py").exists()
    }
    assert sorted(layers()) == sorted(parts - {"__init__", "__main__"})


def test_no_import_points_upward():
    levels = {name: level for level, name in enumerate(layers())}
    upward = [
        f"{file.relative_to(PACKAGE)} imports {name}"
        for file in PACKAGE.rglob("*.py")
        for own in [Path(file.relative_to(PACKAGE).parts[0]).stem]
        for name in imported(file)
        if own in levels and levels.get(name, -1) > levels[own]
    ]
    assert upward == []


def test_no_two_public_classes_share_a_name():
    names = Counter(
        name
        for file in PACKAGE.rglob("*.py")
        for name in re.findall(r"(?m)^class ([A-Z]\w*)", file.read_text("utf-8"))
    )
    assert [name for name, count in names.items() if count > 1] == []
