"""`fit` reaches the minimum, stays there, and reports one of the equivalent solutions."""

import numpy as np
import pytest
import scipy.optimize
from helpers import decays, pairs, search

import mvsr
from mvsr.fitting import sharing
from mvsr.fitting.branches import aligned
from mvsr.fitting.descent import Descent
from mvsr.fitting.parameters import Parameters
from mvsr.fitting.rounds import run_jointly, run_round
from mvsr.fitting.workspace import new_workspace
from mvsr.kernels.packing import pack

DECAY, TWO_DECAYS = "A*exp(-B*x)", "A*exp(-k1*x) + B*exp(-k2*x)"
TOTH = "q*b*exp(H/T)*p/(1 + (b*exp(H/T)*p)**m)**(1/m)"


def noisy(formula, x, rows, noise=0.005, seed=0):
    """A view for each row of values, which are in alphabetical order."""
    rng, f = np.random.default_rng(seed), mvsr.Model.parse(formula).function()
    return [(x, rng.normal(f(x, *row), noise * f(x, *row).std())) for row in rows]


def isotherms():
    rng, p = np.random.default_rng(0), np.geomspace(1e-3, 1, 25)
    f = mvsr.Model.parse(TOTH, ["p", "T"]).function()
    inputs = {T: np.column_stack([p, np.full(25, T)]) for T in (298.0, 323.0, 348.0)}
    views = {T: mvsr.View(X, rng.normal(f(X.T, 3600, 2e-4, 0.5, 6), 0.02)) for T, X in inputs.items()}
    return mvsr.Views(views, ["p", "T"])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("shared", ["Hbmq", "Hbm"])
def test_a_joint_fit_follows_a_curved_valley(shared, seed):
    fit = mvsr.fit(TOTH, isotherms(), shared=list(shared), seed=seed, loss="mse")
    assert abs(fit.values.H.iloc[0] - 3600) < 3 * fit.errors.H.iloc[0] < 300


def test_a_joint_fit_with_a_value_on_its_bound_equals_scipy():
    data = [(x, y, np.full(len(x), 0.02)) for x, y in noisy(DECAY, np.linspace(0, 4, 20), [(2, 0.5), (5, 0.5)])]
    fit = mvsr.fit(DECAY, data, shared="B", bounds={"A": (0, 4)})
    theirs = scipy.optimize.least_squares(
        lambda p: np.concatenate([a * np.exp(-p[0] * x) - y for a, (x, y, _) in zip(p[1:], data, strict=True)]),
        [0.5, 2, 3],
        bounds=(0, 4),
    )
    np.testing.assert_allclose([fit.values.B[0], *fit.values.A], theirs.x, rtol=1e-4)


def test_no_kind_of_fit_compiles_the_solver_again():
    views = noisy(TWO_DECAYS, *BRANCHES[TWO_DECAYS])
    for formula, options in [(TWO_DECAYS, {"shared": "k1"}), ("sin(x)", {}), ("A*sin(B*x + C)", {"shared": "B"})]:
        mvsr.fit(formula, views, **options).minos(0)
    assert [len(kernel.compiled.signatures) for kernel in (run_round, run_jointly)] == [1, 1]


@pytest.mark.parametrize("slow", [True, False])
def test_either_component_can_be_the_shared_one(slow):
    rows = [(3, 2, 0.2, k) if slow else (3, 2, 9, k / 8) for k in (2, 3, 5, 7)]
    fit = mvsr.fit(TWO_DECAYS, noisy(TWO_DECAYS, np.geomspace(0.01, 30, 40), rows), shared="k1")
    np.testing.assert_allclose(fit.values, rows, rtol=0.06)


@pytest.mark.parametrize("shared", [(), "B"])
@pytest.mark.parametrize("rate", [0.3, -0.3])
def test_a_decay_in_calendar_years(rate, shared):
    x = np.arange(1990.0, 2010)
    fit = mvsr.fit(DECAY, [(x, a * np.exp(-rate * (x - 1990)) + 1e-3 * np.sin(x)) for a in (5, 8)], shared=shared)
    np.testing.assert_allclose(fit.values.B, rate, rtol=3e-3)
    assert np.isfinite(fit.errors.B).all()


@pytest.mark.parametrize("formula", ["A/(1 + exp(-k*(x - m)))", "A*exp(-((x - m)/w)**2)"])
@pytest.mark.parametrize("seed", range(10))
def test_a_blank_view_whose_values_run_off_does_not_stop_a_fit(formula, seed):
    rng, x, f = np.random.default_rng(seed), np.linspace(0.5, 8, 12), mvsr.Model.parse(formula).function()
    data = [(x, f(x, *rng.uniform(1, 3, 3)) + rng.normal(0, 0.02, 12)) for _ in range(6)]
    fit = mvsr.fit(formula, data + [(x, rng.normal(0, 0.02, 12)) for _ in range(2)])
    assert fit.scores.r2[:6].min() > 0.9 and "±" in repr(fit)


def test_a_factor_beyond_the_numbers_asks_for_a_shift():
    x = np.arange(1990.0, 2010)
    with pytest.raises(ValueError, match=r"Shift the input.*x - 1990"):
        mvsr.fit(DECAY, [(x, np.exp(-0.6 * (x - 1990)))])


@pytest.mark.parametrize(
    ("formula", "x", "values"),
    [
        ("h*(1 - x/m)**(-q)", (0.05, 0.6), (1.3, 0.61, 2)),
        ("(A + B*x + C*x**2)**D", (101, 109), (-11000, 210, -1, 0.6)),
        ("A*(x - L)**a*(H - x)**b", (3.01, 6.99), (2, 7, 3, 0.7, 1.6)),
        ("A*(1 - B*exp(-k*x))**m", (0, 30), (40, 0.999, 0.1, 2.5)),
        ("sqrt(R**2 - (x - c)**2)", (995.05, 1004.95), (5, 1000)),
        ("A*log(B*x + C) + log(D - x)", (50, 60), (3, 2, -99.9, 60.05)),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_a_formula_that_is_defined_on_a_sliver(formula, x, values, seed):
    fit = mvsr.fit(formula, noisy(formula, np.linspace(*x, 50), [values], 0.0), seed=seed)
    assert fit.scores.r2[0] > 1 - 1e-9


@pytest.mark.parametrize("seed", range(4))
def test_a_parameter_that_is_both_a_factor_and_a_scale(seed):
    formula = "E + 9*V*B/16*(((V/x)**(2/3) - 1)**3*P + ((V/x)**(2/3) - 1)**2*(6 - 4*(V/x)**(2/3)))"
    fit = mvsr.fit(formula, noisy(formula, np.linspace(30, 52, 40), [(0.5, -10, 4.2, 40)]), seed=seed, loss="mse")
    assert fit.values.V[0] == pytest.approx(40, rel=0.01)


@pytest.mark.parametrize("seed", range(10))
def test_frequencies_come_from_a_periodogram(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 500, 600) if seed % 2 else np.linspace(0, 500, 600)
    rows = np.column_stack([rng.uniform(1, 3, 3), rng.uniform(-3, 3, 3), rng.uniform(0.3, 3.5, 3)])
    fit = mvsr.fit("a*sin(w*x + p)", noisy("a*sin(w*x + p)", x, rows, 0.1), seed=seed)
    np.testing.assert_allclose(fit.values[["a", "w"]], rows[:, [0, 2]], rtol=0.03)
    assert np.abs(np.sin((fit.values.p - rows[:, 1]) / 2)).max() < 0.03 and fit.values.p.abs().max() < 2 * np.pi


@pytest.mark.parametrize(
    "options",
    [{}, {"shared": "B"}, {"loss": "robust"}, {"loss": "robust", "shared": "B"}, {"loss": "relative"}]
    + [{"fixed": {"B": 0.5}}, {"bounds": {"A": (0, 2)}}],
)
def test_refitting_changes_nothing(options):
    views = mvsr.read_views([(x, abs(y)) for x, y in pairs(decays(0.05, rows=8))])
    first = mvsr.fit(DECAY, views, **options)
    again = mvsr.fit(first, views)
    np.testing.assert_allclose(again.values, first.values, rtol=1e-4)
    assert (again.noise, again.n_params, again.model) == (first.noise, first.n_params, first.model)


def test_fixed_values_and_bounds_go_with_a_fit():
    first = mvsr.fit("A*exp(-B*x) + C", decays(0.02), fixed={"C": 0.1}, bounds={"B": (0, 0.6)}, loss="mse")
    other = mvsr.fit(first, decays(0.02, seed=1), fixed={"A": 2})
    assert (other.values[["A", "C"]] == [2, 0.1]).all(axis=None) and other.values.B.max() == 0.6
    assert mvsr.fit(first, decays(0.02), bounds={"C": (None, None)}).n_params == 3
    assert mvsr.compare([first], decays(0.02), loss="mse").loss[0] == pytest.approx(first.loss)


@pytest.mark.parametrize("name", ["light_curves", "absorbance"])
def test_fitting_best_again_improves_no_view(name):
    views = mvsr.datasets.example(name)
    best = search(views, 5000, known=True).best
    again = mvsr.fit(best, views)
    np.testing.assert_allclose(again.losses, best.losses, rtol=1e-6)
    assert again.name == best.name


PEAKS = "A*exp(-((x - a)/u)**2) + B*exp(-((x - b)/v)**2)"
BRANCHES = {
    TWO_DECAYS: (np.geomspace(0.003, 100, 60), [(1, 3, 0.5, 0.05), (9, 3, 4, 0.5), (2, 2, 70, 9)]),
    PEAKS: (np.linspace(380, 450, 90), [(1, 3, 400, 420, 3, 6), (4, 1, 403, 431, 7, 2), (2, 2, 395, 412, 4, 4)]),
    "B + (T - B)/(1 + (x/c)**h)": (np.geomspace(1e-3, 1e3, 30), [(5, 99, c, 1.2) for c in (0.03, 1, 5, 20)]),
    "B + (T - B)/(1 + 10**((c - x)*h))": (np.linspace(-9, -4, 30), [(5, 99, c, -1) for c in (-7, -6, -6.5)]),
    "D*ka/(ka - ke)*(exp(-ke*x) - exp(-ka*x))": (np.linspace(0, 24, 30), [(9, k, k / 9) for k in (0.5, 1, 2)]),
    "A*(exp(-B*x) - exp(-C*x))": (np.linspace(0, 24, 30), [(9, k / 9, k) for k in (0.5, 1, 2)]),
    "A/(B*exp(C*x) + exp(-D*x))": (
        np.linspace(-20, 90, 60),
        [(9, 8, 0.07, 0.3), (1.2, 0.1, 0.05, 0.4), (250, 290, 0.03, 0.5)],
    ),
    "A*tanh(B*x)": (np.linspace(-3, 3, 30), [(2, 1), (-3, 2), (1, 0.7), (4, 1.5)]),
    "A/(1 + (B*x + C)**2)": (np.linspace(-3, 3, 40), [(2, 3, 1), (3, 2, -1), (1, 4, 0.5)]),
    "a*cos(w*x + p)": (np.arange(60.0), [(2, 3.0, 0.5), (1, 3.2, 2.9), (3, 3.1, 1.7)]),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("formula", BRANCHES)
def test_every_view_takes_the_same_branch(formula, seed):
    x, rows = BRANCHES[formula]
    values = mvsr.fit(formula, noisy(formula, x, rows, 1e-4), seed=seed, loss="mse").values
    if "p" in values:
        values["p"] += 2 * np.pi * (values.p.mean() < 0)
    np.testing.assert_allclose(values, rows, rtol=0.02)


@pytest.mark.parametrize("views", [5, 100])
@pytest.mark.parametrize("seed", range(3))
def test_a_symmetry_that_the_structure_does_not_show(views, seed):
    formula, rng = "A*exp(-k*x) + B*exp(-x/T)", np.random.default_rng(seed)
    rows = rng.uniform([1, 1, 5, 2], [3, 3, 9, 4], (views, 4))
    values = mvsr.fit(formula, noisy(formula, np.geomspace(0.01, 30, 40), rows, 1e-3), seed=seed, loss="mse").values
    assert (values.k * values["T"] > 1).nunique() == 1


@pytest.mark.parametrize(
    ("formula", "start", "check"),
    [
        (TWO_DECAYS, {"k1": 0.1, "k2": 1}, "k1 < k2"),
        (PEAKS, {"a": 425, "b": 400}, "a > b"),
        (PEAKS, {"a": 425}, "a > b"),
        ("B + (T - B)/(1 + (x/c)**h)", {"h": -1}, "h < 0 and T < B"),
        ("A*tanh(B*x)", {"B": -1}, "B < 0"),
        ("a*cos(w*x + p)", {"a": -2}, "a < 0"),
        ("a*cos(w*x + p)", {"w": 8}, "6.3 < w < 9.4"),
        ("a*cos(w*x + p)", {"p": 22}, "21 < p < 23"),
    ],
)
def test_a_start_chooses_the_branch_and_a_refit_keeps_it(formula, start, check):
    views = mvsr.read_views(noisy(formula, *BRANCHES[formula]))
    fit = mvsr.fit(formula, views, start=start)
    assert fit.values.eval(check).all()
    np.testing.assert_allclose(mvsr.fit(fit, views).values, fit.values, rtol=1e-4)


def test_an_alias_is_undone_though_the_amplitude_cannot_change_its_sign():
    x = np.linspace(0, 6, 25)
    y = np.random.default_rng(0).normal(1.8 * np.sin(2.5 * x + 1.5), 0.01)
    model = mvsr.Model.parse("A*sin(w*x + p)")
    table = Parameters.of(model, {"A": (0, None), "w": (0, None)})
    descent = Descent(new_workspace(), model.program, table, pack([mvsr.View(x, y)]))
    alias = {"A": 1.8, "w": 8 * np.pi - 2.5, "p": np.pi - 1.5}
    values, _ = aligned(descent, *descent(np.array([[alias[name] for name in model.parameters]])))
    assert dict(zip(model.parameters, values[0], strict=True)) == pytest.approx(
        {"A": 1.8, "w": 2.5, "p": 1.5}, abs=0.02
    )


@pytest.mark.parametrize("seed", range(8))
def test_the_weights_of_views_that_disagree_do_not_swing_for_ever(seed, monkeypatch):
    rng, x, found = np.random.default_rng(seed), np.linspace(0, 20, 16), []
    wells = [(x, rng.normal(1 / (1 + np.exp(rng.lognormal(2, 0.4) - x)), rng.lognormal(-5, 1))) for _ in range(6)]
    for passes in (8, 9):  # These allow 125 turns, or 111
        monkeypatch.setattr(sharing, "_PASSES_A_TURN", passes)
        found.append(mvsr.fit("A/(1 + exp(-B*(x - C)))", wells, shared="C", loss="mse").values.C[0])
    assert found[0] == found[1]
