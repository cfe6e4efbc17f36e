"""Errors, intervals and bands hold the truth as often as they say."""

import re

import numpy as np
import pytest
import scipy.signal
import scipy.stats
from helpers import decays, slow

import mvsr

DECAY = "A*exp(-B*x)"


def curves(rng, views, rows, bars=None, base=0.0):
    x = np.linspace(0, 4, rows)
    extra = [] if bars is None else [np.full(rows, bars)]
    return [(x, rng.normal(3 * np.exp(-0.7 * x) + base, 0.03), *extra) for _ in range(views)]


def test_a_straight_line_has_the_textbook_intervals():
    x, y = np.arange(6.0), np.random.default_rng(0).normal(2 * np.arange(6.0), 1)
    fit, line, t = mvsr.fit("A*x + B", [(x, y)], loss="mse"), scipy.stats.linregress(x, y), scipy.stats.t.ppf(0.975, 4)
    np.testing.assert_allclose(fit.minos(cl=0.95).upper, [t * line.stderr, t * line.intercept_stderr], rtol=2e-3)
    sigma, leverage = np.sqrt(fit.scores.mse[0] * 6 / 4), 1 / 6 + (9 - 2.5) ** 2 / 17.5
    assert fit.band([9.0], cl=0.95)[0] == pytest.approx(t * sigma * np.sqrt(leverage))
    assert fit.band([9.0], prediction=True)[0] == pytest.approx(sigma * np.sqrt(1 + leverage))
    at_nine = fit.derive("9*A + B").iloc[0]
    assert at_nine.high - at_nine.value == pytest.approx(t * sigma * np.sqrt(leverage))


@pytest.mark.parametrize("loss", ["mse", "poisson"])
def test_profiles_agree_with_iminuit(loss):
    x, rng = np.linspace(0, 4, 12), np.random.default_rng(1)
    y = rng.poisson(12 * np.exp(-0.7 * x)) * 1.0
    fit = mvsr.fit(DECAY, [(x, y, np.sqrt(y + 1))[: 3 if loss == "mse" else 2]], loss=loss)
    theirs = fit.minuit().minos(cl=0.95).merrors
    expected = [[theirs[name].lower, theirs[name].upper] for name in "AB"]
    np.testing.assert_allclose(fit.minos(cl=0.95)[["lower", "upper"]], expected, rtol=0.01)


@pytest.mark.parametrize(("loss", "bars"), [("mse", None), ("robust", None), ("robust", 0.03), ("mse", 0.003)])
def test_intervals_of_short_views_cover_95_percent(loss, bars):
    ends = mvsr.fit(DECAY, curves(np.random.default_rng(0), 1000, 6, bars), loss=loss).minos(cl=0.95)
    misses = np.tile([3, 0.7], 1000) - ends.value
    assert 0.93 < ((ends.lower < misses) & (misses < ends.upper)).mean() < 0.97


def test_the_robust_loss_takes_error_bars_at_their_word():
    fit = mvsr.fit(DECAY + " + C", curves(np.random.default_rng(0), 600, 5, 0.03, 1), loss="robust")
    assert (((fit.values - [3, 0.7, 1]).abs() < fit.errors).mean() - 0.68).abs().max() < 0.06


@pytest.mark.parametrize("loss", ["mse", slow("robust")])
def test_a_rate_that_short_views_share(loss):
    rng = np.random.default_rng(0)
    fits = [mvsr.fit(DECAY, curves(rng, 20, 5), shared="B", loss=loss) for _ in range(80)]
    pulls = np.array([(fit.values.B[0] - 0.7) / fit.errors.B[0] for fit in fits])
    assert 0.78 < pulls.std() < 1.22


def test_short_views_in_other_units_keep_their_own_noise():
    data = curves(np.random.default_rng(0), 6, 4)
    fit = mvsr.fit(DECAY, [(x, y * 1e5**i) for i, (x, y) in enumerate(data)], shared="B", loss="mse")
    assert (fit.errors.A / fit.values.A).between(0.001, 0.03).all()


def test_error_bars_that_are_too_small_are_widened_and_the_fit_says_so():
    right, small = (mvsr.fit(DECAY, curves(np.random.default_rng(0), 4, 40, bars)) for bars in (0.03, 0.003))
    np.testing.assert_allclose(small.errors, right.errors, rtol=0.25)
    assert "√(χ²/dof)" in repr(small) and "χ²" not in repr(right)
    assert small.residuals.standardized.std() == pytest.approx(10, rel=0.15)


def test_views_that_disagree_on_a_constant_give_the_error_of_a_bootstrap():
    rng, x = np.random.default_rng(0), np.linspace(0, 4, 50)
    rates = rng.normal(0.7, 0.05, 40)
    data = [(x, rng.normal(3 * np.exp(-rate * x), 0.01), np.full(50, 0.01)) for rate in rates]
    fit = mvsr.fit(DECAY, data, shared="B")
    assert fit.errors.B[0] == pytest.approx(scipy.stats.sem(rates), rel=0.15) and "disagree" in repr(fit)
    assert fit.minos(0).upper[0, "B"] == pytest.approx(fit.errors.B[0], rel=0.1)


def test_a_poisson_rate_stays_positive_with_a_sane_error():
    fit = mvsr.fit("A*x + B", [(np.arange(10.0), [0, 0, 0, 1, 2, 4, 5, 6, 9, 11])], loss="poisson")
    assert 0 <= fit.values.B[0] < 1e-3 and abs(fit.minuit().values["B"]) < 0.01 and 0.1 < fit.errors.B[0] < 5
    ends = fit.minos(cl=0.95).loc[0, "B"]
    assert -1e-3 < ends.lower <= 0 and 0.1 < ends.upper < 2


def test_a_value_on_its_bound_is_marked_and_has_a_one_sided_interval():
    fit = mvsr.fit(DECAY + " + C", curves(np.random.default_rng(0), 1, 30, base=-0.05), bounds={"C": (0, None)})
    ends = fit.minos(cl=0.95).loc[0, "C"]
    assert fit.at_bound.to_numpy().tolist() == [[False, False, True]] and ends.lower == 0 < ends.upper < 0.1
    assert "0 (on its bound)" in repr(fit) and "on its bound" in fit.to_latex()


def test_a_value_that_ran_off_is_undetermined_and_a_ratio_is_not():
    x = np.linspace(1, 10, 12)
    views = [(x, 2 * x + 0.002 * x**2 + 0.1 * np.sin(9 * x))]
    fit, slope = mvsr.fit("V*x/(K + x)", views, bounds={"K": (0, None)}, loss="mse"), mvsr.fit("A*x", views, loss="mse")
    assert fit.undetermined.all(axis=None) and "undetermined" in repr(fit)
    ends, ratio = fit.minos(cl=0.95).loc[0, "K"], fit.derive("V/K").iloc[0]
    assert ends.upper == np.inf and 0 <= ends.value + ends.lower < 1e5
    assert ratio.value == pytest.approx(slope.values.A[0], rel=1e-3) and ratio.error < 0.05
    assert fit.derive("2*K").error[0] == np.inf


def test_a_value_near_zero_is_not_undetermined():
    fit = mvsr.fit("A*exp(-B*x) + C*x", curves(np.random.default_rng(0), 20, 30))
    assert (fit.values.C.abs() < fit.errors.C).any() and not fit.undetermined.any(axis=None)


def test_the_place_of_a_step_has_an_error():
    x = np.arange(100.0)
    fit = mvsr.fit("A*step(x - C)", [(x, np.random.default_rng(0).normal(3.0 * (x > 41), 0.1))])
    assert fit.errors.C[0] == pytest.approx(0.5, abs=0.02)


def test_derived_quantities():
    fit = mvsr.fit("A*C*exp(-B*x)", decays(0.02))
    plain = mvsr.fit(DECAY, decays(0.02))
    np.testing.assert_allclose(fit.derive("A*C").error, plain.errors.A, rtol=0.01)
    np.testing.assert_allclose(fit.derive("half = ln(2)/B").error, np.log(2) * plain.errors.B / plain.values.B**2, 0.01)
    assert np.isinf(fit.derive("A/C").error).all()
    with pytest.raises(ValueError, match="'k' is not a parameter"):
        fit.derive("log(2)/k")


@pytest.mark.parametrize("cl", [95, 0, 1, -0.5, np.nan, "0.95"])
def test_a_confidence_level_is_a_fraction(cl):
    fit = mvsr.fit(DECAY, decays(0.02))
    for call in (lambda: fit.minos(cl=cl), lambda: fit.band([1.0], 0, cl=cl), lambda: fit.derive("A", cl)):
        with pytest.raises(ValueError, match="between 0 and 1"):
            call()


@pytest.mark.parametrize("loss", ["relative", "sqrt", "mse"])
def test_prediction_bands_follow_the_noise(loss):
    rng, x = np.random.default_rng(0), np.geomspace(1, 1000, 2000)
    sigma = {"relative": 0.5 * x, "sqrt": 0.5 * np.sqrt(x), "mse": 0.5 + 0 * x}[loss]
    fit = mvsr.fit("A*x", [(x, rng.normal(10 * x, sigma))], loss=loss)
    np.testing.assert_allclose(fit.band(x, prediction=True), sigma, rtol=0.1)
    assert fit.residuals.standardized.std() == pytest.approx(1, abs=0.01)


def test_a_shared_constant_is_not_locked_onto_the_view_that_happens_to_fit_it():
    x, rows = np.linspace(0, 5, 30), []
    for rng in map(np.random.default_rng, range(40)):
        runs = [(x, rng.normal(2 * np.exp(-k * x), 0.004)) for k in rng.normal(1, 0.05, 20)]
        rows.append(mvsr.fit("A*exp(-k*x)", runs, shared="k", loss="mse").derive("k").iloc[0])
    assert np.std([row.value for row in rows]) < 1.4 * 0.05 / np.sqrt(20)
    assert np.mean([row.low < 1 < row.high for row in rows]) > 0.8


def drifting(rng, correlation, rows=100):
    x = np.linspace(0, 4, rows)
    noise = scipy.signal.lfilter([1], [1, -correlation], rng.normal(0, 0.02, 2 * rows))[rows:]
    return x, 3 * np.exp(-0.7 * x) + noise


@pytest.mark.parametrize("correlation", [0.6, 0.8])
def test_streaks_are_reported_with_the_least_factor_that_the_errors_lack(correlation):
    rng = np.random.default_rng(0)
    fit = mvsr.fit(DECAY, [drifting(rng, correlation) for _ in range(300)], loss="mse")
    said = float(re.search(r"may be ([\d.]+) times too small", str(fit))[1])
    assert 1 < ((fit.values.B - 0.7) / fit.errors.B).std() / said < 1.5  # The fit absorbs part of a long streak.


@pytest.mark.parametrize(("views", "rows"), [(1, 8), (1, 40), (4, 15), (3, 500)])
def test_plain_noise_has_no_streaks(views, rows):
    rng = np.random.default_rng(0)
    assert not any("streaks" in str(mvsr.fit(DECAY, curves(rng, views, rows))) for _ in range(20))
    assert "streaks" not in str(mvsr.fit(DECAY, decays()))
