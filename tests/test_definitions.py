"""Operators that the user defines."""

import pickle

import numpy as np
import pytest
import sympy
from helpers import decays, search

import mvsr
from mvsr.searching.native.breeding import breed
from mvsr.synthetic import simulate

LOGISTIC, HILL = "logistic(u) = 1/(1 + exp(-u))", "hill(s, k) = s**2/(k**2 + s**2)"
LAW = "A*logistic(B*(x - C))"


@pytest.fixture(scope="module")
def views():
    return simulate(
        "A/(1 + exp(-B*(x - C)))", {"x": (0, 20)}, {"A": (50, 200), "B": (0.5, 1.2), "C": (7, 13)}, noise=0.01
    )


@pytest.fixture(scope="module")
def result(views):
    return search(views, operators=["+", "-", "*", LOGISTIC], max_size=8)


def test_a_definition_is_one_node_and_fits_as_its_body(result, views):
    assert "logistic(" in str(result.best.model) and result.best.size == 8 and f"where {LOGISTIC}" in repr(result)
    plain, named = mvsr.fit("A/(1 + exp(-B*(x - C)))", views), mvsr.fit(LAW, views, operators=[LOGISTIC])
    np.testing.assert_allclose(result.best.scores.mse, plain.scores.mse, rtol=1e-7)
    np.testing.assert_allclose(named.errors, plain.errors, rtol=1e-3)


def test_nothing_is_compiled_for_a_definition(result):
    before = len(breed.compiled.signatures)
    search(decays(), 500, operators=["*", "fade(u) = exp(-u)"])
    assert len(breed.compiled.signatures) == before == 1


def test_a_definition_travels_with_its_result(result, views, tmp_path):
    result.save(tmp_path / "r.json")
    x = np.linspace(0, 20, 9)
    for copy in (mvsr.load(tmp_path / "r.json"), pickle.loads(pickle.dumps(result))):
        assert copy.best.model == result.best.model and copy.best.model.definitions == [LOGISTIC]
        assert copy.best.predict(x, 0).tolist() == result.best.predict(x, 0).tolist()
        assert len(copy.top(3)) == 3 and copy.validate(views).loss.min() < 1.01 * result.best.loss
    exported = result.best.sympy(0)
    assert exported.has(sympy.exp) and float(exported.subs("x", 5.0)) == pytest.approx(result.best.predict([5.0], 0)[0])


def test_two_operands_nesting_and_starts():
    views = simulate("A*x**2/(B**2 + x**2)", {"x": (0.1, 9)}, {"A": (2, 9), "B": (1, 3)})
    assert str(search(views, operators=["*", HILL]).best.model) == "A*hill(x, B)"
    operators = f"*; {HILL}; dip(s, k) = 1 - hill(k, s)"
    assert search(views, 1, operators=operators, start="A*dip(x, B)").best.scores.r2.min() > 1 - 1e-12


@pytest.mark.parametrize("operators", [["+ * / exp"], ["+ - *", "other(u) = u**3", LOGISTIC]])
def test_a_search_continues_under_other_definitions(result, views, operators):
    assert search(views, 1, operators=[*operators, "neg"], start=result).best.loss < 1.001 * result.best.loss


def test_a_definition_can_be_forbidden(views):
    result = search(views, 5000, operators=["+ *", LOGISTIC], forbid=[("logistic", "logistic"), ("logistic", "+")])
    calls = [call for fit in result.front for call in fit.model.expr.atoms(sympy.Function)]
    assert calls and not any(call.args[0].has(sympy.Add, call.func) for call in calls)


@pytest.mark.parametrize(
    ("operators", "message"),
    [
        (["f = x"], "is defined as in"),
        (["f(u, u) = u"], "is defined as in"),
        (["exp(u) = u"], "already"),
        (["f(u) = u", "f(v) = -v"], "already"),
        (["f(u) = A*u"], "'A', which is not one of its operands"),
        (["f(u, v) = u"], "does not depend on its operand 'v'"),
        (["f(u, v, w) = u*v*w"], "limit is 2"),
        (["f(u) = f(u)"], "Unknown function 'f'"),
        (["f(u) = __import__('os')"], "cannot hold"),
        ([f"f{i}(u) = u + {i}" for i in range(9)], "limit is 8"),
        (["f(u) = u*sin(u) + u/cos(u)", "g(u) = " + "f(" * 40 + "u" + ")" * 40], "too large"),
        ([np.exp], "a name, or a definition"),
    ],
)
def test_bad_definitions_are_refused(operators, message):
    with pytest.raises(ValueError, match=message):
        search(decays(), operators=["+", *operators])
