import importlib.util

import numpy as np
import pytest

import mvsr
from mvsr.formulas.programs import Node
from mvsr.operators import OPERATORS, Op
from mvsr.synthetic import simulate

needs_operon = pytest.mark.skipif(not importlib.util.find_spec("pyoperon"), reason="pyoperon has no wheel here")


def slow(*values):
    """A case that runs only with -m slow."""
    return pytest.param(*values, marks=pytest.mark.slow)


def seeds(count):
    """For a costly test: the first seed always, and the others with -m slow."""
    return pytest.mark.parametrize("seed", [0, *map(slow, range(1, count))])


def search(views, evaluations=12_000, **options):
    """A search that has to find its law, unless it is told to use the known ones."""
    return mvsr.search(views, max_evaluations=evaluations, progress=False, **{"known": False} | options)


def decays(noise=0.0, seed=0, **options):
    return simulate("A*exp(-B*x)", {"x": (0, 5)}, {"A": (1.1, 4), "B": (0.3, 1.4)}, noise=noise, seed=seed, **options)


def pairs(views):
    return [(view.X, view.y) for view in views.values()]


def renumbered(program):
    used = sorted({node.arg for node in program if node.op == Op.PARAM})
    return tuple(Node(Op.PARAM, used.index(node.arg)) if node.op == Op.PARAM else node for node in program)


def random_program(rng, depth, params=5):
    if depth == 0 or rng.random() < 0.1:
        kind = rng.choice([Op.INPUT, Op.PARAM, Op.NUMBER], p=[0.45, 0.4, 0.15])
        return (Node(Op(kind), float(rng.integers(params if kind == Op.PARAM else 2) + (kind == Op.NUMBER))),)
    op = OPERATORS[rng.choice([*OPERATORS, *"+-*/" * 2])]
    return (*(node for _ in range(op.arity) for node in random_program(rng, depth - 1, params)), Node(op.code))


def seeded_programs(count, depth=3):
    """Random programs, each with inputs and values at which to run it."""
    for seed in range(count):
        rng = np.random.default_rng(seed)
        program = renumbered(random_program(rng, depth))
        k = len({node.arg for node in program if node.op == Op.PARAM})
        yield program, rng.uniform(0.3, 2, (2, 11)), rng.uniform(0.3, 2, k)
