"""The native search."""

import os
import subprocess
import sys
from unittest import mock

import numpy as np
import pandas as pd
import pytest
import sympy
from helpers import decays, pairs, search, seeds, slow

import mvsr
from mvsr import datasets, synthetic
from mvsr.operators import ARITY, Op
from mvsr.searching.budget import Budget
from mvsr.synthetic import simulate

DECAY = "A*exp(-B*x)"


def assert_same_family(fit, views):
    assert 1 - mvsr.fit(fit.model, views).scores.r2.min() < 1e-9, fit.model


@seeds(5)
def test_f1_is_fitted_exactly(seed):
    best = search(synthetic.benchmark("f1"), 200_000, seed=seed).best
    assert best.n_params <= 4 and best.scores.mse.max() < 1e-16


@pytest.mark.measured
def test_two_parameters_fit_the_dyes():
    assert search(datasets.load("absorption"), 100_000, max_params=2).best.scores.r2.min() >= 0.99


@pytest.mark.parametrize(
    ("law", "ranges"),
    [
        (DECAY, {"A": (1, 4), "B": (0.3, 1)}),
        ("A*x/(B + x)", {"A": (1, 9), "B": (0.5, 3)}),
        ("A*x**B", {"A": (1, 4), "B": (1, 3)}),
    ],
)
def test_noisy_laws_print_as_in_a_textbook(law, ranges):
    assert str(search(simulate(law, {"x": (0.1, 8)}, ranges, noise=0.01)).best.model) == law


@pytest.mark.parametrize("aggregate", ["max", "mean", "median", "min", "harmonic", "geometric"])
def test_every_aggregate_finds_the_law(aggregate):
    assert str(search(decays(), aggregate=aggregate).best.model) == DECAY


@pytest.fixture(scope="module")
def curves():
    return search(datasets.example("light_curves"), 60_000, operators="+ - * / exp log sqrt pow square abs tanh")


def test_the_printed_formula_with_the_reported_values_equals_predict(curves):
    for fit in curves.front:
        symbols = sympy.symbols(["t", *fit.model.parameters])
        printed = sympy.lambdify(symbols, sympy.sympify(str(fit.model), {symbol.name: symbol for symbol in symbols}))
        for i, (name, view) in enumerate(fit.views.items()):
            predicted = fit.predict(view.X, name)
            np.testing.assert_allclose(printed(view.X[:, 0], *fit.values.loc[name]), predicted, rtol=1e-8, atol=1e-12)
            # A formula behind `best` may cancel, as tanh(t) + 1 does, and then the kernels round otherwise than NumPy.
            tolerance = 1e-6 if fit is curves.best else 1e-3
            assert fit.losses[i] == pytest.approx(np.mean(((predicted - view.y) / view.error) ** 2), rel=tolerance)


def test_the_front_is_a_front_without_poles_or_spare_parameters(curves):
    assert [fit.size for fit in curves.front] == sorted(fit.size for fit in curves.front)
    for fit in curves.front:
        assert not any(o.size <= fit.size and o.n_params <= fit.n_params and o.loss < fit.loss for o in curves.front)
        assert not fit.undetermined.all().any()
        for name, view in fit.views.items():
            assert np.abs(fit.predict(np.linspace(view.X.min(), view.X.max(), 20_000), name)).max() < 20


def test_top_goes_beyond_the_front(curves):
    top = curves.top(25)
    assert top[0] is curves.best and len({str(fit.model) for fit in top}) == 25
    assert curves.table(top).score.is_monotonic_increasing and any(fit not in curves.front for fit in top)


def test_limits_are_kept():
    result = search(
        datasets.example("light_curves"),
        operators=["+", "*", "/", "exp"],
        max_size=11,
        min_params=2,
        max_params=3,
        forbid=[("exp", "exp"), ("exp", "/")],
    )
    for fit in [*result.front, *result.top(20)]:
        assert fit.size <= 11 and 2 <= fit.n_params <= 3
        assert {node.op for node in fit.program if ARITY[node.op]} <= {Op.ADD, Op.MUL, Op.DIV, Op.EXP}
        assert not any(inner.args[0].has(sympy.exp) for inner in fit.model.expr.atoms(sympy.exp))


def test_a_minimum_is_kept_even_when_fewer_parameters_fit():
    assert search(decays(0.01), min_params=3).best.n_params >= 3


def test_a_generous_cap_does_not_change_what_a_node_costs():
    assert str(search(decays(0.1, rows=20), max_params=16).best.model) == DECAY


def test_penalties_choose_best():
    assert search(decays(0.01), size_penalty=10).best.size == 1
    assert search(decays(0.01), param_penalty=100).best.n_params == 0


def test_a_parameter_can_occur_twice():
    views = simulate("(x - A)*exp(A - x)", {"x": (2, 9)}, {"A": (1.1, 2.9)})
    best = search(views, 300_000, max_params=1).best
    assert best.scores.mse.max() < 1e-16 and sum(node.op == Op.PARAM for node in best.program) >= 2


@pytest.mark.parametrize("max_params", [1, 3])
def test_the_search_finds_which_constant_is_shared(max_params):
    views = simulate("A*exp(-1234/x)", {"x": (250, 600)}, {"A": (100, 1000)}, noise=0.01)
    best = search(views, 60_000, max_params=max_params, max_shared=1).best
    assert (str(best.model), best.model.shared) == ("A*exp(-B/x)", ("B",))
    assert best.values.B.nunique() == 1 and best.values.B[0] == pytest.approx(1234, rel=0.01)


@pytest.mark.parametrize("scales", [[(1, 1e-20)], [(1, 1e23)], [(1e-9, 1)], [(1e15, 1)], [(1e-9, 1e23), (1e15, 1e-20)]])
def test_units_do_not_matter(scales):
    plain, scales = pairs(decays(0.01)), np.resize(scales, (6, 2))
    best = search([(x * sx, y * sy) for (x, y), (sx, sy) in zip(plain, scales, strict=True)]).best
    assert str(best.model) == DECAY
    np.testing.assert_allclose(
        best.values / np.c_[scales[:, 1], 1 / scales[:, 0]], mvsr.fit(DECAY, plain).values, rtol=1e-5
    )


@pytest.mark.slow
def test_a_shift_in_a_date_number_is_found():
    rng, x, peaks = np.random.default_rng(0), np.linspace(59_000, 59_100, 80), [59_030, 59_045, 59_055, 59_070]
    data = [
        (x, rng.normal(4000 + 7 * i + (50 + 9 * i) * np.exp(-(((x - peak) / (8 + i)) ** 2))))
        for i, peak in enumerate(peaks)
    ]
    best = search(data, 200_000).best
    assert np.abs(best.values.to_numpy() - np.c_[peaks]).max(axis=0).min() < 0.5
    recomputed = [np.mean((best.predict(x, i) - y) ** 2) for i, (_, y) in enumerate(data)]
    np.testing.assert_allclose(best.scores.mse, recomputed)
    assert max(recomputed) < 1.5


def test_trivial_data():
    x = np.linspace(1, 2, 12)
    assert str(search([(x, x), (2 * x, 2 * x)]).best.model) == "x"
    assert str(search([(x, 2 * x), (3 * x, 6 * x)]).best.model) == "2*x"
    assert str(search([(x, 0 * x + 7.3), (x, 0 * x)]).best.model) == "A"
    assert str(search([(x, 3.7 * x)]).best.model) == "A*x"
    assert search([(x, 0 * x)]).best.scores.r2[0] == 1


@pytest.mark.parametrize("seed", [1, *map(slow, (0, 2, 3))])
@pytest.mark.parametrize(
    ("views", "rows", "mean"), [(6, 60, 0.0), (4, 20, 4.4), (1, 100, 0.3), (3, 3000, 1.0), (100, 30, 0.3)]
)
def test_pure_noise_gives_a_constant(seed, views, rows, mean):
    rng = np.random.default_rng(seed)
    best = search(
        [(rng.uniform(0, 5, rows), rng.normal(mean, 1, rows)) for _ in range(views)],
        8000,
        seed=seed,
        known=bool(seed % 2),
    ).best
    assert best.size == 1 and not best.model.expr.has(sympy.Symbol("x"))


def test_large_data_are_ranked_on_every_row_and_view():
    data = (
        pairs(decays(0.01, views=60)) + pairs(decays(0.01, views=1, rows=5000)) + pairs(decays(0.01, views=1, rows=5))
    )
    best = search(data, 20_000).best
    assert str(best.model) == DECAY
    np.testing.assert_allclose(best.values, mvsr.fit(DECAY, data).values, rtol=1e-5)


def test_a_view_with_too_few_rows_cannot_decide():
    data = dict(enumerate(pairs(decays(0.01))))
    with pytest.warns(mvsr.DataWarning, match="'tiny'"):
        result = search(data | {"tiny": ([-1.0], [1e6])}, aggregate="max")
    assert result.table().loss.tolist() == pytest.approx(search(data, aggregate="max").table().loss.tolist())
    assert result.best.undetermined.loc["tiny"].all()


@pytest.mark.parametrize("loss", ["error bars", "robust", "poisson", "nmse"])
def test_each_loss_finds_the_law(loss):
    rng, data = np.random.default_rng(0), pairs(decays(0.01))
    data = {
        "error bars": [(np.r_[x, [[2.0]]], np.r_[y, 1e6], np.r_[0 * y + 0.01, 1e12]) for x, y in data],
        "robust": [(x, y + 30 * (np.arange(60) % 15 == 0)) for x, y in data],
        "poisson": [(x, rng.poisson(200 * y)) for x, y in pairs(decays())],
    }.get(loss, data)
    assert str(search(data, 15_000, loss=loss.replace("error bars", "mse")).best.model) == DECAY


@pytest.mark.parametrize("name", ["E", "I", "S", "N", "A", "gamma", "lambda", "x₁", "flux (Jy)", "[P]/[S]"])
def test_any_column_name_works(name):
    frames = {i: pd.DataFrame({name: x[:, 0], "B": y}) for i, (x, y) in enumerate(pairs(decays()))}
    best = search(frames, 3000).best
    assert sympy.Symbol(name) in best.model.expr.free_symbols and name in str(best.model)
    assert not {name, "B"} & set(best.model.parameters)
    assert_same_family(mvsr.fit(str(best.model), frames), frames)


def test_one_seed_gives_one_result_on_any_threads_and_hash_seed():
    script = "import mvsr,sys; r=mvsr.search(mvsr.datasets.example('absorbance'),max_evaluations=12000,n_jobs=int(sys.argv[1]),progress=False); print(r.table().to_csv(), r.best.values.to_csv())"  # noqa: E501
    outputs = {
        subprocess.check_output([sys.executable, "-c", script, n], env=os.environ | {"PYTHONHASHSEED": n}) for n in "13"
    }
    assert len(outputs) == 1


def test_an_interrupt_returns_the_best_so_far(interrupt_after):
    search(decays(), 100)
    interrupt_after(0.5)
    result = mvsr.search(decays(0.01), time_limit=30, known=False, progress=False)
    assert result.interrupted and str(result.best.model) == DECAY and "Interrupted" in repr(result)
    assert not search(decays()).interrupted


def test_starting_formulas_and_continuing(curves):
    law = "A*x**3/(exp(B*x) - 1) + C"
    views = simulate(law, {"x": (0.1, 12)}, {"A": (1, 5), "B": (0.7, 1.8), "C": (1, 2)})
    assert_same_family(search(views, 10, start=[law]).best, views)
    continued = search(curves.views, 2000, operators=curves.settings.operators, start=curves, seed=1)
    assert continued.table().score.min() <= curves.table().score.min() + 1e-4


def test_validate_ranks_the_front_on_unseen_views():
    result = search(decays(0.01), size_penalty=0, param_penalty=0)
    table = result.validate(decays(seed=1))
    assert sorted(table.index) == list(range(len(result.front))) and table.score.is_monotonic_increasing
    assert table.set_index("formula").worst_mse[DECAY] < 1e-20


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"operators": ["+", "zeta"]}, "Unknown operator 'zeta'"),
        ({"operators": []}, "at least one operator"),
        ({"max_size": 0}, "max_size"),
        ({"max_size": 10**6}, "from 1 to 64"),
        ({"max_params": 17}, "from 0 to 16"),
        ({"min_params": 5}, "min_params"),
        ({"min_params": 4, "max_size": 5}, "no room"),
        ({"time_limit": -1}, "time_limit"),
        ({"aggregate": "sum"}, "Unknown aggregate"),
        ({"engine": "pysr"}, "Unknown engine"),
        ({"preset": "paper"}, "operon"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"forbid": ["exp"]}, "pairs"),
        ({"start": "A*sin(x)"}, "uses sin"),
        ({"start": "A*exp(B/x)", "forbid": [("exp", "/")]}, "inside exp that forbid"),
        ({"start": DECAY, "max_params": 1}, "max_params of at least 2"),
    ],
)
def test_impossible_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        search(decays(), **options)


@pytest.mark.parametrize(
    "options",
    [
        {"max_size": 1},
        {"max_params": 0},
        {"operators": ["exp"]},
        {"operators": ["-"]},
        {"max_size": 64, "max_params": 16},
    ],
)
def test_extreme_limits_work(options):
    result = search(decays(0.01), 5000, **options)
    assert result.best.size <= result.settings.max_size and np.isfinite(result.best.scores.mse).all()


def test_a_search_with_no_limit_stops_when_its_runs_agree():
    results = [mvsr.search(decays(0.01), known=False, progress=False, n_jobs=n) for n in (1, 3)]
    assert results[0].table().equals(results[1].table()) and results[0].evaluations == results[1].evaluations < 50_000
    assert str(results[0].best.model) == "A*exp(-B*x)"
    assert search(decays(0.01), 60_000).evaluations > 1.5 * results[0].evaluations


def test_a_search_with_no_limit_goes_on_while_its_best_leaves_streaks():
    options = {"operators": ["+", "*"], "max_size": 9, "known": False, "progress": False}
    line, curve = (simulate(law, {"x": (0, 5)}, {"A": (1, 2)}, noise=0.01) for law in ("A*x", "A*exp(-x**2)"))
    with mock.patch.object(Budget, "spend", autospec=True, side_effect=Budget.spend) as spend:
        mvsr.search(line, **options)
        batches = spend.call_count
        mvsr.search(curve, **options)
    assert spend.call_count > 4 * batches
