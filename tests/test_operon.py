import subprocess
import sys

import numpy as np
import pytest
from helpers import decays, needs_operon, pairs, search

import mvsr
from mvsr import synthetic
from mvsr.searching import operon


def test_without_a_wheel_the_error_names_the_native_engine(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyoperon", None)
    with pytest.raises(ImportError, match="wheels.*engine='native'"):
        search(decays(), engine="operon")


@needs_operon
def test_each_view_gets_its_own_coefficients(monkeypatch):
    """No one line fits both views, so an evaluator with one set of coefficients could not reach zero."""
    x, seen, losses = np.linspace(1, 2, 10), [], operon.MultiViewEvaluator.losses
    monkeypatch.setattr(operon.MultiViewEvaluator, "losses", lambda *args: seen.append(losses(*args)) or seen[-1])
    search([(x, 3 * x), (x, -5 * x)], 300, engine="operon", max_params=1)
    assert min(view_losses.max() for view_losses, _ in seen) < 1e-8


@needs_operon
def test_the_evaluators_loss_is_the_mse_over_every_row(monkeypatch):
    rng, seen, losses = np.random.default_rng(0), [], operon.MultiViewEvaluator.losses
    data = [(rng.uniform(1, 2, n), rng.normal(size=n)) for n in (7, 900)]
    monkeypatch.setattr(operon.MultiViewEvaluator, "losses", lambda *args: seen.append(losses(*args)) or seen[-1])
    search(data, 50, engine="operon", max_params=2, max_size=1)
    np.testing.assert_allclose(
        np.min([pair[0] for pair in seen], axis=0), mvsr.fit("A*x + B", data).scores.mse, rtol=1e-3
    )


@needs_operon
def test_an_undefined_tree_does_not_score_as_a_perfect_fit(monkeypatch):
    seen, losses = [], operon.MultiViewEvaluator.losses
    monkeypatch.setattr(operon.MultiViewEvaluator, "losses", lambda *args: seen.append(losses(*args)) or seen[-1])
    search(decays(0.1), 500, engine="operon", operators=["*", "log", "sqrt"])
    worst = np.array([view_losses.max() for view_losses, _ in seen])
    assert np.isinf(worst).any() and worst.min() > 1e-3


@needs_operon
@pytest.mark.slow
def test_f1_is_refitted_exactly():
    views = synthetic.benchmark("f1")
    results = [
        search(views, 6000, engine="operon", preset="paper", aggregate="max", max_params=7, seed=s) for s in range(3)
    ]
    assert sum(mvsr.fit(result.best.model, views).scores.mse.max() < 1e-12 for result in results) >= 2


@needs_operon
@pytest.mark.parametrize("aggregate", ["max", "mean", "median", "min", "harmonic", "geometric"])
def test_the_cap_and_the_aggregates_apply(aggregate):
    result = search(decays(0.01), 1200, engine="operon", max_params=2, aggregate=aggregate)
    assert max(fit.n_params for fit in result.front) == 2 and str(result.best.model) == "A*exp(-B*x)"


@needs_operon
@pytest.mark.parametrize(
    "options",
    [
        {"max_shared": 1},
        {"loss": "robust"},
        {"forbid": [("exp", "exp")]},
        {"start": "A*x"},
        {"n_jobs": 2},
        {"operators": ["+", "cube"]},
    ],
)
def test_options_are_refused_not_ignored(options):
    with pytest.raises(ValueError, match="cannot honour"):
        search(decays(), engine="operon", **options)


@needs_operon
def test_error_bars_are_refused():
    with pytest.raises(ValueError, match="error bars"):
        search([(x, y, 0 * y + 1) for x, y in pairs(decays())], engine="operon")


@needs_operon
def test_an_exception_in_the_evaluator_is_not_swallowed(monkeypatch):
    monkeypatch.setattr(operon.MultiViewEvaluator, "losses", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        search(decays(), engine="operon")


@needs_operon
def test_an_interrupt_is_not_swallowed(interrupt_after):
    search(decays(), 100, engine="operon")
    interrupt_after(0.5)
    assert mvsr.search(decays(0.01), engine="operon", time_limit=30, progress=False).interrupted


@needs_operon
@pytest.mark.slow
def test_fifty_searches_neither_grow_nor_print_at_exit():
    script = """
import resource, sys, mvsr
views, peaks = mvsr.datasets.example("absorbance"), []
for seed in range(50):
    result = mvsr.search(views, engine="operon", max_evaluations=150, max_size=4, seed=seed, progress=False)
    peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
assert peaks[-1] < 1.05 * peaks[9], peaks
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@needs_operon
def test_copies_are_fitted_once_and_the_result_is_the_same(monkeypatch):
    fitted, losses = [], operon.MultiViewEvaluator.losses
    monkeypatch.setattr(operon.MultiViewEvaluator, "losses", lambda *args: fitted.append(1) or losses(*args))
    options = {"engine": "operon", "preset": mvsr.OperonPreset(50), "max_size": 5}
    remembering, once = search(decays(0.1), 1000, **options), len(fitted)
    monkeypatch.setattr(operon, "_MOST_RECENT", 0)
    forgetting = search(decays(0.1), 1000, **options)
    assert once < (len(fitted) - once) / 1.5
    assert [(str(f.model), f.loss) for f in remembering.front] == [(str(f.model), f.loss) for f in forgetting.front]
