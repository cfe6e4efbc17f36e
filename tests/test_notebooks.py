"""The notebooks run, and `mvsr/` is their export."""

import importlib
import multiprocessing
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest import mock

import pytest
from execnb.shell import CaptureShell
from helpers import slow

import mvsr
from mvsr.searching.engine import Engine

ROOT = Path(__file__).parent.parent
NOTEBOOKS = sorted(path for path in (ROOT / "nbs").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)
# Each notebook gets a process of its own, forked from one that has done the slow loading already.
PROCESSES = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
PROCESSES.set_forkserver_preload(["preloaded"])


def modules(package):
    return {
        str(path.relative_to(package)): path.read_text("utf-8")
        for path in package.rglob("*.py")
        if path.name != "__init__.py"
    }


def test_the_package_equals_the_export_of_its_notebooks(tmp_path):
    shutil.copytree(ROOT / "nbs" / "api", tmp_path / "nbs" / "api")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    export = "from nbdev.doclinks import nbdev_export; nbdev_export.__wrapped__()"
    subprocess.run([sys.executable, "-c", export], cwd=tmp_path, check=True)
    assert modules(tmp_path / "mvsr") == modules(ROOT / "mvsr")


def test_the_sidebar_lists_every_notebook():
    listed = re.findall(r"\S+\.ipynb", (ROOT / "nbs" / "sidebar.yml").read_text("utf-8"))
    assert sorted(ROOT / "nbs" / name for name in listed) == NOTEBOOKS


def test_every_link_between_notebooks_leads_to_one():
    links = [
        (path, link) for path in NOTEBOOKS for link in re.findall(r"\]\(([\w./]+\.ipynb)", path.read_text("utf-8"))
    ]
    assert links and not [(path.name, link) for path, link in links if not (path.parent / link).exists()]


def test_no_import_hides_in_a_function_and_no_module_has_a_public_functions_name():
    for name, source in modules(ROOT / "mvsr").items():
        assert not re.search(r"^ +(from (\.|mvsr)|import mvsr)", source, re.MULTILINE), name
        assert not any(callable(getattr(mvsr, part, None)) for part in Path(name).with_suffix("").parts), name


def hurried_budget(*args, plain=Engine.budget):
    budget = plain(*args)
    budget.evaluations = min(budget.evaluations, 3000)
    return budget


def execute(notebook, folder, data, hurried):
    if hurried:
        Engine.budget = hurried_budget
    os.chdir(folder)
    os.environ.update(IPYTHONDIR=str(folder), MVSR_DATA=data, MPLBACKEND="Agg")
    shell, path = CaptureShell(notebook), notebook.relative_to(ROOT / "nbs").with_suffix("")
    exported = vars(importlib.import_module(".".join(["mvsr", *path.parts[1:]]))) if path.parts[0] == "api" else {}

    def use_the_export(cell):
        """What a cell has defined is exchanged for its twin in the package, whose kernels are compiled already."""
        if cell.source.startswith("#| export"):
            shell.user_ns.update({name: exported[name] for name in exported.keys() & shell.user_ns if name[:2] != "__"})

    shell.execute(notebook, exc_stop=True, postproc=use_the_export)


def run(notebook, tmp_path, data, hurried=False):
    """Without the measured data, the variable names an empty folder, so that nothing is downloaded."""
    places = os.pathsep.join(filter(None, [str(ROOT / "tests"), os.environ.get("PYTHONPATH")]))
    with mock.patch.dict(os.environ, PYTHONPATH=places), ProcessPoolExecutor(1, PROCESSES) as process:
        process.submit(execute, notebook, tmp_path, data or str(tmp_path), hurried).result()


NAMES = [path.relative_to(ROOT / "nbs").with_suffix("").as_posix() for path in NOTEBOOKS]
LONG_SEARCHES = [name for name in NAMES if name.startswith(("papers/", "guide/")) and name != "guide/tutorial"]
# Their examples compile kernels that the package calls only from other kernels.
LONG_COMPILES = ["api/fitting/solver", "api/fitting/starts", "api/kernels/intervals", "api/selection/units"]
LONG_COMPILES += ["api/searching/native/racing", "api/searching/native/variation"]


@pytest.mark.parametrize("name", [slow(name) if name in LONG_SEARCHES + LONG_COMPILES else name for name in NAMES])
def test_notebook_runs(name, tmp_path):
    run(ROOT / "nbs" / f"{name}.ipynb", tmp_path, os.environ.get("MVSR_DATA"))


@pytest.mark.parametrize("name", LONG_SEARCHES)
def test_page_runs_on_simulated_data_with_short_searches(name, tmp_path):
    run(ROOT / "nbs" / f"{name}.ipynb", tmp_path, None, hurried=True)
