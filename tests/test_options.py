"""One declaration of an option reaches every interface."""

import inspect

import pytest
from helpers import decays, needs_operon, search

import mvsr
from mvsr.cli import main
from mvsr.searching.options import Settings
from mvsr.searching.registry import ENGINES

# For each option of `search`: a value that is not the default, and the same on the command line.
CHANGED = {
    "operators": (["+", "*", "fade(u) = exp(-u)"], ["+,*", "fade(u) = exp(-u)"]),
    "max_size": (9, ["9"]),
    "max_params": (3, ["3"]),
    "min_params": (1, ["1"]),
    "max_shared": (1, ["1"]),
    "size_penalty": (0.05, ["0.05"]),
    "param_penalty": (0.1, ["0.1"]),
    "forbid": ([("fade", "fade"), ("*", "+")], ["fade,fade", "*,+"]),
    "time_limit": (50, ["50"]),
    "max_evaluations": (300, ["300"]),
    "loss": ("nmse", ["nmse"]),
    "aggregate": ("mean", ["mean"]),
    "seed": (7, ["7"]),
}


def test_search_the_estimator_the_command_and_the_file_agree(tmp_path, capsys):
    options = {name: value for name, (value, _) in CHANGED.items()}
    words = [word for name, (_, text) in CHANGED.items() for word in [f"--{name.replace('_', '-')}", *text]]
    views = mvsr.datasets.example("absorbance")
    direct = mvsr.search(views, progress=False, start="A*fade(x)", **options)
    command = ["search", "--start", "A*fade(x)", "example:absorbance", *words, "--no-progress"]
    assert main([*command, "--out", str(tmp_path / "r.json")]) == 0 and "Best:" in capsys.readouterr().out
    saved = mvsr.load(tmp_path / "r.json")
    assert saved.settings == direct.settings and saved.table().equals(direct.table())
    assert (
        mvsr.MultiViewRegressor(**options).fit(views["amber"].X, views["amber"].y).result_.settings == direct.settings
    )


@pytest.mark.parametrize("function", [mvsr.search, mvsr.fit])
def test_every_option_is_in_the_signature_and_on_the_command_line(function, capsys):
    with pytest.raises(SystemExit):
        main([function.__name__, "--help"])
    text = capsys.readouterr().out
    for name, (default, _) in function.options.declarations().items():
        assert inspect.signature(function).parameters[name].default == default
        assert f"--{name.replace('_', '-')}" in text or name == "client"


def test_the_estimator_has_the_options_of_search():
    defaults = {name: default for name, (default, _) in Settings.declarations().items()}
    assert mvsr.MultiViewRegressor().get_params() == defaults | {"progress": False}


def test_fit_takes_bounds_and_starts_on_the_command_line(capsys):
    assert main(["fit", "A*x**B", "example:absorbance", "--bounds", "B=1:", "A=:9", "--start", "A=1"]) == 0
    expected = mvsr.fit("A*x**B", mvsr.datasets.example("absorbance"), bounds={"B": (1, None), "A": (None, 9)})
    assert capsys.readouterr().out.strip().endswith("\n\n" + expected.report())


@pytest.mark.parametrize("call", [lambda: search(decays(), max_parms=2), lambda: mvsr.MultiViewRegressor(max_parms=2)])
def test_a_misspelt_option_is_refused(call):
    with pytest.raises(TypeError, match="max_parms"):
        call()


@pytest.mark.parametrize("engine", ["native", pytest.param("operon", marks=needs_operon)])
def test_an_option_that_an_engine_does_not_list_is_refused(engine, monkeypatch):
    monkeypatch.setattr(ENGINES[engine], "honours", ENGINES[engine].honours - {"max_size"})
    with pytest.raises(ValueError, match="cannot honour the option max_size"):
        search(decays(), engine=engine, max_size=7)


@needs_operon
def test_a_preset_is_saved(tmp_path):
    preset = mvsr.OperonPreset(population=50, operators=("+", "*"))
    search(decays(), 100, engine="operon", preset=preset).save(tmp_path / "r.json")
    assert mvsr.load(tmp_path / "r.json").settings.preset == preset
