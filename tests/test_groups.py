"""Parameters that are shared within groups, the ways to share them, and the population of views."""

import numpy as np
import pytest
from helpers import search, slow
from scipy import optimize, stats

import mvsr

S, LAW = np.geomspace(0.1, 10, 10), "V*x/(K + x)"


def enzymes(seed=0, K=(2, 2, 2, 1, 1, 1), V=(5,) * 6, bars=True):
    rng = np.random.default_rng(seed)
    runs = [(S, rng.normal(v * S / (k + S), 0.1), *[np.full(10, 0.1)] * bars) for v, k in zip(V, K, strict=True)]
    return mvsr.read_views(runs, covariates={"drug": list("nnnyyy"), "day": list("abcabc")})


def joint_cost(views, V, K):
    return np.concatenate([(v.y - a * S / (b + S)) / 0.1 for v, a, b in zip(views.values(), V, K, strict=True)])


@pytest.mark.parametrize("seed", range(6))
def test_crossed_groups_agree_with_one_large_regression(seed):
    rng = np.random.default_rng(seed)
    n, x = rng.integers(6, 14), np.linspace(0, 3, 7)
    a, b = rng.permutation(np.arange(n) % 2), rng.permutation(np.arange(n) % 3)
    runs = [(x, rng.normal(i * x + j * x**2 + rng.normal(), 0.3), np.full(7, 0.6)) for i, j in zip(a, b, strict=True)]
    views = mvsr.read_views(runs, covariates={"a": a, "b": b})
    fit = mvsr.fit("A*x + B*x**2 + C", views, shared={"A": "a", "B": "b"})
    blocks = [(np.eye(2)[a], x), (np.eye(3)[b], x**2), (np.eye(n), x**0)]
    design = np.hstack([np.kron(groups, column[:, None]) for groups, column in blocks])
    values = np.linalg.lstsq(design, np.concatenate([run[1] for run in runs]))[0]
    errors = 0.6 * np.sqrt(np.linalg.inv(design.T @ design).diagonal())
    places = np.column_stack([a, 2 + b, 5 + np.arange(n)])
    assert np.allclose(fit.values, values[places], atol=1e-6) and np.allclose(fit.errors, errors[places], rtol=1e-5)


def test_minos_follows_the_joint_profile():
    views = enzymes()
    fit = mvsr.fit(LAW, views, shared={"K": "drug", "V": True})
    row = fit.minos(0).loc[0, "K"]

    def profile(K):
        return 2 * optimize.least_squares(lambda p: joint_cost(views, [p[0]] * 6, [K] * 3 + [p[1]] * 3), [5, 1]).cost

    rises = [profile(row.value + row[end]) - profile(row.value) for end in ("lower", "upper")]
    assert rises == pytest.approx([1, 1], abs=0.02)
    assert fit.values.K.nunique() == 2 and fit.values.V.nunique() == 1


def test_a_grouped_fit_predicts_by_label_and_is_saved(tmp_path):
    fit = mvsr.fit(LAW, enzymes(), shared={"K": "drug", "V": True})
    fit.save(tmp_path / "fit.json")
    loaded = mvsr.load(tmp_path / "fit.json")
    assert repr(loaded) == repr(fit) and "within each drug: K" in repr(fit)
    assert np.array_equal(loaded.predict(S, covariates={"drug": "y"}), fit.predict(S, 4))
    assert list(fit.table().columns[:2]) == ["drug", "day"]
    with pytest.raises(ValueError, match="No view has drug = 'z'"):
        fit.predict(S, covariates={"drug": "z"})
    with pytest.raises(ValueError, match="depends on 'drug'"):
        fit.predict(S, covariates={"day": "a"})


@pytest.mark.parametrize(
    ("formula", "shared", "message"),
    [(LAW, {"K": "dose"}, "no covariate 'dose'"), (LAW, {"Q": "drug"}, "Q"), ("drug*x*A", (), "is a label")],
)
def test_bad_groups_are_named(formula, shared, message):
    with pytest.raises(ValueError, match=message):
        mvsr.fit(formula, enzymes(), shared=shared)


def test_sharing_finds_what_the_treatment_changes():
    tables = [mvsr.fit(LAW, enzymes(seed, bars=False)).sharing() for seed in range(5)]
    assert sum(table.loc[0, ["K", "V"]].tolist() == ["drug", "all"] for table in tables) == 5
    assert len(tables[0]) == 16 and tables[0].support.sum() == pytest.approx(1)


def test_puromycin_changes_the_top_rate_alone():
    """The data are Treloar's (1974), as Bates and Watts (1988) give them."""
    conc = np.repeat([0.02, 0.06, 0.11, 0.22, 0.56, 1.1], 2)
    treated = conc, [76, 47, 97, 107, 123, 139, 159, 152, 191, 201, 207, 200]
    untreated = conc[:-1], [67, 51, 84, 86, 98, 115, 131, 124, 144, 158, 160]
    views = mvsr.read_views([treated, untreated], covariates={"state": ["treated", "untreated"]})
    assert mvsr.fit(LAW, views).sharing().loc[0, ["K", "V"]].tolist() == ["all", "state"]


@pytest.mark.parametrize("known", [True, slow(False)])
def test_a_search_finds_the_scopes_and_its_result_still_works(known, tmp_path):
    views = enzymes(bars=False)
    result = search(views, 20_000, known=known, max_params=2)
    assert result.best.n_params == 0 and sorted(result.best.model.scopings.values()) == [(), ("drug",)]
    assert "(drug)" in result.table().set_index("best").shared[True]
    result.save(tmp_path / "result.json")
    assert repr(mvsr.load(tmp_path / "result.json")) == repr(result)
    assert result.top(3)[0] is result.best and np.isfinite(result.validate(enzymes(1, bars=False)).score).any()
    assert search(views, 500, start=result, max_params=2).best.scores.r2.min() > 0.98


def test_a_search_takes_constants_that_no_view_determines_alone():
    x, rng = np.linspace(0, 5, 20), np.random.default_rng(0)
    rows = {T: np.column_stack([x, np.full(20, T)]) for T in (1.0, 1.5, 2.5, 4.0, 6.0)}
    views = mvsr.read_views([(X, rng.normal((1.7 + 0.63 * T) * x, 0.01)) for T, X in rows.items()])
    best = search(views, max_params=0, max_shared=2, operators=["+", "*"]).best
    assert best.n_shared == 2 and sorted(best.values.iloc[0]) == pytest.approx([0.63, 1.7], abs=0.01)


def test_with_exact_values_the_population_is_that_of_a_t_test():
    x, slopes = np.arange(1.0, 6), np.random.default_rng(0).normal(2, 0.3, 9)
    row = mvsr.fit("A*x", [(x, a * x) for a in slopes]).population().loc["A"]
    assert [row.mean_low, row.mean_high] == pytest.approx(stats.ttest_1samp(slopes, 0).confidence_interval())
    assert [row["mean"], row.spread] == pytest.approx([slopes.mean(), slopes.std(ddof=1)])


def test_the_population_intervals_cover():
    x, held = np.linspace(0, 1, 20), []
    for rng in map(np.random.default_rng, range(100)):
        row = mvsr.fit("A*x", [(x, rng.normal(a * x, 0.4)) for a in rng.normal(2, 0.2, 10)], loss="mse").population()
        held.append([row.mean_low.A < 2 < row.mean_high.A, row.spread_low.A < 0.2 < row.spread_high.A])
    assert (np.mean(held, axis=0) >= 0.9).all()


def test_the_population_of_each_group():
    table = mvsr.fit(LAW, enzymes()).population(by="drug")
    assert table["mean"]["K"].tolist() == pytest.approx([2, 1], rel=0.1) and (table.n == 3).all()
