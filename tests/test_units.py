"""Declared units: reading them, what they give the parameters, and what they rule out."""

from contextlib import suppress
from fractions import Fraction

import numpy as np
import pint
import pytest
from helpers import decays, search, seeded_programs
from hypothesis import given
from hypothesis import strategies as st

import mvsr
from mvsr.cli import main
from mvsr.formulas.carrying import parameter_units
from mvsr.formulas.programs import evaluate
from mvsr.formulas.records import new_formula
from mvsr.searching.similarity import dimension_numbers, is_homogeneous, similarity_of
from mvsr.synthetic import simulate
from mvsr.views.dimensions import Dimensions
from mvsr.views.unit_text import powers_of, unit_text

REGISTRY = pint.UnitRegistry()


def in_units(views, **units):
    return mvsr.Views(views, views.inputs, views.target, units=units)


def pendulums(noise=0.0, **units):
    inputs = {"L": (1, 4), "g": (2, 12), "m": (1, 5), "angle": (0.1, 2)}
    views = simulate("2*pi*sqrt(L/g)*(1 + angle**2/16)", inputs, {}, views=1, rows=120, noise=noise)
    return in_units(views, **{"L": "m", "g": "m s-2", "m": "kg", "angle": "rad", "y": "s"} | units)


@given(st.dictionaries(st.sampled_from(["m", "µs", "kg", "°C", "%"]), st.integers(-6, 6).filter(bool), min_size=1))
def test_a_written_unit_reads_back(doubled):
    powers = {symbol: Fraction(power, 2) for symbol, power in doubled.items()}
    assert powers_of(unit_text(powers)) == powers


@given(st.text("m/s^*()2-9. e⁻¹{}", max_size=30))
def test_any_text_is_a_unit_or_a_label(text):
    assert np.isfinite(Dimensions.of((text,)).powers).all()


@pytest.mark.parametrize("label", ["a.u.", "arb. units", "units", "pH", "dBm", "RFU/min", "9**9**9**9", "(" * 300])
def test_a_label_declares_nothing(label):
    assert not Dimensions.of((label,)).declared[0]


@pytest.mark.parametrize(
    ("formula", "units"),
    [
        ("A*exp(-k*x) + C", {"A": "g", "C": "g", "k": "1/min"}),
        ("A*exp(-((x - c)/w)**2)", {"A": "g", "c": "min", "w": "min"}),
        ("A*(x/x0)**n", {"A": "g", "n": "", "x0": "min"}),
        ("A + B*log(x + 1)", {"A": "g", "B": "g"}),
        ("sqrt(A*x**3)", {"A": "g^2/min^3"}),
        ("D*sqrt(x) + A*step(x - c)", {"A": "g", "D": "g/min^(1/2)", "c": "min"}),
    ],
)
def test_the_units_of_parameters(formula, units):
    assert parameter_units(mvsr.Model.parse(formula), in_units(decays(), x="min", y="g")) == units


def test_values_follow_their_units_when_the_data_are_converted():
    views, text = decays(0.01), "A*exp(-k*x) + B*x**2"
    slow = mvsr.fit(text, in_units(views, x="min", y="g"), loss="mse")
    converted = mvsr.Views({name: mvsr.View(60 * v.X, 1000 * v.y) for name, v in views.items()}, ["x"])
    fast = mvsr.fit(text, in_units(converted, x="s", y="mg"), loss="mse")
    for name, unit in slow.units.items():
        expected = REGISTRY.Quantity(slow.values[name].to_numpy(), unit).m_as(fast.units[name])
        np.testing.assert_allclose(fast.values[name], expected, rtol=1e-4)


def test_tables_plots_and_latex_show_units_as_text(tmp_path):
    fit = mvsr.fit("A*exp(-k*x**2)", in_units(decays(0.01), x="µs", y="<b>$5%"))
    assert "k (1/µs^2)" in fit.report() and "A (&lt;b&gt;$5%)" in fit._repr_html_()
    assert r"$k$ (1/$\mu$s\textsuperscript{2})" in fit.to_latex() and r"\$5\%" in fit.to_latex()
    assert fit.table()["k unit"].tolist() == ["1/µs^2"] * 6 and fit.table()["k"].equals(fit.values["k"])
    assert mvsr.plots.plot_parameters(fit)[1].get_xlabel() == "k (1/µs^2)"
    fit.save(tmp_path / "fit.json")
    assert mvsr.load(tmp_path / "fit.json").units == fit.units


def test_a_new_name_brings_its_unit_or_keeps_the_old_one():
    assert in_units(decays(), x="h", y="g").rename(["t (s)"], "mass").units == {"t (s)": "s", "mass": "g"}


def test_a_column_without_a_unit_stands_for_itself():
    fit = mvsr.fit("A*exp(-k*x) + B*x", in_units(decays(0.01), x="h"))
    assert fit.units == {"A": "[y]", "B": "[y]/h", "k": "1/h"} and "[y]" not in fit.report()


def test_declared_units_rule_out_a_formula_that_suits_the_numbers():
    views = simulate("A*exp(-x)", {"x": (0, 5)}, {"A": (1, 4)}, noise=0.01)
    assert str(search(views, 5000).best.model) == "A*exp(-x)"
    assert str(search(in_units(views, x="1"), 5000).best.model) == "A*exp(-x)"
    assert str(search(in_units(views, x="s"), 5000).best.model) == "A*exp(-B*x)"


def test_declared_units_rule_out_a_named_law_too():
    views = simulate("1 - exp(-(x/A)**B)", {"x": (0.1, 5)}, {"A": (1, 2), "B": (1.5, 3)}, noise=0.01)
    assert search(views, 100, known=True).best.n_params == 2
    assert "m" in search(in_units(views, x="s", y="m"), 100, known=True).best.units.values()


def test_any_formula_has_units_for_its_parameters():
    views = mvsr.Views({0: mvsr.View(np.ones((3, 2)), np.ones(3))}, ["a", "b"], units={"a": "m", "b": "s", "y": "K"})
    for program, _, _ in seeded_programs(150):
        with suppress(ValueError):  # Some are undefined, or lose a parameter.
            model = mvsr.Model.from_program(program, views.inputs)
        assert tuple(parameter_units(model, views)) == model.parameters


def test_every_formula_of_a_search_holds_in_other_units():
    views = pendulums(0.01)
    scales = np.array([100, 100 / 9, 1000, 1])  # Centimetres, grams, and thirds of a second
    other = mvsr.Views({0: mvsr.View(views[0].X * scales, views[0].y * 3)}, views.inputs)
    for fit in search(views, 10_000, loss="mse", max_params=2).front:
        assert mvsr.fit(fit.model, other, loss="mse").loss < 9.001 * fit.loss, fit.model


def test_pure_constants_give_the_law_with_no_parameter():
    result = search(pendulums(), 60_000, pure_constants=True)
    assert result.best.loss < 1e-15 and not result.best.model.parameters
    assert not Dimensions.of(tuple(unit for fit in result.front for unit in fit.units.values())).powers.any()


def test_units_of_one_dimension_but_other_sizes_leave_a_factor():
    best = search(pendulums(L="km"), 60_000, pure_constants=True).best
    assert best.loss < 1e-15


def test_a_homogeneous_formula_scales_as_its_target():
    numbers, passed = dimension_numbers(("m", "m^2", "m^2")), 0
    for program, X, values in seeded_programs(3000, 2):
        if is_homogeneous(new_formula(program), numbers, np.zeros(64)):
            passed += 1
            scaled = evaluate(program, X * [[3], [9]], values)
            np.testing.assert_allclose(scaled, 9 * evaluate(program, X, values), rtol=1e-9, atol=1e-12)
    assert passed > 50


def test_the_groups_of_pipe_flow_hold_the_reynolds_number():
    groups, scales = similarity_of(("kg/m^3", "m/s", "m", "Pa s", "mm", "Pa"))
    assert [1, 1, 1, -1, 0] in groups.tolist() and [1, 2, 0, 0, 0] in scales.tolist()


@pytest.mark.parametrize(
    ("views", "options", "message"),
    [
        (pendulums(m="a.u."), {}, "knows none for 'm'"),
        (pendulums(y="K"), {}, "No product of the inputs has the unit of 'y'"),
        (pendulums(), {"start": "A*L"}, "needs a constant that has a unit"),
        (pendulums(), {"known": {"mine": "A*L"}}, "needs a constant that has a unit"),
    ],
)
def test_what_cannot_have_pure_constants_is_refused(views, options, message):
    with pytest.raises(ValueError, match=message):
        search(views, pure_constants=True, **options)


def test_the_command_takes_units_and_pure_constants(tmp_path, capsys):
    rows = np.random.default_rng(0).uniform(1, 5, (50, 2))
    table = np.column_stack([rows, rows[:, 0] * rows[:, 1] ** 2 / 2])
    np.savetxt(tmp_path / "e.csv", table, delimiter=",", header="m (kg),v (m/s),E (J)", comments="")
    assert main(["search", str(tmp_path / "e.csv"), "--pure-constants", "--max-evaluations", "3000"]) == 0
    assert "E (J) = `m (kg)`*`v (m/s)`**2/2" in capsys.readouterr().out
