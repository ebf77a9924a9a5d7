"""The commands and the Python of the README and the how-to pages run on the demo corpus, as printed."""

import doctest
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from addcomp_spark import run_pipeline

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/how-to-*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
# Training rounds differently on other processors, so these commands' decimals are not compared.
TRAINED = (
    "addcomp embed",
    "addcomp similar",
    "addcomp evaluate",
    "addcomp search",
    "addcomp phrases demo-run --top",
)


@pytest.fixture(scope="module")
def demo(spark, tmp_path_factory):
    """A folder as scripts/demo leaves it."""
    folder = tmp_path_factory.mktemp("demo")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(
        [ROOT / "scripts/demo-data", folder / "demo-data"], env=os.environ | {"PATH": path}, check=True
    )
    run_pipeline(folder / "demo-data/wikipedia.xml.bz2", folder / "demo-run")
    return folder


@pytest.fixture
def shell(addcomp, monkeypatch):
    """Run a line and return its output. `addcomp` runs in this process, and anything else in a shell."""

    def call(line):
        before, is_addcomp, arguments = line.partition("addcomp ")
        piped = subprocess.run(before.removesuffix("| "), shell=True, check=True, capture_output=True).stdout
        if not is_addcomp:
            return piped.decode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(piped))))
        return addcomp(*shlex.split(arguments)).out.replace(f"{Path.cwd()}{os.sep}", "")

    return call


def check_commands(block, shell):
    for command in re.split(r"(?m)^\$ ", block)[1:]:
        line, _, shown = command.partition("\n")
        printed = shell(line)
        if line.startswith(TRAINED):
            shown, printed = (re.sub(r"-?\d+\.\d+", "N", text) for text in (shown, printed))
        assert doctest.OutputChecker().check_output(shown, printed, FLAGS), f"$ {line}\n{printed}"


def check_python(block, names):
    test = doctest.DocTestParser().get_doctest(block, names, "page", None, 0)
    report = []
    result = doctest.DocTestRunner(verbose=False, optionflags=FLAGS).run(
        test, out=report.append, clear_globs=False
    )
    assert result.attempted and not result.failed, "".join(report)
    names.update(test.globs)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_prints_what_it_shows(page, demo, shell, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(demo, tmp_path / "demo"))
    Path("jobs").symlink_to(ROOT / "jobs")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    blocks = re.findall(r"(?ms)^```(console|pycon)\n(.*?)^```$", page.read_text("utf-8"))
    assert blocks
    names = {}
    for language, block in blocks:
        if language == "console":
            check_commands(block, shell)
        else:
            check_python(block, names)
