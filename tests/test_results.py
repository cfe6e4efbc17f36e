"""Saving, exporting, showing and plotting results."""

import csv
import json
import os
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import decays, pairs, search

import mvsr
from mvsr import plots
from mvsr.fitting.saving import FORMAT_VERSION
from mvsr.selection.criterion import Criterion
from mvsr.synthetic import simulate

NAMES = ["<b>", "$x_$", "=1+1", "_a & 50%", 7]


@pytest.fixture(scope="module")
def result():
    views = dict(zip(NAMES, decays(0.01, views=5).values(), strict=True))
    return search(mvsr.Views(views, ["<i>$t_$"], "<u>$y_$"), 5000)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_a_saved_result_loads_whole(result, tmp_path):
    result.save(tmp_path / "r.json")
    loaded = mvsr.load(tmp_path / "r.json")
    assert loaded.table().equals(result.table()) and loaded.settings == result.settings
    assert loaded.best.table().equals(result.best.table()) and list(loaded.views) == NAMES
    assert loaded.table(loaded.top(5)).equals(result.table(result.top(5)))


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_format_version_still_opens(version):
    path = Path(__file__).with_name("saved") / f"version_{version}.json"
    loaded = mvsr.load(path)
    assert len(loaded.front) == len(json.loads(path.read_text())["front"]) and loaded.runners_up
    assert (str(loaded.best.model), loaded.best.model.shared) in [("A*exp(-B*x)", ("B",)), ("A*exp(-k*x)", ("k",))]
    np.testing.assert_allclose(loaded.best.scores.chi2 / loaded.best.scores.n, loaded.best.losses)


def test_format_1_keeps_its_front_and_its_best_under_any_later_criterion(monkeypatch):
    monkeypatch.setattr(Criterion, "scored", lambda _, fit: replace(fit, score=-fit.size))
    path = Path(__file__).with_name("saved") / "version_1.json"
    loaded, record = mvsr.load(path), json.loads(path.read_text())
    assert [str(fit.model) for fit in loaded.front] == [entry["formula"] for entry in record["front"]]
    assert str(loaded.best.model) == "A*exp(-B*x)" and (loaded.engine, loaded.seed) == (
        record["engine"],
        record["seed"],
    )


def test_the_file_says_which_formula_is_best(result, tmp_path):
    result.save(path := tmp_path / "r.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"best": 0}))
    loaded = mvsr.load(path)
    assert loaded.best is loaded.front[0] is loaded.top(2)[0] and loaded.best.loss > result.best.loss


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "truncated"),
        (lambda text: text.replace(f'"version": {FORMAT_VERSION}', '"version": 99'), "newer format"),
        (lambda text: "[1, 2]", "not a saved search result"),
        (lambda text: text.replace('"MUL"', '"EXP"'), "damaged"),
        (lambda text: text.replace('["INPUT", 0.0]', '["INPUT", 9.0]'), "damaged"),
        (lambda text: text.replace('"best": ', '"best": 9'), "damaged"),
        (lambda text: text.replace('"EXP"', '"DEFINED_1_0"'), "damaged"),
        (lambda text: text.replace('"views"', '"vistas"'), "damaged"),
    ],
)
def test_a_damaged_file_gets_a_clear_error(result, tmp_path, damage, message):
    result.save(path := tmp_path / "r.json")
    path.write_text(damage(path.read_text()))
    with pytest.raises(ValueError, match=message):
        mvsr.load(path)


def test_a_failed_save_leaves_the_old_file(result, tmp_path, monkeypatch):
    (path := tmp_path / "r.json").write_text("precious")
    monkeypatch.setattr(os, "fsync", lambda _: os.close(-1))
    with pytest.raises(OSError):
        result.save(path)
    assert path.read_text() == "precious" and list(tmp_path.iterdir()) == [path]


def test_results_pickle_into_a_new_process(result):
    expected = result.best.errors.to_csv()
    script = "import pickle, sys; sys.stdout.write(pickle.load(sys.stdin.buffer).best.errors.to_csv())"
    assert subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(result)).decode() == expected


def test_names_stay_text_in_html_latex_and_csv(result, tmp_path):
    page = result._repr_html_()
    assert "&lt;b&gt;" in page and "<math" in page and not any(tag in page for tag in ("<b>", "<i>", "<u>"))
    latex = result.best.to_latex() + result.best.model.latex()
    assert all(text in latex for text in (r"\$x\_\$", r"\_a \& 50\%", r"\textless{}b\textgreater{}", r"\$t\_\$"))
    result.best.to_csv(tmp_path / "values.csv")
    with open(tmp_path / "values.csv") as file:
        assert [row[0] for row in csv.reader(file)] == ["view", "<b>", "$x_$", "'=1+1", "_a & 50%", "7"]


def test_names_stay_text_in_plots(result):
    ax = result.best.plot()
    assert [text.get_text().replace("\\", "") for text in ax.get_legend().get_texts()] == list(map(str, NAMES))
    for each in (ax, result.plot(), plots.plot_predictions(result.best), *plots.plot_parameters(result.best)):
        each.figure.canvas.draw()  # Raises if a name is read as mathematics.


def test_plots_draw_on_the_given_axes(result):
    _, axes = plt.subplots(1, 3)
    assert result.best.plot(axes[0]) is axes[0] and result.plot(axes[1]) is axes[1]
    assert plots.plot_parameters(result.best, axes[2], "B") is axes[2]
    x, y = axes[0].lines[0].get_data()
    np.testing.assert_allclose(y, result.best.predict(x, "<b>"))


def test_plots_of_many_views_and_inputs_stay_small():
    many = mvsr.fit("A*exp(-B*x)", pairs(decays(0.01, views=480, rows=10)))
    assert len(many.plot().get_legend().get_texts()) == 5 and len(plots.plot_parameters(many)[0].patches) == 30
    wide = mvsr.fit("A*u*v", simulate("A*u*v", {"u": (0, 1), "v": (0, 1)}, {"A": (1, 2)}))
    assert wide.plot().get_ylabel() == "predicted"
