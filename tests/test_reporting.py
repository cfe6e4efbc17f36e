"""What a methods section needs: printed values, comparisons, residuals, saved fits and plots."""

import json
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
import scipy.stats
from helpers import decays, pairs, search

import mvsr
from mvsr.cli import main
from mvsr.display import Measurement

DECAY = "A*exp(-B*x)"


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def number(text):
    match = re.fullmatch(r"\(?(\S+)(?: ± [\d.]+)?\)?(e-?\d+)?", text)
    return float(match[1] + (match[2] or ""))


@pytest.mark.parametrize(
    ("formula", "values"),
    [("A*exp(-((x - c)/w)**2)", (3, 2459055.2, 2)), ("a + b*x + c*x**2", (59055.0**2, -2 * 59055.0, 1))],
)
def test_the_printed_values_give_the_fit(formula, values):
    x, f = np.linspace(50, 60, 50) + (2459000 if "w" in formula else 59000), mvsr.Model.parse(formula).function()
    fit = mvsr.fit(formula, [(x, np.random.default_rng(0).normal(f(x, *values), 0.05))], loss="mse")
    printed = [number(cell) for cell in re.findall(r"<td>(.*?)</td>", fit._repr_html_())[1:4]]
    assert np.sum((f(x, *printed) - fit.predict(x)) ** 2) < 0.05**2


@pytest.mark.parametrize("seed", range(200))
def test_a_measurement_reads_back_to_within_its_step(seed):
    rng = np.random.default_rng(seed)
    value = rng.normal() * 10.0 ** rng.integers(-30, 30)
    error = abs(value) * 10 ** rng.uniform(-9, 2)
    step = error * 10 ** rng.uniform(-3, 0)
    assert abs(number(Measurement(value, error, step).text()) - value) <= min(step / 4, error / 20)


def test_an_exact_fit_prints_no_rounding():
    x = np.linspace(0, 5, 20)
    assert repr(mvsr.fit("A*x + B", [(x, 0.7 * x)])).splitlines()[-1].split()[1:3] == ["0.7", "0"]


def test_a_parameter_may_be_called_n():
    fit = mvsr.fit("r2*x**n", decays(0.02, seed=3).select([0]).rename(["x"]), fixed={"n": 2})
    assert fit.table().columns.is_unique and fit.table()["n"][0] == 2 and "2 (fixed)" in repr(fit)


def test_residuals_keep_the_order_of_the_rows():
    views = decays(0.02, views=3)
    fit = mvsr.fit(DECAY, views)
    second = fit.residuals.loc[1]
    np.testing.assert_allclose(second.residual, views[1].y - fit.predict(views[1].X, 1))
    assert list(second) == ["x", "y", "fitted", "residual", "standardized"] and (second.x == views[1].X[:, 0]).all()


def test_a_fit_with_only_shared_values_predicts_without_a_view():
    fit = mvsr.fit(DECAY, decays(0.02), shared=["A", "B"])
    assert fit.predict([1.0]) == fit.predict([1.0], 3) and fit.band([1.0]) == fit.band([1.0], 3)
    with pytest.raises(ValueError, match="which view"):
        mvsr.fit(DECAY, decays(0.02), shared=["B"]).predict([1.0])


def test_aicc_bic_and_the_likelihood_ratio_of_one_view():
    x = np.linspace(0, 3, 15)
    y = np.random.default_rng(2).normal(1 + x + 0.1 * x**2, 0.1)
    table = mvsr.compare({"line": "a + b*x", "parabola": "a + b*x + c*x^2", "root": "a*√x"}, [(x, y)], loss="mse")
    rss = {degree: np.sum((np.polyval(np.polyfit(x, y, degree), x) - y) ** 2) for degree in (1, 2)}
    deviance = 15 * (np.log(2 * np.pi * rss[2] / 15) + 1)
    row = table.loc["parabola"]
    assert (row.aicc, row.bic) == pytest.approx((deviance + 8 + 40 / 10, deviance + 4 * np.log(15)))
    assert row.p_value == pytest.approx(scipy.stats.f.sf((rss[1] - rss[2]) / (rss[2] / 12), 1, 12), rel=0.06)
    assert row.nests == "line" and table.nests["line"] is None and np.isnan(table.p_value["root"])


@pytest.mark.parametrize("loss", ["poisson", "robust"])
def test_bic_is_that_of_the_likelihood(loss):
    x = np.linspace(0, 3, 400)
    y = np.random.default_rng(0).poisson(30 * np.exp(-x)) * 1.0
    f = mvsr.fit(DECAY, [(x, y)], loss=loss).predict(x)
    logs = {
        "poisson": scipy.stats.poisson.logpmf(y, f),
        "robust": scipy.stats.t.logpdf(y - f, *scipy.stats.t.fit(y - f, f0=3, floc=0)),
    }
    expected = -2 * logs[loss].sum() + (2 + (loss == "robust")) * np.log(400)
    assert mvsr.compare([DECAY], [(x, y)], loss=loss).bic[0] == pytest.approx(expected, abs=0.1)


def test_sharing_is_tested_with_p_values_that_are_uniform():
    rng, x, chances = np.random.default_rng(0), np.linspace(0, 4, 6), []
    models = {"apart": DECAY, "together": mvsr.Model.parse(DECAY, shared=["B"])}
    for _ in range(60):
        table = mvsr.compare(models, [(x, rng.normal(3 * np.exp(-x), 0.03)) for _ in range(5)], loss="mse")
        chances.append(table.p_value["apart"])
    assert table.n_values.to_dict() == {"apart": 10, "together": 6} and table.nests["apart"] == "together"
    assert scipy.stats.kstest(chances, "uniform").pvalue > 0.01


@pytest.mark.parametrize(
    "make",
    [
        lambda v: mvsr.fit(
            "A*exp(-B*x) + `e`**x", v, shared="B", fixed={"e": 0.1}, bounds={"A": (0, 2)}, loss="robust"
        ),
        lambda v: mvsr.fit("A*fall(B*x)", v, operators="fall(u) = exp(-u)"),
        lambda v: search(v, 2000, known=True).best,
        lambda v: search(v, 2000).best,
    ],
)
def test_a_saved_fit_opens_whole(make, tmp_path):
    fit = make(decays(0.02).rename(["t (s)"], "<b>"))
    fit.save(tmp_path / "fit.json")
    loaded = mvsr.load(tmp_path / "fit.json")
    assert loaded.table().equals(fit.table()) and repr(loaded) == repr(fit) and loaded.parameters == fit.parameters


@pytest.mark.parametrize("emptied", [[], {}, None])
def test_a_saved_file_with_no_values_is_an_error(emptied, tmp_path):
    result, path = search(decays(0.02), 2000), tmp_path / "saved.json"
    for saved in (result, result.best):
        saved.save(path)
        record = json.loads(path.read_text())
        (record["front"][record["best"]] if saved is result else record)["values"] = emptied
        path.write_text(json.dumps(record))
        with pytest.raises(ValueError, match="damaged"):
            mvsr.load(path)


def test_the_command_saves_a_fit(tmp_path, capsys):
    assert main(["fit", "y = A·x", "example:absorbance", "--out", str(tmp_path / "fit.json")]) == 0
    assert capsys.readouterr().out.strip().endswith("\n\n" + repr(mvsr.load(tmp_path / "fit.json")))


def test_axes_are_logarithmic_when_the_data_span_decades():
    x = np.geomspace(0.01, 100, 20)
    fit = mvsr.fit("A*x**B", [(x, x**2 * np.random.default_rng(0).normal(1, 0.1, 20))])
    scales = [(ax.get_xscale(), ax.get_yscale()) for ax in (fit.plot(), fit.plot(yscale="linear"))]
    assert (
        scales == [("log", "log"), ("log", "linear")] and mvsr.fit(DECAY, decays(0.1)).plot().get_xscale() == "linear"
    )
    assert np.ptp(np.diff(np.log(fit.plot().lines[0].get_xdata()))) < 1e-9


def test_a_panel_for_each_view():
    panels = mvsr.fit(DECAY, decays(0.02, views=5)).plot(panels=True, band="prediction")
    assert [panel.get_title() for panel in panels] == list("01234")


def test_curves_are_drawn_when_the_other_input_is_constant_in_a_view():
    data = [(np.column_stack([np.full(len(y), i + 1.0), x]), y) for i, (x, y) in enumerate(pairs(decays(0.02)))]
    fit = mvsr.fit("A*exp(-B*x1/x0)", data)
    curve = fit.plot(residuals=False, views=[2]).lines[0]
    np.testing.assert_allclose(curve.get_ydata(), fit.values.A[2] * np.exp(-fit.values.B[2] * curve.get_xdata() / 3))
