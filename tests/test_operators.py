"""Every row of the operator table, against NumPy, sympy and its own traits. A new row needs no line here."""

import pickle
from xml.dom import minidom

import numpy as np
import pytest
import sympy
from helpers import search

import mvsr
from mvsr import display
from mvsr.arrays import new_record
from mvsr.formulas.programs import Node, evaluate
from mvsr.formulas.records import new_formula
from mvsr.kernels.derivatives import Differentiator
from mvsr.kernels.interpreter import TAPE
from mvsr.kernels.intervals import _bound
from mvsr.kernels.trees import prepare
from mvsr.operators import OPERATORS, Op, Parity, Start, Units
from mvsr.synthetic import simulate

SPECIAL = [0.0, 1.0, -1.0, 2.0, -3.0, 0.5, np.inf, -np.inf, np.nan, 5e-324, 1e-310, 709.7, 710.0, -745.0, -800.0]
every_row = pytest.mark.parametrize("row", OPERATORS.values(), ids=OPERATORS)


def on(row, kind):
    return (*(Node(kind, i) for i in range(row.arity)), Node(row.code))


def points(row, count=200):
    """Operands at which the operator is finite."""
    drawn = np.random.default_rng(0).normal(scale=1.5, size=(row.arity, count))
    return drawn[:, np.isfinite(evaluate(on(row, Op.INPUT), drawn, []))]


def text(row, *operands):
    return f"{row.name}({', '.join(operands[: row.arity])})"


@every_row
def test_the_kernel_equals_numpy(row):
    rng = np.random.default_rng(0)
    wide = rng.normal(size=(2, 3000)) * 10 ** rng.uniform(-8, 2, (2, 3000))
    finite = [value for value in SPECIAL if np.isfinite(value)]
    columns = np.hstack([wide, np.reshape(np.meshgrid(*[finite if row.name == "pow" else SPECIAL] * 2), (2, -1))])
    values, _ = Differentiator(on(row, Op.INPUT))(columns, np.empty(0))
    expected = evaluate(on(row, Op.INPUT), columns, [])
    defined = np.isfinite(expected)
    assert not np.isfinite(values[~defined & np.isfinite(columns[0])]).any()
    assert np.isnan(values[np.isnan(columns[0]) & ~defined]).all()
    absolute = 1e-13 if np.isfinite([row.turns[1], row.poles[1]]).any() else 1e-305  # Periodic ones cross zero.
    np.testing.assert_allclose(values[defined], expected[defined], rtol=1e-12, atol=absolute)


@every_row
def test_the_slopes_equal_differences(row):
    differentiate, nowhere = Differentiator(on(row, Op.PARAM)), np.zeros((1, 1))
    for theta in points(row).T:
        nudged = [theta + sign * 1e-7 * np.eye(row.arity) for sign in (1, -1)]
        above, below = (row.numpy(*each.T) for each in nudged)
        np.testing.assert_allclose(differentiate(nowhere, theta)[1][0], (above - below) / 2e-7, rtol=1e-5, atol=1e-7)


@every_row
def test_the_traits_hold(row):
    operands = points(row)
    value = row.numpy(*operands)
    if row.parity:
        np.testing.assert_allclose(row.numpy(*-operands), value if row.parity == Parity.EVEN else -value)
    if row.units == Units.ALIKE:
        np.testing.assert_allclose(row.numpy(*3 * operands), 3 * value)
    elif row.units != Units.PURE:
        factors = np.array([3.0, 7.0])[: row.arity]
        np.testing.assert_allclose(row.numpy(*factors[:, None] * operands), np.prod(factors**row.units) * value)


@every_row
def test_intervals_hold_every_value(row):
    rng, tape, formula, proved = np.random.default_rng(0), new_record(TAPE), new_formula(on(row, Op.INPUT)), 0
    prepare(tape.tree, formula)
    for _ in range(150):
        box = np.sort(rng.normal(size=(2, row.arity)) * rng.choice([0.5, 4]), axis=0)
        dense = evaluate(on(row, Op.INPUT), rng.uniform(*box, (4000, row.arity)).T, [])
        tape.ends[: row.arity] = box.T
        if _bound(tape, formula, np.empty(0), 1, 0, 0):
            low, high = tape.value[row.arity, :2]
            assert low - 1e-12 <= dense.min() and dense.max() <= high + 1e-12, box
            proved += 1
    assert proved > 20


@every_row
def test_every_export_agrees(row):
    operands, names = points(row, 20), ["u", "v"][: row.arity]
    model = mvsr.Model.parse(f"A*{text(row, 'u', 'v')}**2 + {text(row, '-(-u)', 'v')}", names)
    expected = 3 * row.numpy(*operands) ** 2 + row.numpy(*operands)
    np.testing.assert_allclose(model.function()(operands, 3), expected)
    exported = sympy.lambdify(sympy.symbols([*names, "A"]), model.expr)
    np.testing.assert_allclose(exported(*operands, 3), expected)
    assert mvsr.Model.parse(str(model), names) == model == pickle.loads(pickle.dumps(model))
    assert model.latex().count("{") == model.latex().count("}")
    assert minidom.parseString(display.formula_html(model.expr).replace("&", "&amp;")).firstChild.tagName == "math"


def law_of(row):
    """A law that needs the operator, and views of it in awkward units."""
    inside = {Start.CROSSING: "x - B", Start.WITHIN_ONE: "B*x/9"}.get(row.start, "B*x")
    law = f"A*{text(row, inside if row.arity == 1 else 'x', 'B')}"
    return law, simulate(law, {"x": (0.2, 4)}, {"A": (2e5, 9e5), "B": (1.1, 1.9)}, views=4)


@every_row
def test_fit_needs_no_start(row):
    fit = mvsr.fit(*law_of(row))
    assert fit.scores.r2.min() > 1 - 1e-12
    assert float(fit.sympy(0).subs("x", 3.0)) == pytest.approx(fit.predict([3.0], 0)[0])


@every_row
def test_a_search_finds_it(row):
    result = search(law_of(row)[1], 5000, operators=["+", "*", row.sign or row.name], max_params=2)
    assert result.best.scores.r2.min() > 1 - 1e-12 and result._repr_html_()


def test_the_tail_of_erfc_keeps_its_digits():
    assert mvsr.Model.parse("erfc(-x)").function()(-10.0) == pytest.approx(2.088487583762545e-45, rel=1e-12)


@pytest.mark.parametrize("loss", ["mse", "robust"])
@pytest.mark.parametrize("origin", [0, -50, 59_000])
def test_a_step_is_placed_between_the_right_points(origin, loss):
    rng, edges = np.random.default_rng(0), origin + np.array([13.0, 50.1, 91.0])
    x = origin + np.sort(rng.uniform(0, 100, 3000))
    data = [(x, rng.normal(2 + 0.01 * (x - origin) + 3 * (x >= edge), 0.2)) for edge in edges]
    found = mvsr.fit("A + B*x + C*step(x - D)", data, loss=loss).values.D
    assert np.searchsorted(x, found).tolist() == np.searchsorted(x, edges).tolist()


def test_a_shared_step_suits_every_view():
    rng = np.random.default_rng(0)
    data = [(x, rng.normal(height * (x >= 4.2), 0.01)) for height, x in enumerate(rng.uniform(0, 10, (8, 15)), 1)]
    assert mvsr.fit("A*step(x - B)", data, shared="B").scores.r2.min() > 0.999


def test_sympys_own_functions_are_read():
    x = sympy.Symbol("x")
    model = mvsr.Model.parse(sympy.Max(x, 2 - x, x**2 / 4) + sympy.Heaviside(x - 1) + sympy.erfc(x))
    assert mvsr.Model.parse(str(model)).function()(5.0) == pytest.approx(7.25)
    with pytest.raises(ValueError, match="LambertW is not supported"):
        mvsr.Model.parse(sympy.LambertW(x, -1))
