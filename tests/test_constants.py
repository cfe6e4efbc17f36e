"""Constants as a person would write them."""

import math

import numpy as np
import pytest
from helpers import search, slow

import mvsr
from mvsr.display import formula_html
from mvsr.formulas.text import formula_latex, formula_text, parse
from mvsr.searching.constants import nearest_constant

X = np.linspace(0.02, 0.98, 100)


def best(y, noise=0.0, x=X, **options):
    return search([(x, y + np.random.default_rng(0).normal(0, noise, len(y)))], 8000, **options).best


@pytest.mark.parametrize("known", [slow(False), True])
@pytest.mark.parametrize(
    "text", ["x/(4*pi)", "3*x**2/5", "exp(-x*log(10))", "exp(-x**2/2)/sqrt(2*pi)", "x**(2/3)", "sqrt(1 - x**2)"]
)
def test_exact_data_give_the_plain_constant(text, known):
    assert str(best(mvsr.Model.parse(text).function()(X), known=known).model) == text


def test_noisy_data_round_what_they_support():
    assert str(best(np.sqrt(1 - X**2), 0.002).model) == "sqrt(1 - x**2)"
    assert str(best(np.sqrt(1.01 - X**2), 0.002).model) == "sqrt(A - x**2)"
    assert str(best(2.345 * X ** (3 / 4), 0.001).model) == "A*x**(3/4)"


def test_a_constant_that_many_rows_refute_is_not_written():
    x = np.linspace(0.02, 0.98, 20_000)
    assert best(x / (4 * np.pi) * 1.00001, 2e-6, x).model.parameters == ("A",)


def test_a_measured_number_is_seldom_taken_for_a_constant():
    rng = np.random.default_rng(0)
    for precision in (1e-3, 1e-6):
        found = [nearest_constant(value, precision * value) for value in np.exp(rng.uniform(-3, 3, 300))]
        assert np.mean([nats + distance**2 / 2 < -math.log(precision) - 2 for _, nats, distance in found]) < 0.05


def test_units_and_min_params_keep_a_parameter():
    views = mvsr.Views({0: mvsr.View(X, X / (4 * np.pi))}, ["x"], units={"x": "s", "y": "m"})
    assert search(views, 2000).best.units == {"A": "m/s"}
    assert best(X / (4 * np.pi), min_params=1).n_params == 1


def test_a_plain_constant_is_saved_and_searched_on_from(tmp_path):
    result = search([(X, X**2 / (4 * np.pi))], 2000)
    result.save(tmp_path / "r.json")
    loaded = mvsr.load(tmp_path / "r.json")
    assert str(loaded.best.model) == str(search(loaded.views, 100, start=loaded).best.model) == "x**2/(4*pi)"


@pytest.mark.parametrize("text", ["x/sqrt(2)", "a - x/sqrt(2*pi)", "sqrt(3)*x/2", "-1/sqrt(8*pi)", "x**(1/sqrt(2))"])
def test_a_root_prints_as_it_is_written(text):
    assert formula_text(parse(text)) == text
    assert "Root" not in formula_latex(parse(text)) + formula_html(parse(text))
