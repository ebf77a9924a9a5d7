"""The light install serves a model from an environment that has only what light/pyproject.toml asks for."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

import numpy as np
from packaging.requirements import Requirement

from addcomp_spark.loading import load_model
from tests.model.made import made_contents, saved

PROJECT = Path(__file__).parents[2]
SERVE = """
import importlib.util, json, sys
import addcomp_spark

model = addcomp_spark.load_model(sys.argv[1])
try:
    addcomp_spark.load_model(".")
except addcomp_spark.InputError as error:
    refusal = str(error)
heavy = [name for name in ("pyspark", "numba", "scipy", "pyarrow") if importlib.util.find_spec(name)]
text = "The think tank of the goverment"
print(json.dumps([heavy, refusal, model.segment(text), model.similar(text), model.encode(text).tolist()]))
"""


def link_requirements(distribution, packages):
    """From this environment, so that the test needs no network."""
    for requirement in map(Requirement, distribution.requires or []):
        if requirement.marker is None:
            needed = metadata.distribution(requirement.name)
            for name in {file.parts[0] for file in needed.files} - {"..", "__pycache__"}:
                (packages / name).symlink_to(needed.locate_file(name))
            link_requirements(needed, packages)


def test_the_sdist_serves_a_model_without_pyspark_and_shares_no_file(tmp_path):
    source = tmp_path / "source"
    for folder in ("light", "addcomp_spark"):
        shutil.copytree(PROJECT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    build = "import sys, setuptools.build_meta as backend; backend.build_sdist(sys.argv[1])"
    subprocess.run([sys.executable, "-c", build, tmp_path], cwd=source / "light", check=True)
    shutil.rmtree(source)
    venv.create(tmp_path / "venv", symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": tmp_path / "venv"}))
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--quiet"]
    install = [sys.executable, "-m", "pip", "install", *offline, "--target", packages]
    subprocess.run([*install, *tmp_path.glob("*.tar.gz")], check=True)
    (installed,) = metadata.distributions(path=[str(packages)])
    assert "addcomp_spark" not in {file.parts[0] for file in installed.files}
    link_requirements(installed, packages)

    file = saved(made_contents(), tmp_path / "m.addcomp")
    command = [tmp_path / "venv/bin/python", "-I", "-c", SERVE, file]
    heavy, refusal, segments, similar, vector = json.loads(subprocess.check_output(command, cwd=tmp_path))
    model, text = load_model(file), "The think tank of the goverment"
    assert heavy == []
    assert "the light install" in refusal
    assert (segments, similar) == (model.segment(text), model.similar(text))
    np.testing.assert_array_equal(vector, model.encode(text))

    (packages / "addcomp_spark").symlink_to(PROJECT / "addcomp_spark")
    beside_the_full_one = [command[0], "-I", "-c", "import addcomp_spark; print(addcomp_spark.__all__)"]
    assert "count_corpus" in subprocess.check_output(beside_the_full_one, cwd=tmp_path, text=True)


def test_the_full_install_loads_a_file_with_light_imports_too(tmp_path):
    code = "import sys, addcomp_spark as a; a.load_model(sys.argv[1]).similar('tank'); print(*sys.modules)"
    file = saved(made_contents(), tmp_path / "m.addcomp")
    imported = subprocess.check_output([sys.executable, "-c", code, file], cwd=PROJECT, text=True).split()
    assert "numpy" in imported
    assert not {"pyspark", "numba", "scipy", "pyarrow"} & set(imported)
