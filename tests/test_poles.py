"""Poles, limits, domains and shapes."""

import numpy as np
import pytest
from helpers import decays, search
from hypothesis import given
from hypothesis import strategies as st

import mvsr
from mvsr.arrays import new_record
from mvsr.formulas.records import new_formula
from mvsr.kernels.interpreter import TAPE
from mvsr.kernels.intervals import is_tame
from mvsr.kernels.packing import pack
from mvsr.kernels.trees import prepare
from mvsr.synthetic import simulate

TAPE_RECORD = new_record(TAPE)


def tame(text, X, *values):
    model = mvsr.Model.parse(text, ["x"] if X.ndim == 1 else ["a", "b"])
    formula, y = new_formula(model.program), model.function()(X.T, *values)
    prepare(TAPE_RECORD.tree, formula)
    return is_tame(TAPE_RECORD, formula, pack([mvsr.View(X, y)]), 0, np.array(values, float), np.inf)


@given(st.floats(-2.9, 2.9).map(lambda centre: centre + 1e-3 / np.e))
def test_a_singularity_is_allowed_only_if_it_is_removable(centre):
    x = np.linspace(-3, 3, 25)
    for text in ["sin(x - C)/(x - C)", "(1 - exp(C - x))/(x - C)", "(x - C)*log(abs(x - C))"]:
        assert tame(text, x, centre), text
    for text in ["1/(x - C)", "x + 1e-4/(x - C)", "x + 0.01*log(abs(x - C))", "abs(x - C)/(x - C)", "(x - C)**-2"]:
        assert not tame(text, x, centre), text


def apart(rng, rows=80):
    """Two inputs whose ranges overlap, though the second is the greater in every row."""
    a = rng.uniform(0, 3, rows)
    return np.c_[a, a + rng.uniform(0.3, 2, rows)]


@given(st.integers(0, 1000))
def test_poles_are_judged_where_the_data_lie(seed):
    X = apart(np.random.default_rng(seed))
    assert tame("1/(b - a)", X) and tame("log(b - a)", X)
    assert not tame("1/(b - a - 1)", X) and not tame("(b - a - 1)**-2", X)


def test_a_law_with_a_pole_in_the_box_is_found():
    rng = np.random.default_rng(0)
    views = [(X := apart(rng), rng.normal(m / (X[:, 1] - X[:, 0]), 0.01)) for m in (1.3, 2.1, 3.4)]
    assert str(search(views, 10_000).best.model) in ("A/(-x0 + x1)", "A/(x1 - x0)")


@pytest.mark.parametrize(
    ("law", "x", "function"),
    [
        ("A*sin(B*x)/x", np.linspace(-6, 6, 41), lambda x, a: a * 1.3 * a * np.sinc(1.3 * a * x / np.pi)),
        ("A*x*log(x)", np.linspace(0, 3, 31), lambda x, a: a * x * np.log(x + (x == 0))),
    ],
)
@pytest.mark.parametrize("unit", [1, 1e-15])
def test_a_row_at_a_removable_singularity_takes_the_limit(law, x, function, unit):
    views = [(x, function(x, a)) for a in (1.1, 1.4, 1.9)]
    if unit == 1:
        assert str(search(views, operators="+ - * / log exp sin").best.model) == law
    fit = mvsr.fit(law.replace("log(x)", "log(C*x)"), [(x * unit, y) for x, y in views])
    assert fit.scores.r2.min() > 1 - 1e-12 and np.isfinite(fit.errors).all(axis=None)
    assert fit.predict([0.0], 0)[0] == pytest.approx(function(np.zeros(1), 1.1)[0], abs=1e-8)


def test_a_row_at_a_true_pole_is_named():
    with pytest.raises(ValueError, match="row 3 of 0, where x = 0"):
        mvsr.fit("A + B*log(x)", [([2, 1, 0, 3], [1, 2, 3, 4])])


def curves(result, x):
    return np.array([fit.predict(x, name) for fit in [*result.front, *result.top(8)] for name in fit.views])


def test_every_formula_is_finite_on_the_domain():
    views = simulate("A/(B - x)", {"x": (0, 3)}, {"A": (1, 2), "B": (4, 5)}, noise=0.02)
    assert not np.abs(search(views, 5000).best.predict(np.linspace(4, 5, 5000), 0)).max() < 1000
    result = search(views, 5000, domain={"x": (-1, 9)}, known=True)
    found = curves(result, np.linspace(-1, 9, 5000))
    assert np.isfinite(found).all() and result.best.scores.r2.min() > 0.99


@pytest.mark.parametrize(
    ("shape", "order", "sign"),
    [("positive", 0, 1), ("increasing", 1, 1), ("decreasing", 1, -1), ("convex", 2, 1), ("concave", 2, -1)],
)
def test_every_formula_has_the_shape_on_the_domain(shape, order, sign, tmp_path):
    views = simulate("A*x*(B - x)", {"x": (0.1, 3)}, {"A": (1, 2), "B": (7, 8)}, views=3, noise=0.02)
    search(views, 3000, shape=shape, domain={"x": (0.1, 12)}, known=True).save(tmp_path / "result.json")
    found = curves(mvsr.load(tmp_path / "result.json"), np.linspace(0.1, 12, 100))
    assert (sign * np.diff(found, order) >= -1e-9 * np.abs(found).max(axis=1, keepdims=True)).all()


def test_a_shape_may_be_for_one_input():
    views = simulate("A*x0/x1", {"x0": (1, 3), "x1": (1, 3)}, {"A": (1, 2)}, noise=0.02)
    assert str(search(views, 3000, shape={"x0": "increasing", "x1": ["decreasing"]}).best.model) == "A*x0/x1"
    assert str(search(views, 3000, shape="increasing").best.model) != "A*x0/x1"


def test_a_curve_that_collapses_past_the_data_pays():
    views = simulate("A*x", {"x": (1, 9.9)}, {"A": (1, 2)}, noise=0.05)
    calm, wild = mvsr.compare(["A*x*(1 - exp(12*(x - 16)))", "A*x*(1 - exp(12*(x - 11)))"], views).sort_index().score
    assert wild > calm + 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"domain": (0, 1)}, "range for each input"),
        ({"domain": {"x": (1, 0)}}, "low end first"),
        ({"domain": {"x": (0, np.inf)}}, "finite range"),
        ({"domain": {"t": (0, 1)}}, "the inputs are 'x'"),
        ({"shape": "round"}, "Unknown shape 'round'"),
        ({"shape": ["convex", "concave"]}, "contradicts"),
        ({"shape": {"t": "convex"}}, "the inputs are 'x'"),
    ],
)
def test_bad_demands_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        search(decays(), **options)
