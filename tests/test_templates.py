"""Searches for the unknown parts of a formula."""

import numpy as np
import pytest
import sympy
from helpers import decays, needs_operon, search, seeds

import mvsr
from mvsr.cli import main
from mvsr.formulas.programs import slots
from mvsr.operators import Op
from mvsr.searching.templates import Template
from mvsr.synthetic import simulate

PEAK = "h*exp(-((x - c)/w)**2)"
RANGES = {"h": (1, 3), "c": (3, 7), "w": (0.3, 0.7), "a": (3, 8), "k": (0.5, 2)}


def peaks(background, seed=0, **ranges):
    return simulate(f"{PEAK} + {background}", {"x": (0.1, 10)}, RANGES | ranges, 4, 80, 0.01, seed)


def surfaces():
    return simulate("a*sqrt(x)*exp(-k*t)", {"x": (0.1, 10), "t": (0, 2), "z": (0, 1)}, RANGES, 4, noise=0.01)


@pytest.mark.parametrize(("background", "found"), [("a/(k + x)", "A/(B + x)"), ("a*sqrt(x)/4", "A*sqrt(x)")])
def test_a_peak_on_an_unknown_background(background, found):
    views = peaks(background)
    best = search(views, 10_000, template=f"{PEAK} + ?(x)").best
    assert best.model.expr == mvsr.Model.parse(f"{PEAK} + {found}").expr
    truth = mvsr.fit(f"{PEAK} + {background}", views)
    np.testing.assert_allclose(best.values[["c", "h", "w"]], truth.values[["c", "h", "w"]], rtol=1e-3)


@seeds(3)
def test_every_candidate_keeps_the_template_and_its_limits(seed):
    result = search(surfaces(), 4000, template="?(x)*exp(-k*?(t, z))", max_size=7, max_params=1, seed=seed)
    template = Template.of(result.settings, result.views)
    assert len(result.candidates) > 10
    for c in result.candidates:
        assert template.holds(c.program) and c.size - template.costs[0] <= 7 and c.n_params <= 2
        assert slots(c.program, Op.PARAM) == list(range(len(c.scopes)))
    assert str(result.best.model) == "A*sqrt(x)*exp(-k*t)"


def test_a_hole_uses_only_the_inputs_that_it_lists():
    assert not any(
        sympy.Symbol("t") in f.model.expr.free_symbols for f in search(surfaces(), 3000, template="?(x, z)").front
    )
    assert str(search(surfaces(), 8000, template="y = exp(-k*t)*?").best.model) == "A*sqrt(x)*exp(-k*t)"


def test_named_parameters_keep_their_bounds_values_and_scopes(tmp_path):
    views = peaks("a*x/4", c=(5, 5), w=(0.4, 0.4))
    options = {"shared": ["w"], "fixed": {"c": 5}, "bounds": {"h": (0, 1.2), "w": (0, np.inf)}}
    result = search(views, 4000, template=f"{PEAK} + ?(x)", max_size=5, **options)  # No room for a second peak
    result.save(tmp_path / "r.json")
    for fit in [*result.front, *mvsr.load(tmp_path / "r.json").top(3)]:
        assert (fit.values["c"] == 5).all() and fit.values["h"].between(0, 1.2).all() and fit.model.shared == ("w",)
    assert result.best.at_bound["h"].any() and result.best.values["w"].iloc[0] == pytest.approx(0.45, abs=0.1)
    assert mvsr.load(tmp_path / "r.json").best.report() == result.best.report()


def test_a_name_keeps_its_sign_and_is_not_reused():
    best = search(decays(0.01), 3000, template="exp(A*x)*?(x)").best
    assert str(best.model) == "B*exp(A*x)" and (best.values["A"] < 0).all()


def test_a_parameter_is_shared_within_groups_and_a_covariate_is_an_input(tmp_path):
    x, rng = np.linspace(0.1, 4, 30), np.random.default_rng(0)
    covariates = {"kind": ["a", "a", "b", "b"], "T": [1.0, 2.0, 3.0, 4.0]}
    curves = [np.exp(-k * x) * T + rng.uniform(1, 2) * x for k, T in zip([1, 1, 2, 2], covariates["T"], strict=True)]
    views = mvsr.read_views([(x, y + rng.normal(0, 0.01, 30)) for y in curves]).with_covariates(covariates)
    result = search(views, 3000, template="T*exp(-k*x) + ?(x)", shared={"k": "kind"})
    assert result.best.model.parameters == ("k", "A") and result.best.values["k"].nunique() == 2
    np.testing.assert_allclose(result.best.values["k"], [1, 1, 2, 2], rtol=0.02)
    result.save(tmp_path / "r.json")
    assert mvsr.load(tmp_path / "r.json").best.report() == result.best.report()


def test_columns_with_units_and_a_template_that_assumes_one():
    views = mvsr.Views(simulate("exp(-x) + a*x**2", {"x": (0, 3)}, RANGES, noise=0.001), ["t (s)"], "d (m)")
    best = search(views, 4000, template="exp(-`t (s)`) + ?(t (s))").best
    assert best.units == {"A": "m/s^2"}


def test_a_search_goes_on_from_one_with_the_same_template():
    first = search(views := peaks("a/(k + x)"), 3000, template=(template := f"{PEAK} + ?(x)"))
    assert search(views, 200, template=template, start=first).best.score <= first.best.score + 0.01


def test_one_seed_gives_one_result_on_any_number_of_threads():
    tables = [search(surfaces(), 2000, template="?(x)*?(t)", n_jobs=n).table() for n in (1, 3)]
    assert tables[0].equals(tables[1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"template": "A*x"}, "needs a \\?"),
        ({"template": "A*x + ?(q)"}, "'q' is none of 'x'"),
        ({"template": "A*x + ?(x - 1)"}, "lists inputs"),
        ({"template": "A*x + ?()"}, "name a parameter"),
        ({"template": "A*x + 0*?(x)"}, "comes to nothing"),
        ({"template": "A*x + ?(x) +"}, "formula"),
        ({"template": 3}, "is text"),
        ({"template": "A*B*x + ?(x)"}, "determine each parameter of the template"),
        ({"template": "A*x + ?", "bounds": {"B": (0, 1)}}, "'B' is not a parameter"),
        ({"template": "A*x + ?", "bounds": {"A": 1}}, "a lower and an upper limit"),
        ({"template": "A*x + ?", "shared": ["B"]}, "'B' is not a parameter"),
        ({"template": "A*x + ?", "start": "A*x"}, "only an earlier result"),
        ({"template": "+".join(["?"] * 30)}, "may have 20 unknown parts"),
        ({"fixed": {"A": 1}}, "for the parameters of a template"),
    ],
)
def test_a_bad_template_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        search(decays(0.01), 500, **options)


@needs_operon
def test_operon_refuses_a_template():
    with pytest.raises(ValueError, match="cannot honour the option template"):
        search(decays(), engine="operon", template="A*?")


def test_the_command_and_the_estimator_take_a_template(capsys):
    words = ["--template", "a*x + ?(x)", "--bounds", "a=0:", "--max-evaluations", "500"]
    assert main(["search", "example:absorbance", *words]) == 0 and "a*concentration" in capsys.readouterr().out
    view = decays(0.01)[0]
    model = mvsr.MultiViewRegressor(template="a*exp(?(x))", max_evaluations=2000).fit(view.X, view.y)
    assert model.result_.best.model.parameters[0] == "a" and model.score(view.X, view.y) > 0.999
