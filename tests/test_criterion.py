"""What the criterion chooses, and how sure it says it is."""

import math
from dataclasses import replace

import numpy as np
import pytest
from helpers import decays, pairs, search, seeds
from hypothesis import given, settings
from hypothesis import strategies as st

import mvsr
from mvsr.fitting.opening import open_fitter
from mvsr.selection.complexity import complexity_of
from mvsr.selection.criterion import Criterion
from mvsr.synthetic import simulate

DECAY = "A*exp(-B*x)"


def terms(formula, views, **options):
    fit = mvsr.fit(formula, views, **{"loss": "mse"} | options)
    with open_fitter(fit.views, fit.objective) as fitter:
        return Criterion(fitter, np.arange(len(fit.views))).terms(replace(fit, complexity=complexity_of(fit.program)))[
            0
        ]


@settings(max_examples=12)
@given(st.integers(-30, 30), st.integers(-30, 30), st.sampled_from(["mse", "relative", "robust"]))
def test_a_score_is_the_same_in_any_units(x_power, y_power, loss):
    plain, formulas = pairs(decays(0.01, rows=30)), [DECAY, "A + B*x", "A/(B + x)"]
    scaled = [(x * 2.1**x_power, y * 3.3**y_power) for x, y in plain]
    scores = [mvsr.compare(formulas, views, loss=loss).score.sort_index() for views in (plain, scaled)]
    np.testing.assert_allclose(*scores, atol=0.05)


@pytest.mark.parametrize(
    ("formula", "count"),
    [("A*x0**B*exp(C*x1)", 0), ("A + B*log(x0)", 0), ("x0*x1", 1), ("A*(x0 + x1)", 1), ("x0 + exp(x1)", 3)],
)
def test_each_assumption_about_units_is_charged(formula, count):
    views = simulate("A*x0*x1", {"x0": (1, 3), "x1": (1, 3)}, {"A": (1, 2)}, views=1, noise=0.1)
    assert terms(formula, views)["units"] == pytest.approx(count * math.log(10))


def test_values_that_agree_cost_less_than_values_that_do_not():
    alike, apart = (
        terms(DECAY, simulate(DECAY, {"x": (0, 5)}, {"A": (1, 4), "B": rates}, views=20, noise=0.01))["values"]
        for rates in [(0.7, 0.71), (0.3, 1.4)]
    )
    assert alike < 0.7 * apart


def test_cancelling_digits_are_paid_for():
    views = [(x + 2000, y) for x, y in pairs(decays(0.01))]
    far, centred = (terms(f, views) for f in ("A + B*x + C*x**2", "A + B*(x - 2000) + C*(x - 2000)**2"))
    assert far["digits"] + far["values"] > centred["digits"] + centred["values"] + 8


def test_thousands_of_rows_do_not_buy_nesting():
    rng, x = np.random.default_rng(0), np.linspace(0, 5, 4000)
    flaw = 1 + 0.01 * np.sin(2.5 * x)
    views = [(x, rng.normal(a * np.exp(-b * x) * flaw, 0.01)) for a, b in [(2, 0.5), (3, 0.9), (4, 0.7)]]
    assert str(search(views, 15_000).best.model) == DECAY


def test_a_weak_trend_in_many_rows_is_found():
    rng = np.random.default_rng(0)
    views = [(x := rng.uniform(-1, 1, 5000), rng.normal(slope * x, 1)) for slope in (0.2, 0.25)]
    assert mvsr.compare(["A", "0", "A*x"], views).index[0] == 2


def test_error_bars_are_used():
    x, y = np.arange(1.0, 6), np.array([1.0, 1.45, 1.55, 2.0, 2.2])
    assert [mvsr.compare(["A", "A + B*x"], [(x, y, bar + 0 * y)]).index[0] for bar in (0.1, 1)] == [1, 0]


@pytest.mark.parametrize("control", [lambda x: 0 * x + 5, lambda x: 0 * x, lambda x: 2 * x])
def test_an_exact_control_does_not_decide(control):
    views = pairs(simulate("A*x**2", {"x": (0, 3)}, {"A": (1, 4)}, views=5, noise=0.05))
    views.append((views[0][0], control(views[0][0][:, 0])))
    assert mvsr.compare(["A", "A*x", "A*x**2"], views).formula.iloc[0] == "A*x**2"
    assert search(views, 5000).best.scores.r2[:5].min() > 0.99


@pytest.mark.parametrize("known", [False, True])
def test_five_clean_rows_give_the_law(known):
    best = search([([1, 2, 3, 4, 5], [6.1, 3.6, 2.3, 1.33, 0.83])], 5000, known=known).best
    assert best.scores.r2.min() > (0.999 if known else 0.95)
    x = np.arange(1.0, 6)
    assert search([(x, 3.7 * x / (1.9 + x))], 5000, known=known).best.scores.mse[0] < 1e-18


@seeds(2)
def test_a_decay_in_tiny_units_or_on_a_date_axis(seed):
    tiny = [(x * 1.8e-9 + 1e-10, y * 1e-19) for x, y in pairs(decays(0.005))]
    assert str(search(tiny, seed=seed).best.model) == DECAY
    for known, expected in [(False, "exp(A*(B - x))"), (True, "exp(-k*(x - t0))")]:
        best = search([(x + 59_000, y) for x, y in pairs(decays(0.005))], seed=seed, known=known).best
        assert str(best.model) == expected


def test_a_longer_search_is_no_worse():
    views = mvsr.datasets.example("light_curves")
    scores = [search(views, evaluations).best.score for evaluations in (1000, 5000, 25_000)]
    assert (np.diff(scores) < 0.01).all() and scores[0] > scores[-1]


def test_a_size_penalty_can_only_shorten_best():
    views = mvsr.datasets.example("light_curves")
    table, penalised = (search(views, 3000, size_penalty=penalty).table() for penalty in (None, 0.03))
    both = table.merge(penalised, on=["formula", "size"])
    assert len(both) > 1 and np.median((both.score_y - both.score_x) / both["size"]) == pytest.approx(1.5, abs=0.01)
    assert both["size"][both.score_y.idxmin()] <= both["size"][both.score_x.idxmin()]


def test_a_result_says_when_it_cannot_tell_and_where_to_measure():
    result = search(
        simulate("A*x/(B + x)", {"x": (0.1, 2)}, {"A": (1, 9), "B": (2, 4)}, views=3, rows=10, noise=0.1), known=True
    )
    table = result.table([result.best, *result.rivals])
    assert 0.9 > table.support[0] >= table.support[1] > 0.05 and table.support.sum() <= 1
    assert "cannot tell" in repr(result) and str(result.rivals[0].model) in result._repr_html_()
    assert result.plot_rivals().lines[-1].get_xdata()[0] > 2
    sure = search(decays(0.01), 5000)
    assert not sure.rivals and "cannot tell" not in repr(sure) and sure.plot_rivals(view=2).get_title() == "view 2"


@pytest.mark.parametrize(("aggregate", "copies"), [("max", 1), ("mean", 1), ("median", 1), ("geometric", 70)])
@pytest.mark.parametrize("control_noise", [0, 1e-7])
def test_to_fit_a_view_exactly_costs_nothing_under_any_aggregate(aggregate, copies, control_noise):
    rng, x = np.random.default_rng(0), np.linspace(1, 3, 12)

    def score(first):
        views = [(x, 2 * x + 1 + first * wiggles[0]), *((x, 3 * x + 1 + 0.1 * each) for each in wiggles[1:])]
        return mvsr.compare(["A*x + B"], views * copies, loss="mse", aggregate=aggregate).score.iloc[0]

    wiggles = rng.normal(size=(4, 12))
    assert score(control_noise) < score(0.1) + 15
