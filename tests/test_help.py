"""`help()` explains every argument of every public name, and the Reference lists them all."""

import inspect
import json
import re
from enum import Enum
from functools import cached_property
from importlib import import_module
from pathlib import Path

import pytest

import mvsr

REFERENCE = Path(__file__).parent.parent / "nbs" / "reference"
# The public modules that `mvsr.__all__` does not list.
OTHER_MODULES = ["cli", "crossval", "grid", "protected"]
# Users receive these, and never call their constructors.
RESULTS = (mvsr.Fit, mvsr.SearchResult)


def is_ours(thing):
    return (inspect.isfunction(thing) or inspect.isclass(thing)) and thing.__module__.startswith("mvsr.")


def is_internal(member):
    """A member that other modules of the package need has no underscore, so its docstring says so."""
    return (member.__doc__ or "").startswith("Internal:")


def function_behind(member):
    if isinstance(member, property):
        return member.fget
    return member.func if isinstance(member, cached_property) else getattr(member, "__func__", member)


def public_names(path, thing):
    """A module's `__all__`, and a class's methods and properties, unless they come from another library."""
    if inspect.ismodule(thing):
        for name in thing.__all__:
            yield from public_names(f"{path}.{name}", getattr(thing, name))
    elif is_ours(thing):
        yield path, thing
        for name in dir(thing) if inspect.isclass(thing) else ():
            member = function_behind(inspect.getattr_static(thing, name, None))
            if not name.startswith("_") and inspect.isfunction(member) and is_ours(member) and not is_internal(member):
                yield f"{path}.{name}", member


def arguments(thing):
    if inspect.isclass(thing) and (thing in RESULTS or issubclass(thing, Enum | BaseException)):
        return []
    return [name for name in inspect.signature(thing).parameters if name not in ("self", "cls")]


PUBLIC = dict(public_names("mvsr", mvsr))
for module in OTHER_MODULES:
    PUBLIC.update(public_names(f"mvsr.{module}", import_module(f"mvsr.{module}")))


@pytest.fixture(scope="module")
def referenced():
    cells = [cell for page in REFERENCE.glob("*.ipynb") for cell in json.loads(page.read_text("utf-8"))["cells"]]
    return {path for cell in cells for path in re.findall(r"mvsr(?:\.\w+)+", "".join(cell["source"]))}


def test_every_kind_of_public_name_is_found():
    assert {"mvsr.search", "mvsr.View", "mvsr.Model.parse", "mvsr.Views.lengths", "mvsr.grid.plot_grid"} <= set(PUBLIC)
    assert not {"mvsr.plots.plain", "mvsr.Views.keys", "mvsr.SyRBoRegressor.get_params"} & set(PUBLIC)


@pytest.mark.parametrize("path", PUBLIC)
def test_help_explains_every_argument(path):
    text = PUBLIC[path].__doc__
    assert text, f"{path} has no docstring"
    explained = re.findall(r"^\s*- `\*{0,2}(\w+)`: \S", text, re.MULTILINE)
    assert [name for name in arguments(PUBLIC[path]) if name not in explained] == []


@pytest.mark.parametrize("path", PUBLIC)
def test_the_reference_lists_every_public_name(path, referenced):
    assert path in referenced, f"add show_doc({path}) to a page in nbs/reference"
