"""Each likelihood against its own contract, and the noise that a joint fit assumes."""

import numpy as np
import pytest

import mvsr
from mvsr.fitting.likelihoods import LIKELIHOODS
from mvsr.fitting.objectives import Noise

X = np.linspace(0, 4, 40)


def counts(seed=0):
    rng = np.random.default_rng(seed)
    return [(X, rng.poisson(height * np.exp(-0.6 * X)) + 1.0) for height in (80, 900)]


@pytest.mark.parametrize("likelihood", LIKELIHOODS.values(), ids=LIKELIHOODS)
def test_the_effective_weight_gives_the_slope_of_the_loss(likelihood):
    y, f, weight = np.random.default_rng(0).uniform(0.5, 9, (3, 200))
    slope = (likelihood.row(y, f + 1e-6, weight, 0.7)[0] - likelihood.row(y, f - 1e-6, weight, 0.7)[0]) / 2e-6
    np.testing.assert_allclose(slope, -2 * likelihood.row(y, f, weight, 0.7)[1] ** 2 * (y - f), rtol=1e-5, atol=1e-7)
    assert not np.any(likelihood.row(y, f, 0 * weight, 0.7))


@pytest.mark.parametrize("loss", LIKELIHOODS)
def test_the_solver_and_iminuit_have_one_minimum(loss):
    fit = mvsr.fit("A*exp(-B*x)", counts(), loss=loss)
    for view in fit.views:
        # iminuit's scale allows for the fitted parameters, which moves a robust minimum a little.
        assert (abs(np.array(fit.minuit(view).values) - fit.values.loc[view]) < 0.05 * fit.errors.loc[view]).all()


@pytest.mark.parametrize(
    ("options", "rows", "bars", "said"),
    [
        ({}, 40, False, Noise.OWN),
        ({}, 2, False, Noise.COMMON),
        ({"aggregate": "mean"}, 40, False, Noise.COMMON),
        ({}, 40, True, Noise.KNOWN),
        ({"loss": "nmse"}, 40, True, Noise.KNOWN),
    ],
)
def test_a_joint_fit_minimises_what_it_says(options, rows, bars, said):
    data = [(x[:rows], y[:rows], *[np.sqrt(y[:rows])] * bars) for x, y in counts()]
    fit = mvsr.fit("A*exp(-B*x)", data, shared="B", **{"loss": "mse"} | options)
    assert said.value in repr(fit)

    def objective(rate):
        scores = mvsr.fit("A*exp(-B*x)", data, fixed={"B": rate}, loss="mse").scores
        return scores.chi2.sum() if bars else (np.log(scores.mse) if said == Noise.OWN else scores.mse).sum()

    rate = fit.values.B[0]
    assert objective(rate) < min(objective(rate * 0.9999), objective(rate * 1.0001))


def test_a_search_and_a_fit_share_constants_alike():
    result = mvsr.search(
        counts(),
        start=mvsr.Model.parse("A*exp(-B*x)", shared="B"),
        max_shared=1,
        max_evaluations=1,
        known=False,
        loss="mse",
        progress=False,
    )
    found = next(fit for fit in result.top(50) if fit.n_shared and fit.n_params)
    np.testing.assert_allclose(found.values, mvsr.fit(found.model, counts(), loss="mse").values, rtol=1e-6)
