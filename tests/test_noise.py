"""Choosing the kind of noise."""

import numpy as np
import pytest
from helpers import decays, pairs, search
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad

import mvsr
from mvsr.fitting.likelihoods import CountLike, Relative

X = np.geomspace(1, 1000, 50)
SIGMAS = {
    "even": lambda y: 0.02 * y.max(),
    "proportional": lambda y: 0.05 * y,
    "count-like": lambda y: 0.2 * np.sqrt(y * y.min()),
    "mixed": lambda y: 0.05 * np.hypot(y, 0.03 * y.max()),
}


def power_laws(kind, seed=0, units=(1, 1)):
    rng, curves = np.random.default_rng(seed), [a * X**b for a, b in [(2, 1.3), (5, 0.8), (3, 1.1), (0.7, 1.6)]]
    return [(X * units[0], rng.normal(y, SIGMAS[kind](y)) * units[1]) for y in curves]


@pytest.mark.parametrize("kind", SIGMAS)
@pytest.mark.parametrize("seed", range(3))
def test_fit_finds_the_kind_of_noise_in_any_units(kind, seed):
    fit, other = (mvsr.fit("A*x**B", power_laws(kind, seed, units)) for units in [(1, 1), (1e-6, 1e20)])
    assert fit.noise == other.noise and fit.noise.startswith(kind) and f"Noise: {kind}" in repr(fit)
    np.testing.assert_allclose(fit.values.B, other.values.B, rtol=1e-4)


def test_even_noise_is_seldom_taken_for_another():
    assert sum(mvsr.fit("A*exp(-B*x)", decays(0.1, seed, views=3, rows=12)).noise != "even" for seed in range(60)) <= 1


def test_exact_data_and_error_bars_leave_nothing_to_choose():
    assert mvsr.fit("A*exp(-B*x)", decays()).noise == "even"
    barred = [(x, y, 1 + 0 * y) for x, y in power_laws("proportional")]
    assert mvsr.fit("A*x**B", barred).values.equals(mvsr.fit("A*x**B", barred, loss="mse").values)
    assert mvsr.fit("A*x**B", barred).noise == "as the error bars"
    with pytest.raises(ValueError, match="no error bars"):
        mvsr.fit("A*x**B", barred, loss="relative")


def test_mse_stays_plain_least_squares():
    (x, y), *_ = views = power_laws("proportional")
    fit = mvsr.fit("A + B*x", views, loss="mse")
    assert fit.noise == "even" and np.allclose(fit.values.loc[0, ["B", "A"]], np.polyfit(x, y, 1))


def test_relative_values_are_unbiased_and_their_errors_cover():
    rng = np.random.default_rng(0)
    fit = mvsr.fit("A*x**B", [(X, 2 * X**1.5 * rng.normal(1, 0.2, len(X))) for _ in range(300)], loss="relative")
    pulls = (fit.values - [2, 1.5]) / fit.errors
    assert pulls.mean().abs().max() < 0.2 and pulls.std().between(0.85, 1.15).all()


def test_relative_takes_zeros_and_either_sign():
    x = np.linspace(-3, 3, 31)
    assert mvsr.fit("A*x**3", [(x, 2 * x**3)], loss="relative").values.A[0] == pytest.approx(2)


@given(st.floats(0.1, 50), st.floats(0.1, 50), st.floats(0.01, 5))
def test_the_losses_are_the_quasi_deviances(y, f, s):
    for kind, variance in [(Relative, lambda t: t * t + s * s), (CountLike, lambda t: t + s)]:
        expected = 2 * quad(lambda t, variance=variance: (y - t) / variance(t), f, y)[0]
        loss, weight = kind.row(y, f, variance(y) ** -0.5, s)
        assert (loss, weight) == pytest.approx((expected, variance(f) ** -0.5), rel=1e-6, abs=1e-12)
        slope = (kind.evened(y + 1e-6, s) - kind.evened(y - 1e-6, s)) / 2e-6
        assert slope == pytest.approx(variance(y) ** -0.5, rel=1e-5)


@pytest.mark.parametrize("known", [False, True])
def test_a_search_finds_a_power_law_over_decades_and_keeps_its_noise(known, tmp_path):
    result = search(power_laws("proportional"), 10_000, known=known)
    assert (str(result.best.model).upper(), result.best.noise) == ("A*X**B", "proportional")
    result.save(tmp_path / "result.json")
    loaded = mvsr.load(tmp_path / "result.json")
    assert loaded.best.noise == "proportional" and loaded.best.errors.equals(result.best.errors)
    assert {fit.noise for fit in loaded.top(3)} == {"proportional"}


def test_compare_puts_all_formulas_under_one_noise():
    table = mvsr.compare(["A + B*x", "A*x**B", "A*log(-x)"], power_laws("proportional"))
    assert table.index.tolist() == [1, 0, 2] and set(table.noise) == {"proportional"}
    assert table.support.tolist() == pytest.approx([1, 0, 0])
    assert set(mvsr.compare(["A", "A*exp(-B*x)"], pairs(decays(0.05))).noise) == {"even"}
