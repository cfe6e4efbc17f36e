"""The compiled kernels against NumPy, sympy and SciPy."""

import numpy as np
import pytest
import scipy.optimize
import sympy
from helpers import seeded_programs

import mvsr
from mvsr.arrays import new_record
from mvsr.formulas.programs import Node, evaluate, to_sympy
from mvsr.formulas.records import new_formula, read_program
from mvsr.kernels.derivatives import Differentiator
from mvsr.kernels.interpreter import TAPE
from mvsr.kernels.intervals import is_tame
from mvsr.kernels.packing import pack
from mvsr.kernels.rewriting import POOL, normalise
from mvsr.kernels.trees import prepare
from mvsr.operators import Op
from mvsr.synthetic import simulate


def test_values_and_derivatives_equal_sympy():
    checked, x = 0, sympy.symbols("x:2", positive=True)
    for program, columns, theta in seeded_programs(250):
        expected = evaluate(program, columns, theta)
        if not len(theta) or not (np.abs(expected) < 1e6).all():
            continue
        symbols = sympy.symbols(f"p:{len(theta)}", positive=True)
        values, jacobian = Differentiator(program)(columns, theta)
        np.testing.assert_allclose(values, expected, rtol=1e-9, atol=1e-12)
        expr = to_sympy(program, x, symbols)
        for p, symbol in enumerate(symbols):
            point = dict(zip([*x, *symbols], map(sympy.Float, [*columns[:, 0], *theta]), strict=True))
            slope = expr.diff(symbol).xreplace(point)
            if slope.is_Number:
                assert jacobian[0, p] == pytest.approx(float(slope), rel=1e-7, abs=1e-9), expr
                checked += 1
    assert checked > 100


def test_normal_form_keeps_the_function_and_adds_no_parameter():
    pool, changed = new_record(POOL), 0
    pool.allowed, pool.views = -1, 1
    for seed, (program, columns, theta) in enumerate(seeded_programs(4000, depth=4)):
        before = evaluate(program, columns, theta)
        nudged = evaluate(program, columns * (1 + 1e-12), theta * (1 + 1e-12))
        if not ((np.abs(before) < 1e6).all() and np.allclose(before, nudged, rtol=1e-8, atol=1e-10)):
            continue
        formula = new_formula(program)
        formula["values"][: len(theta), 0], pool.salt = theta, seed % 2 * seed
        if not normalise(pool, formula):
            continue
        after = evaluate(read_program(formula), columns, formula["values"][:, 0])
        if np.isfinite(after).all():  # log(a**b) = b*log(a) needs a > 0; the search drops such a child.
            np.testing.assert_allclose(after, before, rtol=1e-6, atol=1e-8, err_msg=str(program))
            changed += read_program(formula) != program
        assert formula["params"] <= len(theta)
    assert changed > 1500


def test_tame_formulas_stay_finite_and_near_the_data():
    tape, verdicts = new_record(TAPE), []
    x, dense = np.linspace(-2, 3, 7), np.linspace(-2, 3, 20_001)
    data = pack([mvsr.View(np.column_stack([x, x]), x)])
    for program, _, theta in seeded_programs(1500):
        program = tuple(Node(Op.INPUT, 0) if node.op == Op.INPUT else node for node in program)
        formula = new_formula(program)
        prepare(tape.tree, formula)
        verdicts.append(is_tame(tape, formula, data, 0, theta, np.inf))
        if verdicts[-1]:
            assert (np.abs(evaluate(program, [dense], theta)) <= 53.001).all(), program
    assert 400 < sum(verdicts) < 1100


@pytest.mark.parametrize(
    ("formula", "span", "truth"),
    [
        ("A*x/(B + x)", (0.1, 20), (5, 2)),
        ("A + B*exp(-C*x)", (0, 60), (20, 50, 0.1)),
        ("A*exp(-B*(x - C)**2)", (0, 10), (3, 1, 6)),
        ("A/(1 + exp(-B*(x - C)))", (0, 20), (100, 0.8, 10)),
        ("A*exp(-B*x)*sin(C*x + D)", (0, 8), (2, 0.2, 4, 1)),
        ("A*x**B*exp(-C*x)", (0, 10), (2, 1.5, 0.8)),
        ("A*exp(-B*x) + C*exp(-D*x)", (0, 10), (3, 2, 1, 0.2)),
        ("A*sqrt(B*x) + C*tanh(x - B)", (0, 4), (2, 1.5, 1)),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_fits_without_a_start_equal_scipy_started_at_the_truth(formula, span, truth, seed):
    model = mvsr.Model.parse(formula)
    ranges = {name: (0.9 * value, 1.1 * value) for name, value in zip(model.parameters, truth, strict=True)}
    views = simulate(formula, {"x": span}, ranges, views=3, noise=0.03, seed=seed)
    fit = mvsr.fit(formula, views)
    for name, view in views.items():
        values, _ = scipy.optimize.curve_fit(model.function(), view.X[:, 0], view.y, truth)
        assert fit.scores.mse[name] <= np.mean((model.function()(view.X[:, 0], *values) - view.y) ** 2) * (1 + 1e-7)
