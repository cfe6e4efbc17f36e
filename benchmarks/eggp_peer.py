"""eggp 1.0.16 as a peer. It is GPL, so it is installed for the benchmarks alone."""

import contextlib
import re
import tempfile
import time
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import numpy as np

from mvsr.formulas.programs import Node, evaluate, from_sympy
from mvsr.formulas.text import parse
from mvsr.operators import Op

NAMES = {"+": "add", "-": "sub", "*": "mul", "/": "div", "pow": "power"}


def _predict(code: str, theta: str, X: np.ndarray) -> np.ndarray:
    """Evaluate eggp's NumPy text with our own parser."""
    text = re.sub(r"([xt])\[(?::, )?(\d+)\]", r"\1\2", code).replace("np.", "")
    values = [float(value) for value in theta.split(";") if value]
    leaves = {f"x{i}": Node(Op.INPUT, i) for i in range(X.shape[1])}
    leaves |= {f"t{i}": Node(Op.PARAM, i) for i in range(len(values))}
    return evaluate(from_sympy(parse(text), leaves), X.T, values)


def _search(problem: dict[str, Any], population: int, seconds: int) -> dict[str, Any]:
    import eggp

    views = list(problem["views"].values())
    regressor = eggp.EGGP(
        gen=10**6,
        nPop=population,
        maxSize=problem["max_size"],
        nParams=problem["max_params"],
        nonterminals=",".join(NAMES.get(name, name) for name in problem["operators"]),
        max_time=seconds + 5,  # It stops five seconds early.
    )
    start, cpu = time.perf_counter(), time.process_time()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        regressor.fit_mvsr([view.X for view in views], [view.y for view in views])
    timing = {"seconds": time.perf_counter() - start, "cpu_seconds": time.process_time() - cpu}
    errors = {}
    for _, rows in regressor.results.groupby("id"):
        worst = [
            np.mean((_predict(row.Numpy, row.theta, views[row.view].X) - views[row.view].y) ** 2)
            for row in rows.itertuples()
        ]
        errors[rows.Numpy.iloc[0]] = np.nan_to_num(np.max(worst), nan=np.inf, posinf=np.inf)
    formula = min(errors, key=errors.__getitem__)
    return {"error": errors[formula], "formula": formula, **timing}


def run_eggp(problem: dict[str, Any], seed: int, population: int, seconds: int) -> dict[str, Any]:
    """The lowest worst-view MSE on eggp's front. eggp takes no seed, so seeds are just repeats.

    It sometimes aborts its process, so it gets one of its own, and another try.
    """
    for crashes in range(4):
        with contextlib.suppress(BrokenProcessPool), ProcessPoolExecutor(1, get_context("spawn")) as pool:
            return pool.submit(_search, problem, population, seconds).result() | {"crashes": crashes}
    raise RuntimeError("eggp aborted four times")
