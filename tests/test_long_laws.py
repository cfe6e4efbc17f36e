"""Laws of many inputs, and the judge that the benchmark uses."""

import runpy
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from helpers import search, seeded_programs, slow

import mvsr
from mvsr.formulas.programs import Node, evaluate, subprograms
from mvsr.operators import Op
from mvsr.searching.native import scouting
from mvsr.searching.sketching.groups import Reduction
from mvsr.searching.sketching.ratios import ratios
from mvsr.searching.sketching.sampling import Subject
from mvsr.searching.sketching.terms import Term
from mvsr.searching.sketching.writing import signings, sketched, written
from mvsr.synthetic import simulate

BENCHMARK = runpy.run_path(str(Path(__file__).parent.parent / "benchmarks" / "long_problems.py"))
Problem, is_law = BENCHMARK["Problem"], BENCHMARK["is_law"]


def problem(formula, **parameters):
    names = sorted({str(s) for s in mvsr.Model.parse(formula, []).expr.free_symbols} - {*parameters})
    return Problem(formula, dict.fromkeys(names, (1, 5)), parameters)


@pytest.mark.parametrize(
    ("law", "views"),
    [
        (problem("a**2*b/(c*sqrt(d**2 + e*f))"), 1),
        (problem("K*a*b**3/(c**2*(1 + L*d/e))", K=(1, 3), L=(1, 3)), 3),
        slow(problem("m/sqrt((a - b)**2 + (c - d)**2)"), 1),
        (problem("a*b/(c**2 - d**2)"), 1),
        (problem("(b - sqrt(b**2 + 4*a*c))/(2*a) + d"), 1),
    ],
    ids=["root", "views", "differences", "poles", "quadratic"],
)
def test_a_long_law_is_found_with_the_default_options(law, views):
    best = search(law.views(0, views, 200), 500_000).best
    assert is_law(law, best.model, best.values.to_numpy()[0], law.values(0, 0)), best.model


def test_one_seed_gives_one_result_on_any_number_of_threads():
    views = problem("a*b**2/(c + d)").views(0, 1, 100, 0.01)
    tables = [search(views, 30_000, n_jobs=n).table() for n in (1, 3)]
    assert tables[0].equals(tables[1])


@pytest.mark.parametrize("seed", range(12))
def test_a_random_ratio_is_solved_for(seed):
    rng = np.random.default_rng(seed)
    X = rng.uniform(1, 4, (200, 3))
    top, bottom = (np.prod(X[:, None] ** rng.integers(0, 2, (3, 3)), axis=2) @ rng.uniform(1, 3, 3) for _ in range(2))
    y = (top / bottom) ** (0.5 if seed % 2 else 1)
    subject = Subject.of([mvsr.View(X * [1e-9, 1, 1e5], y)], np.arange(1))
    with np.errstate(all="ignore"):
        (term,), _ = ratios(subject, Reduction.of(Term(np.ones(1), np.zeros(3)), subject, np.eye(3)), [], rng)
        noisy = subject._replace(views=[mvsr.View(subject.views[0].X, y * rng.normal(1, 1e-4, 200))])
        assert not ratios(noisy, Reduction.of(term.one, subject, np.eye(3)), [], rng)[0]
    program, values = written(term, subject, 1e-9)
    np.testing.assert_allclose(evaluate(program, subject.views[0].X.T, values[0]), y, rtol=1e-7)


def test_a_sketch_is_also_offered_without_absolute_values():
    views = simulate("a*b", dict.fromkeys("ab", (-2, 2)), {}, views=1)
    subject = Subject.of(list(views.values()), np.arange(1))
    unsigned = Term(np.ones(1), np.array([1.0, 2.0]), loose=0)
    programs = [written(term, subject, 1e-6)[0] for term in signings(unsigned, subject)]
    assert [any(op == Op.ABS for op, _ in program) for program in programs] == [True, False]


def lorentz(rows, flaw=0.0):
    view = simulate("m/sqrt(1 - v**2/c**2)", {"m": (1, 5), "v": (1, 2), "c": (3, 10)}, {}, 1, rows, noise=0.02)[0]
    views = mvsr.Views({0: mvsr.View(view.X, view.y + flaw * np.sin(40 * view.X[:, 0]))}, ["m", "v", "c"])
    start = ["m/cos(A*v/c)", "m/sqrt(1 - v**2/c**2)"]
    return search(views, 100, operators=["-", "/", "sqrt", "square", "cos"], start=start)


def test_many_rows_refute_a_shorter_formula_unless_every_formula_leaves_streaks(tmp_path):
    assert "cos" in str(lorentz(10_000, flaw=0.02).best.model)
    lorentz(10_000).save(tmp_path / "r.json")
    first, *others = mvsr.load(tmp_path / "r.json").top(8)
    assert "sqrt" in str(first.model) and first.score < min(fit.score for fit in others)


def test_sketches_keep_to_the_operators_and_the_limits():
    views = problem("a*sqrt(b)*exp(-c/d)").views(0, 1, 100)
    result = search(views, 30_000, operators=["+", "*", "/"], max_size=11, max_params=1)
    allowed = {Op.ADD, Op.MUL, Op.DIV, Op.INPUT, Op.PARAM, Op.NUMBER}
    assert all({op for op, _ in c.program} <= allowed and c.size <= 11 and c.n_params <= 1 for c in result.candidates)


def test_awkward_columns_do_not_stop_a_search():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=(90, 15)), np.zeros(90), np.ones(90), rng.integers(0, 2, 90)])
    best = search([(X, X[:, 3] * X[:, 14] ** 2), (X, np.zeros(90))], 20_000).best
    assert best.scores.r2.iloc[0] > 0.9999


def test_a_sketch_that_is_too_large_for_a_formula_is_passed_over(monkeypatch):
    huge = (Node(Op.PARAM), *(node for p in range(1, 200) for node in (Node(Op.PARAM, p), Node(Op.ADD))))
    monkeypatch.setattr(scouting, "written", offered := mock.Mock(return_value=(huge, np.ones((1, 200)))))
    assert search(problem("a*b").views(0, 1, 100, 0.1), 8000).best.size == 3 and offered.called


def test_a_program_comes_back_from_a_sketch_as_the_same_function():
    views = simulate("a*b", dict.fromkeys("ab", (0.3, 2)), {}, views=1)
    subject, checked = Subject.of(list(views.values()), np.arange(1)), 0
    inputs = [Term(np.exp([centre]), row, loose=0) for centre, row in zip(subject.centres, np.eye(2), strict=True)]
    ordinary = {Op.INPUT, Op.PARAM, Op.NUMBER, Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.SQUARE, Op.EXP, Op.SIN, Op.NEG}
    for program, X, values in seeded_programs(1500):
        sizes = (np.abs(evaluate(part, X, values)) for part in subprograms(program))
        if {op for op, _ in program} <= ordinary and all(1e-9 < size.min() <= size.max() < 1e9 for size in sizes):
            back, numbers = written(sketched(program, inputs, values[None]), subject, 1e-12)
            np.testing.assert_allclose(evaluate(back, X, numbers[0]), evaluate(program, X, values), rtol=1e-7)
            checked += 1
    assert checked > 100


def test_the_default_size_grows_with_the_inputs():
    sizes = [search([(np.eye(9, n), np.arange(9))], 1).settings.max_size for n in (1, 2, 4, 9)]
    assert sizes == [20, 20, 28, 40]


RELATIVISTIC = Problem("m/sqrt(1 - v**2/c**2)", {"m": (1, 5), "v": (1e5, 1e6), "c": (2e8, 4e8)})
PLANCK = Problem("1/(exp(x/T) - 1)", {"x": (1e-6, 1e-5), "T": (1, 5)})


@pytest.mark.parametrize(
    ("law", "formula", "values", "verdict"),
    [
        (RELATIVISTIC, "m*c/sqrt((c - v)*(c + v))", [], True),
        (RELATIVISTIC, "A*m/sqrt(B - v**2/c**2)", [1.01, 0.98], True),
        (RELATIVISTIC, "m*(1 + A*v**2/c**2)", [0.5], False),
        (RELATIVISTIC, "m/cos(v/c)", [], False),
        (RELATIVISTIC, "m*(1 + v**2/c**2/2 + A*v**4/c**4)", [0.375], False),
        (RELATIVISTIC, "m/sqrt(1 - v**2/c**2) + A*v", [1e-12], False),
        (PLANCK, "exp(-x/T)/(1 - exp(-x/T))", [], True),
        (PLANCK, "T/x - 1/2 + x/T/12", [], False),
    ],
)
def test_the_judge_tells_a_law_from_an_impostor(law, formula, values, verdict):
    assert is_law(law, mvsr.Model.parse(formula, list(law.inputs)), np.array(values, float), {}) == verdict
