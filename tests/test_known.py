"""The named laws."""

import numpy as np
import pytest
from helpers import decays, pairs, search, slow

import mvsr
from mvsr.formulas.laws import law_table, listed_laws
from mvsr.synthetic import simulate

RANGES = {"A": (1, 5), "B": (0.5, 1.5), "C": (0.2, 0.8)}


def known(views, evaluations=2000, **options):
    return search(views, evaluations, **{"known": True} | options)


def test_the_table_is_broad_and_every_row_is_a_formula():
    table, laws = law_table(), listed_laws(1) + listed_laws(2)
    assert len({row["formula"] for row in table}) == len({law.name for law in laws}) == len(table) >= 80
    assert len({row["field"] for row in table}) >= 9
    for law in laws:
        assert set(law.signed) <= set(law.model.parameters) and {str(s) for s in law.model.expr.free_symbols} >= set(
            law.inputs
        ), law.name


@pytest.mark.parametrize(
    ("formula", "name"),
    [
        ("x/(A + B*x)", "Michaelis–Menten (Langmuir)"),
        ("exp(A - B*x)", "exponential decay"),
        ("A/(C + exp(4 - 2*B*x))", "logistic"),
        ("A*exp(-B*(x - 3 - C)**2)", "Gaussian"),
        ("A*sin(3*B*x + C)*exp(-C*x/2)", "damped sinusoid"),
        ("A*(exp(-C*x/2) - exp(-2*B*x))", "Bateman"),
    ],
)
@pytest.mark.parametrize("units", [slow((1, 1)), (3e-9, 7e12)])
def test_a_law_is_named_in_any_spelling_and_units(formula, name, units):
    views = simulate(formula, {"x": (0.1, 8)}, RANGES, noise=0.02)
    result = known([(x * units[0], y * units[1]) for x, y in pairs(views)])
    law = next(law for law in listed_laws(1) if law.name == name)
    assert (result.best.name, str(result.best.model)) == (name, str(law.model))
    assert f"Known law: {name}" in repr(result) and name in result.table().name.tolist()
    assert np.isfinite(result.best.errors).all(axis=None)


def test_a_law_of_two_inputs_finds_its_columns():
    views = simulate("A*s/(B*(1 + i/C) + s)", {"i": (0, 5), "s": (0.1, 9)}, RANGES, noise=0.01)
    assert str(known(views).best.model) == "Vmax*s/(Km*(1 + i/Ki) + s)"


def test_a_law_that_no_list_holds_still_wins():
    best = known(simulate("A*x*exp(-B*x) + C", {"x": (0.2, 8)}, RANGES, noise=0.01), 30_000).best
    assert (best.name, str(best.model)) == ("", "A + B*x*exp(-C*x)")


def test_known_shows_how_every_law_did():
    result = known(decays(0.05))
    table = result.known
    assert len(table) > 80 and table.score.is_monotonic_increasing and table.name.is_unique
    assert table.name[0] == "exponential decay" and table.best[0] and table.score[0] == result.best.score
    assert table.support[0] > 0.9 > table.support[1:].sum()
    assert search(decays(0.05), 100, known=False).known.empty


def test_a_law_is_listed_once_and_not_beside_its_twins():
    result = known(decays(0.05), 10_000)
    twins = [fit for fit in result.top(10) if fit.n_params == 2 and fit.loss == pytest.approx(result.best.loss)]
    assert twins == [result.best]


def test_users_add_their_own(tmp_path):
    views = simulate("A*log(1 + B*x**2)*erf(C*x)", {"x": (0.1, 8)}, RANGES, noise=0.01).rename(["dose"])
    result = known(views, known={"<b>ours</b>": "top*log(1 + k*dose**2)*erf(r*dose)"})
    assert result.best.name == "<b>ours</b>" and result.best.model.parameters == ("k", "r", "top")
    assert len(result.known) > 80 and "<b>" not in result._repr_html_()
    result.save(tmp_path / "result.json")
    loaded = mvsr.load(tmp_path / "result.json")
    assert repr(loaded) == repr(result) and loaded.known.name.tolist() == result.known.name.tolist()


def test_laws_keep_to_the_limits():
    result = known(
        decays(0.05), operators="+ - * / exp", max_params=3, min_params=2, max_size=12, forbid=[("exp", "/")]
    )
    table = result.known
    assert table.params.between(2, 3).all() and table["size"].max() <= 12 and "logistic" in table.name.tolist()
    assert not {"Arrhenius", "power law", "sinusoid"} & set(table.name)


def test_a_law_shares_a_constant_if_it_may():
    views = simulate("A*exp(-1234/x)", {"x": (250, 600)}, {"A": (100, 1000)}, noise=0.01)
    best = known(views, max_params=2, max_shared=1).best
    assert (best.name, best.model.shared) == ("Arrhenius", ("B",))


def test_a_parameter_gives_way_to_a_column_of_its_name():
    assert str(known(decays(0.01).rename(["k"], "A")).best.model) == "A1*exp(-k*k1)"


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("yes", "True, False, or formulas"),
        ({"long": "A + B*x + C*x**2 + D*x**3 + E*x**4"}, "'long' needs a max_"),
        ({"odd": "__import__('os')"}, "cannot hold"),
    ],
)
def test_bad_laws_are_refused(value, message):
    with pytest.raises(ValueError, match=message):
        known(decays(), known=value)


@pytest.mark.measured
def test_supernovae_and_galaxies_give_laws_that_could_be_published():
    assert known(mvsr.datasets.load("supernovae"), 20_000).best.name == "Bazin"
    best = known(mvsr.datasets.load("galaxies"), 20_000).best
    assert best.name and best.n_params <= 3 and best.scores.r2.median() > 0.98
