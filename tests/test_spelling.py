"""Formula text as people type it, and names that were meant as columns."""

import numpy as np
import pandas as pd
import pytest
from helpers import seeded_programs

import mvsr
from mvsr import Model

X = np.linspace(1, 5, 12)
FRAME = pd.DataFrame({"conc": X, "time (s)": X[::-1] ** 2, "Dose": X**3, "T": 1 / X, "rate": X / (2 + X)})


def views(*inputs):
    return mvsr.read_views(FRAME, x=list(inputs), y="rate")


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("y = a*x", "a*x"),
        ("y ~ a*x", "a*x"),
        ("f(x; a) = a*x", "a*x"),
        ("a*np.exp(-b*x) + math.pi + np.power(x, 3)", "a*exp(-b*x) + pi + x**3"),
        ("a*e^(-b*x) + np.e**x", "a*exp(-b*x) + exp(x)"),
        ("a*e^-x + e", "a*exp(-x) + e"),
        ("x*(1 - e^2)", "x*(1 - `e`**2)"),
        ("a*sin(2πf·x) + Pi", "a*sin(2*pi*f*x) + pi"),
        ("a x² − 2x⁻¹ + 3(x + b)(x − c)", "a*x**2 - 2/x + 3*(x + b)*(x - c)"),
        ("a×[1 – EXP{-x÷b}]", "a*(1 - exp(-x/b))"),
        ("a Exp[-k x] + LN(x)", "a*exp(-k*x) + log(x)"),
        ("a√x + |x - b|", "a*sqrt(x) + abs(x - b)"),
        ("2e-3x", "0.002*x"),
        ("A*X", "A*x"),
    ],
)
def test_spellings(typed, plain):
    assert Model.parse(typed) == Model.parse(plain)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("1/2x", "add brackets"),
        ("e^2x", "add brackets"),
        ("a/b x", "add brackets"),
        ("a*sin x", "needs brackets"),
        ("p[0]*x", "Unknown function"),
        ("a*(x + 1]", "needs '\\)'"),
        ("log(y) = a*x", "target 'y' alone"),
        ("1/y = a*x", "target 'y' alone"),
        ("x = a*x", "target 'y' alone"),
        ("y = a*x = b", "cannot hold '='"),
        ("np.x*x", "cannot hold '.'"),
        ("a*exp(-kx)", "write k\\*x"),
        ("x" + "⁹" * 400, "too large|infinite"),
    ],
)
def test_text_that_readers_would_differ_on_is_refused(typed, message):
    with pytest.raises(ValueError, match=message):
        Model.parse(typed)


@pytest.mark.parametrize("names", [("e", "π"), ("x²", "Pi"), ("a=b", "[S]"), ("exp", "np")])
def test_any_names_print_and_parse_back(names):
    for program, _, _ in seeded_programs(40):
        try:
            model = Model.from_program(program, names)
        except ValueError:
            continue
        if set(names) & set(map(str, model.expr.free_symbols)):
            assert Model.parse(str(model), names).expr.free_symbols == model.expr.free_symbols
    power = Model.parse("`e`**x")
    assert Model.parse(str(power)) == power and power.parameters == ("e",)


@pytest.mark.parametrize("formula", ["V*Conc/(K + CONC)", "rate = V*conc/(K + Conc)", "Rate ~ V*x/(K + x)"])
def test_a_column_in_any_letter_case(formula):
    np.testing.assert_allclose(mvsr.fit(formula, views("conc")).values, [[2, 1]])


@pytest.mark.parametrize("time", ["time", "Time (S)", "`TIME (s)`"])
def test_a_column_without_its_unit(time):
    assert mvsr.fit(f"A*conc + B*{time}", views("conc", "time (s)")).model.parameters == ("A", "B")


@pytest.mark.parametrize(
    ("formula", "inputs", "message"),
    [
        ("A*conc*Dose", ["conc"], "'Dose', which is not among the inputs"),
        ("A*conc*dose", ["conc"], "'Dose', which is not among the inputs"),
        ("A*conc*Doze", ["conc", "Dose"], "looks like the column 'Dose'"),
        ("V*conc/(K + cnoc)", ["conc"], "looks like the column 'conc'"),
        ("A*conc + tim", ["conc", "time (s)"], "looks like the column"),
        ("Dose = A*conc", ["conc"], "target 'rate' alone"),
        ("A*conc + Rate", ["conc"], "uses the target"),
    ],
)
def test_a_near_miss_is_refused(formula, inputs, message):
    with pytest.raises(ValueError, match=message):
        mvsr.fit(formula, views(*inputs))


@pytest.mark.parametrize(
    ("formula", "inputs"), [("A*exp(-conc/T)", ["conc"]), ("A*conc + t", ["conc", "T"]), ("a*x^2 + bx", ["conc"])]
)
def test_a_short_name_that_may_be_a_slip_gets_a_warning(formula, inputs):
    with pytest.warns(mvsr.DataWarning, match="is taken for a parameter"):
        mvsr.fit(formula, views(*inputs))


@pytest.mark.filterwarnings("error")
def test_parameters_that_only_resemble_columns():
    for name in ("conc50", "conc_half", "Vmax", "const", "Km", "n"):
        assert name in mvsr.fit(f"V*conc/({name} + conc)", views("conc")).model.parameters
    assert mvsr.fit("Dose*conc", views("conc"), start={"Dose": 1}).model.parameters == ("Dose",)
    assert Model.parse("A*exp(-t/T)", ["t"]).parameters == ("A", "T")
