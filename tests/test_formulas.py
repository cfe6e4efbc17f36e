"""Formula text, models, tidying and `parametrize`."""

import builtins
import contextlib
import pickle
from unittest import mock

import numpy as np
import pytest
import sympy
from helpers import seeded_programs
from hypothesis import given
from hypothesis import strategies as st
from iminuit import Minuit
from iminuit.cost import LeastSquares

from mvsr import Model, parametrize
from mvsr.formulas.merging import merged
from mvsr.formulas.model import reading_order
from mvsr.formulas.programs import Node, evaluate, to_sympy
from mvsr.formulas.text import formula_text, parse
from mvsr.formulas.tidying import tidy
from mvsr.kernels.rewriting import Counter
from mvsr.operators import ARITY, Op


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x.__class__", "cannot hold '.'"),
        ("__import__('os')", "cannot hold"),
        ("zeta(x)", "Unknown function 'zeta'"),
        ("9**9**9", "too large"),
        ("(9*x)**999999999", "too large"),
        ("exp(9999*9999*log(9*x))", "too large"),
        ("exp(exp(exp(exp(9))))", "too large"),
        ("1e999*x", "infinite"),
        ("x/0", "division by zero"),
        ("sqrt(-1)*x", "imaginary"),
        ("A*x +", "needs a number or a name"),
        ("x 2", "needs an operator"),
        ("(x", "needs '\\)'"),
        ("", "needs a number or a name"),
        ("(" * 60 + "x" + ")" * 60, "nested too deeply"),
        ("+".join(["x"] * 200), "limit is 256 nodes"),
        ("x" + " " * 10_000, "too long"),
        ("x+" + "+".join(f"p{i}" for i in range(33)), "limit is 32"),
        ("A*exp(-B*time)", "uses none of the inputs"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_text_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        Model.parse(text)


def test_text_is_never_evaluated(monkeypatch):
    Model.parse("A*exp(x)").function()(1.0, 2.0)  # Lazy imports run exec.
    for name in ("eval", "exec"):
        monkeypatch.setattr(builtins, name, lambda *_: pytest.fail("text was evaluated"))
    assert Model.parse("exit*exp(x)").function()(0.0, 2.0) == 2


@given(st.text("x12e.+-*/^()`, A", max_size=14))
def test_any_text_parses_or_is_refused(text):
    with contextlib.suppress(ValueError):
        expr = parse(text)
        assert parse(formula_text(expr)).free_symbols == expr.free_symbols


@given(st.text(min_size=1, max_size=8))
def test_any_name_survives_printing(name):
    expr = sympy.exp(sympy.Symbol(name)) * 2
    assert parse(formula_text(expr)) == expr


@pytest.mark.parametrize(
    ("text", "value"), [("-x**2", -9), ("2**-x", 1 / 8), ("2^x^2", 512), ("x-1-1", 1), ("x/3/2", 0.5)]
)
def test_precedence(text, value):
    assert Model.parse(text).function()(3.0) == pytest.approx(value)


def test_the_exported_function_suits_iminuit():
    x = np.random.default_rng(0).uniform(1, 2, (2, 20))
    f = Model.parse("lambda*u + B*v", ["u", "v"]).function()
    minuit = Minuit(LeastSquares(x, 3 * x[0] + 5 * x[1], 0.1, f), B=1, lambda_=1).migrad()
    assert minuit.values.to_dict() == pytest.approx({"B": 5, "lambda_": 3}, rel=1e-3)


def usable_models():
    for program, columns, theta in seeded_programs(300):
        theta = theta * np.where(np.arange(len(theta)) % 2, 1, -1)
        expected = evaluate(program, columns, theta)
        if (np.abs(expected) < 1e6).all():
            with contextlib.suppress(ValueError):  # sympy cancels a parameter.
                yield Model.from_program(program, ["u", "v"]), columns, theta, expected


def test_tidying_and_printing_never_change_a_prediction():
    cases, in_order = list(usable_models()), 0
    for model, columns, theta, expected in cases:
        tidied, values = tidy(model, theta[None])
        printed = Model.parse(parse(str(tidied)) + sympy.Symbol("u") * 1e-300, ["u", "v"])
        np.testing.assert_allclose(evaluate(printed.program, columns, values[0]), expected, rtol=1e-8, atol=1e-10)
        assert (values > 0).all()
        in_order += [name for name in reading_order(tidied.expr) if name.isupper()] == list(tidied.parameters)
    assert len(cases) > 120 and in_order >= 0.97 * len(cases)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("1.5*(2.0*x + 0.3) + 0.1", 2),
        ("3.0*exp(0.5*x + 1.0)", 2),
        ("2.5*x**2.0 + 0.3*sqrt(x)", 2),
        ("2.5*x**1.7", 2),
        ("(1.5*x + 0.2)*(0.7*x - 3.1) + 2.2*x + 0.4", 3),
        ("2.2*x/(1.3*x + 0.4)", 2),
        ("1.5*log(2.5*x) + 0.3", 2),
        ("1.5*exp(0.2*x)*exp(0.7*x)", 2),
        ("2.0*(3.0*x)**1.3", 2),
        ("1.5*2.5**(0.3*x)", 2),
        ("1.2*(x + 0.5)/(x + 2.5) + 0.7", 3),
        ("1/(1 + exp(-2.5*x))", 1),
        ("sin(pi*x)", 0),
        ("4.2", 1),
    ],
)
def test_parametrize_finds_the_fewest_parameters(text, count):
    model, x = parametrize(text, ["x"]), np.linspace(0.5, 2, 5)
    assert len(model.parameters) == count
    np.testing.assert_allclose(model.function()(x, *model.start), Model.parse(text).function()(x), rtol=1e-12)


@pytest.mark.parametrize("text", ["log(x**4) + 2.5", "(x**4)**0.3", "1.5*sqrt(0.3 - 2.5*x)", "2.5*step(-1.5*x - 0.9)"])
def test_parametrize_keeps_a_formula_defined_for_negative_inputs(text):
    model, x = parametrize(text), np.linspace(-2, -0.5, 5)
    np.testing.assert_allclose(model.function()(x, *model.start), Model.parse(text).function()(x), rtol=1e-12)


def test_merging_keeps_the_function_and_the_kernel_counts_alike():
    count, spared = Counter(), 0
    for program, columns, _ in seeded_programs(600):
        numbers = iter(range(99))
        weighted = tuple(
            new
            for node in program
            for new in (
                [node]
                if ARITY[node.op]
                else [Node(Op.PARAM, next(numbers)), node, Node(Op.MUL)][: 3 if node.op == Op.INPUT else 1]
            )
        )
        values = np.random.default_rng(len(program)).uniform(-1, 3, next(numbers))
        before, found = evaluate(weighted, columns, values), merged(weighted, values)
        if found and (np.abs(before) < 1e6).all():
            np.testing.assert_allclose(evaluate(found[0], columns, found[1]), before, rtol=1e-7, atol=1e-9)
            assert count(weighted).params == len(found[1])
            spared += len(found[1]) < len(values)
    assert spared > 150


def test_parametrize_reads_gplearns_text():
    assert str(parametrize("add(mul(mul(X0, 0.5), 1.5), div(inv(X1), -0.25))")) == "A*X0 - B/X1"


def test_parametrize_keeps_literals_and_magnitudes():
    assert str(parametrize("2.5*x**2.0 + 0.3*x**0.5")) == "A*x**2 + B*sqrt(x)"
    assert parametrize("1e-7*x").start == (1e-7,)


def test_parametrize_handles_thirty_parameters_and_huge_expansions():
    polynomial = parametrize(" + ".join(f"{i + 1.5}*x**{i}" for i in range(30)))
    assert len(polynomial.parameters) == 30 and sorted(polynomial.start) == [i + 1.5 for i in range(30)]
    assert len(parametrize("((1.1*x + 0.2*y + 0.3)**40 + 0.5*z)**40").parameters) == 4


@pytest.mark.parametrize(
    ("expr", "message"),
    [(sympy.zoo, "infinite"), (sympy.I, "imaginary"), (sympy.zeta(sympy.Symbol("x")), "not supported")],
)
def test_parametrize_refuses_what_is_not_a_real_formula(expr, message):
    with pytest.raises(ValueError, match=message):
        parametrize(expr * sympy.Symbol("x"))


def test_parametrize_keeps_the_function_and_never_adds_a_parameter():
    checked = 0
    for program, columns, _ in seeded_programs(250):
        rng = np.random.default_rng(len(program))
        numeric = tuple(
            node if node.op in (Op.INPUT,) or ARITY[node.op] else Node(Op.NUMBER, rng.uniform(-1, 3))
            for node in program
        )
        expected = evaluate(numeric, columns, [])
        if not (np.abs(expected) < 1e6).all():
            continue
        expr = to_sympy(numeric, sympy.symbols("u v"), [])
        model = parametrize(expr, ["u", "v"])
        np.testing.assert_allclose(evaluate(model.program, columns, model.start), expected, rtol=1e-8, atol=1e-10)
        assert len(model.parameters) <= sum(node.is_Number for node in sympy.preorder_traversal(expr))
        checked += 1
    assert checked > 120


@pytest.mark.parametrize("name", ["sinh", "cosh", "tanh"])
def test_nested_hyperbolic_functions_are_not_split_into_complex_parts(name, monkeypatch):
    text = f"A/(B - 1/{name}(1/((1/{name}(E*(1 - exp(F*(x - r)))) - C)*(G/(x - r) - 2))))"
    monkeypatch.setattr(getattr(sympy, name), "as_real_imag", mock.Mock(side_effect=AssertionError))
    model = Model.parse(text)
    assert str(model).count(name) == model.latex().count(name) == 2
    assert pickle.loads(pickle.dumps(model)) == model == Model.parse(str(model))
