"""`fit`, `compare` and the errors of their values."""

import numpy as np
import pandas as pd
import pytest
import scipy.optimize
import scipy.stats
from helpers import decays, pairs

import mvsr
from mvsr import datasets, preprocessing
from mvsr.synthetic import simulate

DECAY = "A*exp(-B*x)"


@pytest.mark.measured
def test_equation_5():
    fit = mvsr.fit("log(1/(mu + exp(-epsilon*x)))", datasets.load("absorption"))
    order = ["bodipy_1", "coumarin", "bodipy_2", "porphyrin"]
    np.testing.assert_allclose(fit.scores.r2[order], [0.9973, 0.9987, 0.9990, 0.9986], atol=1e-4)
    np.testing.assert_allclose(fit.values.mu[order], [0.0336, 0.0446, 0.0411, 0.0411], atol=1e-4)
    np.testing.assert_allclose(fit.values.epsilon[order], [0.233, 0.172, 0.729, 4.250], atol=1e-3)


@pytest.mark.measured
@pytest.mark.parametrize("seed", range(4))
def test_table_4(seed):
    formulas = ["exp(-A*t*(B - exp(-C*t)))", "A/(B*exp(C*t) + exp(-D*t))", "A**(B*t)/(C*t + (-D*t + exp(E*t))**2)"]
    table = mvsr.compare(formulas, datasets.load("supernovae"), seed=seed, loss="mse").sort_index()
    np.testing.assert_allclose(table.mean_r2, [0.9902, 0.9872, 0.9919], atol=1e-3)


@pytest.mark.measured
def test_table_3():
    histograms = preprocessing.return_histograms(datasets.load("stock_prices", preprocessing.unseen_companies()))
    formulas = ["A*exp(-x**2/B)", "A*exp(-B*abs(x))", "A*B**2/(x**2 + B**2)", "(A - B*x)*exp(-C*abs(x))"]
    table = mvsr.compare(
        [*formulas, "A*exp(B*x - C*abs(x))", "A*exp(B*abs(x)**C)"], histograms, loss="mse"
    ).sort_index()
    np.testing.assert_allclose(table.median_mse, [0.3632, 0.3419, 0.3052, 0.3272, 0.3283, 0.2458], atol=1e-3)


def test_values_come_in_the_users_units():
    x = np.linspace(0.1, 5, 30)
    scales = [(1e-9, 1e-20), (1e15, 1e23), (1, 1)]
    fit = mvsr.fit(DECAY, [(x * sx, 3 * np.exp(-0.7 * x) * sy) for sx, sy in scales])
    np.testing.assert_allclose(fit.values, [[3 * sy, 0.7 / sx] for sx, sy in scales], rtol=1e-8)


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_polynomials_in_a_date_number(degree):
    rng = np.random.default_rng(0)
    x = 59_000 + np.linspace(0, 100, 50)
    y = 4000 + ((x - 59_040) / 10) ** degree + rng.normal(size=50)
    fit = mvsr.fit(" + ".join(f"c{i}*x**{i}" for i in range(degree + 1)), [(x, y)])
    assert fit.scores.mse[0] == pytest.approx(
        np.mean((np.polynomial.Polynomial.fit(x, y, degree)(x) - y) ** 2), rel=1e-4
    )


def test_every_row_of_a_long_view_is_used():
    rng = np.random.default_rng(0)
    data = [(x, 2 * x + 1 + rng.normal(size=len(x))) for x in (np.arange(5.0), rng.uniform(0, 5, 5000))]
    fit = mvsr.fit("A*x + B", data)
    np.testing.assert_allclose(fit.values, [np.polyfit(x, y, 1) for x, y in data], rtol=1e-7)
    assert fit.scores.n.tolist() == [5, 5000]


def test_data_that_start_at_zero():
    x = np.linspace(0, 4, 20)
    np.testing.assert_allclose(mvsr.fit("A*x**B + sqrt(C*x)", [(x, 2 * x**1.7 + np.sqrt(3 * x))]).values, [[2, 1.7, 3]])


def test_bounds_fixed_values_and_starts():
    views = decays(0.02)
    bounded = mvsr.fit(DECAY, views, bounds={"B": (None, 0.2)})
    fixed = mvsr.fit(DECAY, views, fixed={"B": 0.2}, start={"A": 1})
    assert (bounded.values.B == 0.2).all() and (fixed.errors.B == 0).all() and fixed.n_params == 1
    np.testing.assert_allclose(bounded.values, fixed.values, rtol=1e-6)
    capped = mvsr.fit(DECAY, views, bounds={"A": (0, 1)})
    np.testing.assert_allclose(capped.values, mvsr.fit(DECAY, views, fixed={"A": 1}).values, rtol=1e-5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shared": ["Z"]}, "'Z' is not a parameter"),
        ({"bounds": {"A": (2, 1)}}, "must not exceed"),
        ({"fixed": {"A": 5}, "bounds": {"A": (0, 1)}}, "within its bounds"),
        ({"loss": "mae"}, "Unknown loss"),
        ({"loss": "poisson"}, "needs counts"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        mvsr.fit(DECAY, decays(0.5), **options)


def test_an_undefined_formula_is_an_error_in_fit_and_last_in_compare():
    with pytest.raises(ValueError, match="finite on every row"):
        mvsr.fit("A*log(-x)", decays())
    table = mvsr.compare(["A*log(-x)", "A*x", DECAY], decays())
    assert table.index.tolist() == [2, 1, 0] and table.loss[0] == np.inf


@pytest.mark.parametrize("aggregate", ["max", "mean", "median", "min", "harmonic", "geometric"])
def test_aggregates(aggregate):
    fit = mvsr.fit(DECAY, decays(0.1), aggregate=aggregate)
    combine = {"harmonic": scipy.stats.hmean, "geometric": scipy.stats.gmean}.get(aggregate) or getattr(np, aggregate)
    assert fit.loss == pytest.approx(combine(fit.scores.mse))


def test_shared_constants_equal_a_joint_scipy_fit():
    views = simulate("A*exp(-1200/x)", {"x": (250, 600)}, {"A": (100, 1000)}, noise=0.02)
    data = [(view.X[:, 0], view.y, np.full(len(view), 0.02 * view.y.std())) for view in views.values()]
    fit = mvsr.fit("A*exp(-B/x)", data, shared=["B"])
    joint = scipy.optimize.least_squares(
        lambda p: np.concatenate([(a * np.exp(-p[0] / x) - y) / e for a, (x, y, e) in zip(p[1:], data, strict=True)]),
        [1200, *[500] * 6],
    )
    errors = np.sqrt(np.diag(np.linalg.inv(joint.jac.T @ joint.jac)))
    assert fit.model.shared == ("B",) and fit.values.B.nunique() == 1
    np.testing.assert_allclose([fit.values.B[0], *fit.values.A], joint.x, rtol=1e-6)
    np.testing.assert_allclose([fit.errors.B[0], *fit.errors.A], errors, rtol=1e-2)
    np.testing.assert_allclose(fit.minos(2).upper, errors[[3, 0]], rtol=0.03)


def test_shared_constants_need_no_view_to_determine_them_alone():
    fit = mvsr.fit("A*x + B", [([1.0], [5.0]), ([1.0, 2.0, 3.0], [3.0, 4.0, 5.0])], shared=["B"])
    np.testing.assert_allclose(fit.values, [[3, 2], [1, 2]])


def test_a_huge_outlier_with_a_huge_error_bar_changes_nothing():
    clean = [(x, y, np.full(len(y), 0.02)) for x, y in pairs(decays(0.03))]
    dirty = [(np.r_[x, [[2.0]]], np.r_[y, 1e6], np.r_[e, 1e12]) for x, y, e in clean]
    np.testing.assert_allclose(mvsr.fit(DECAY, dirty).values, mvsr.fit(DECAY, clean).values, rtol=1e-6)


def test_the_poisson_loss_maximises_the_likelihood():
    x = np.linspace(0, 6, 50)
    y = np.random.default_rng(0).poisson(30 * np.exp(-0.8 * x))
    best = scipy.optimize.minimize(
        lambda p: -scipy.stats.poisson.logpmf(y, p[0] * np.exp(-p[1] * x)).sum(), [30, 0.8], method="Nelder-Mead"
    )
    fit = mvsr.fit(DECAY, [(x, y)], loss="poisson")
    np.testing.assert_allclose(fit.values.loc[0], best.x, rtol=1e-4)
    flat = np.random.default_rng(0).poisson(6, 50)
    assert mvsr.fit("A", [(x, flat)], loss="poisson").errors.A[0] == pytest.approx(np.sqrt(flat.mean() / 50), rel=1e-3)


def test_the_robust_loss_shrugs_off_outliers():
    clean = pairs(decays(0.01))
    dirty = [(x, y + 300 * (np.arange(len(y)) % 12 == 0)) for x, y in clean]
    robust = mvsr.fit(DECAY, dirty, loss="robust")
    np.testing.assert_allclose(robust.values, mvsr.fit(DECAY, clean).values, rtol=0.02)
    assert (robust.errors < 0.02).all(axis=None)


@pytest.mark.parametrize("with_bars", [False, True])
def test_one_sigma_intervals_cover_68_percent(with_bars):
    rng, x = np.random.default_rng(0), np.linspace(0, 4, 30)
    truth = rng.uniform([2, 0.5], [4, 1], (1000, 2))
    fit = mvsr.fit(
        DECAY, [(x, rng.normal(a * np.exp(-b * x), 0.05), *[np.full(30, 0.05)] * with_bars) for a, b in truth]
    )
    assert (((fit.values - truth).abs() < fit.errors).mean() - 0.68).abs().max() < 0.05


def test_covariance_minos_and_minuit_agree_with_scipy():
    views = decays(0.02)
    fit, view = mvsr.fit(DECAY, views), views[1]
    _, covariance = scipy.optimize.curve_fit(fit.model.function(), view.X[:, 0], view.y)
    np.testing.assert_allclose(fit.covariance(1), covariance, rtol=0.02)
    np.testing.assert_allclose(fit.minuit(1).errors, fit.errors.loc[1], rtol=0.01)
    np.testing.assert_allclose(-fit.minos(1, cl=0.95).lower, 1.96 * fit.errors.loc[1], rtol=0.03)
    assert fit.band([0.0], 1)[0] == pytest.approx(fit.errors.A[1])


def test_merged_parameters_are_flagged():
    fit = mvsr.fit("A*B*x + C", decays(0.02))
    with pytest.warns(mvsr.DataWarning, match="Not identifiable.*'A', 'B' in"):
        errors = fit.errors
    assert np.isinf(errors[["A", "B"]]).all(axis=None)
    np.testing.assert_allclose(errors.C, mvsr.fit("A*x + C", decays(0.02)).errors.C, rtol=0.02)


def test_a_view_with_too_few_rows_is_named_and_undetermined():
    with pytest.warns(mvsr.DataWarning, match="'tiny'"):
        fit = mvsr.fit(DECAY, {"full": pairs(decays(0.02))[0], "tiny": ([1.0], [2.0])})
    assert fit.undetermined.to_numpy().tolist() == [[False, False], [True, True]]
    assert fit.loss == pytest.approx(fit.scores.mse["full"])


def test_the_callers_data_are_neither_changed_nor_kept():
    x, y = np.linspace(0, 1, 9), np.linspace(1, 3, 9)
    y.flags.writeable = False
    fit = mvsr.fit("A*x + B", [(x, y)])
    x[:] = 0
    assert y.tolist() == np.linspace(1, 3, 9).tolist() and fit.scores.r2[0] == pytest.approx(1)


def test_predict_takes_columns_by_name():
    views = simulate("A*u + v", {"u": (0, 1), "v": (0, 1)}, {"A": (2, 2)}, views=2)
    fit = mvsr.fit("A*u + v", views)
    assert fit.predict(pd.DataFrame({"v": [1.0], "u": [10.0]}), 0) == pytest.approx([21])
    with pytest.raises(KeyError, match="no view 'third'"):
        fit.predict([[1, 2]], "third")
    with pytest.raises(ValueError, match="a column for each"):
        fit.predict([[1, 2, 3]], 0)
