"""The manual's links resolve, and its lists of pages, names and modules are those of the product."""

import re
from pathlib import Path

import pytest

import addcomp_spark
from addcomp_spark.cli.main import COMMANDS

ROOT = Path(__file__).parents[2]
README, DOCS = ROOT / "README.md", ROOT / "docs"
PAGES = sorted(DOCS.glob("*.md"))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8"))


def links(page):
    """The file and the anchor of each link inside the project."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def table_column(page, heading):
    """The cells under a heading, in every table that has it."""
    cells = []
    for table in re.findall(r"(?m)(?:^\|.*\n)+", prose(page)):
        header, _, *rows = ([cell.strip() for cell in row.split("|")] for row in table.splitlines())
        if heading in header:
            cells += [row[header.index(heading)] for row in rows]
    return " ".join(cells)


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_links_resolve(page):
    for file, anchor in links(page):
        assert file.exists()
        assert not anchor or anchor in anchors(file)


def test_the_readme_lists_every_page():
    listed = re.findall(r"docs/([\w-]+\.md)", table_column(README, "page"))
    assert sorted(listed) == [page.name for page in PAGES]


def test_pages_that_the_source_names_exist():
    source = " ".join(file.read_text("utf-8") for file in (ROOT / "addcomp_spark").rglob("*.py"))
    named = set(re.findall(r"docs/([\w-]+\.md)", source))
    assert named
    assert named <= {page.name for page in PAGES}


def test_the_python_page_lists_exactly_the_public_names_and_the_commands():
    page = DOCS / "python.md"
    assert sorted(re.findall(r"`(\w+)[`(]", table_column(page, "name"))) == sorted(addcomp_spark.__all__)
    assert set(re.findall(r"`([\w-]+)`", table_column(page, "command"))) <= set(COMMANDS)


def test_the_modules_of_the_papers_items_exist():
    modules = re.findall(r"`(.+?)`", table_column(DOCS / "papers.md", "module in `addcomp_spark/`"))
    assert modules
    assert [module for module in modules if not (ROOT / "addcomp_spark" / module).exists()] == []
