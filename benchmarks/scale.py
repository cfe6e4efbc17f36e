"""The paper's exact problems, scaling, fitting and memory. Run it on an idle machine."""

import argparse
import json
import resource
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from common import write_table
from scipy.optimize import curve_fit

import mvsr
from mvsr import datasets, preprocessing, synthetic
from mvsr.grid import refit_error

Row = tuple[str, float, str]
SHAPES = {
    "10 views": (10, 100, 1),
    "480 views": (480, 100, 1),
    "100 rows": (4, 100, 1),
    "100,000 rows": (4, 100_000, 1),
    "1 input": (6, 200, 1),
    "100 inputs": (6, 200, 100),
}


def seconds(call: Callable[[], Any], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def python(*words: str) -> str:
    return subprocess.check_output([sys.executable, *words], text=True, stderr=subprocess.DEVNULL)


def peaks(views: int, rows: int, inputs: int) -> mvsr.Views:
    ranges = {"A": (1, 5), "B": (0.3, 1.5), "C": (3, 7)}
    spans = {f"x{i}": (0, 10) for i in range(inputs)}
    return synthetic.simulate("A/(B + (x0 - C)**2)", spans, ranges, views, rows, noise=0.02)


def one_search(shape: str, limit: float) -> dict[str, Any]:
    """Run in a process of its own, so that its peak memory is its own."""
    mvsr.search(peaks(2, 20, 1), max_evaluations=100, progress=False)
    views, start = peaks(*SHAPES[shape]), time.perf_counter()
    result = mvsr.search(views, time_limit=limit, n_jobs=1, progress=False)
    elapsed, memory = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return {"seconds": elapsed, "evaluations": result.evaluations, "MB": memory, "best": str(result.best.model)}


def scaling() -> Iterator[Row]:
    for shape in SHAPES:
        run = json.loads(python(__file__, "--one", shape, "3"))
        yield f"{shape}: cost of a candidate", 1e6 * run["seconds"] / run["evaluations"], "µs"
        yield f"{shape}: length of a 3 s search", run["seconds"], "s"
        yield f"{shape}: peak memory", run["MB"], "MB"
        print(shape, run["best"])


def memory() -> Iterator[Row]:
    for limit in (10, 600):
        yield (
            f"peak memory of a {limit} s search",
            json.loads(python(__file__, "--one", "10 views", str(limit)))["MB"],
            "MB",
        )


def exact() -> Iterator[Row]:
    runs = [
        mvsr.search(synthetic.benchmark("f1"), time_limit=2, known=False, seed=seed, progress=False)
        for seed in range(20)
    ]
    yield "f1 fitted exactly in 2 s", sum(r.best.scores.mse.max() < 1e-16 for r in runs), "of 20 seeds"
    options = {"max_size": 25, "max_params": 5, "time_limit": 60, "progress": False}
    operators = synthetic.paper_operators("f2")
    runs = [mvsr.search(synthetic.benchmark("f2", seed=seed), operators, seed=seed, **options) for seed in range(10)]
    yield "f2 fitted exactly in 60 s", sum(r.best.scores.mse.max() < 1e-16 for r in runs), "of 10 seeds"
    yield "f2: median length of the search", np.median([r.seconds for r in runs]), "s"


def operon() -> Iterator[Row]:
    """The paper's claim on f1: a multi-view answer refits all four views, and a single-view answer does not."""
    views = synthetic.benchmark("f1")
    paper = {"preset": "paper", "max_params": 16}
    cases = [("all views, default settings", views, {}), ("all views, the paper's settings", views, paper)]
    for label, searched, options in [*cases, *((f"{name} alone", views.select([name]), paper) for name in views)]:
        runs = [mvsr.search(searched, engine="operon", seed=seed, progress=False, **options) for seed in range(10)]
        exact = sum(refit_error(run.best.model, views) < 1e-12 for run in runs)
        yield f"f1 refitted exactly, from {label}", exact, "of 10 seeds"


def histograms() -> mvsr.Views:
    return preprocessing.return_histograms(datasets.load("stock_prices", preprocessing.unseen_companies()))


def scipy_fit(function: Any, view: mvsr.View, start: Any) -> Any:
    try:
        return curve_fit(function, view.X[:, 0], view.y, start)[0]
    except RuntimeError:  # It did not converge.
        return start


def fitting() -> Iterator[Row]:
    """SciPy gets a hand-written function and a good start; mvsr gets text and none."""
    views = histograms()
    cases = {
        "A*exp(-B*abs(x)**C)": (lambda x, a, b, c: a * np.exp(-b * np.abs(x) ** c), (10, 100, 1)),
        "A*B**2/(x**2 + B**2)": (lambda x, a, b: a * b**2 / (x**2 + b**2), (10, 0.01)),
    }
    for text, (function, start) in cases.items():

        def loop(function: Any = function, start: Any = start) -> list[Any]:
            return [scipy_fit(function, view, start) for view in views.values()]

        theirs = [np.mean((function(v.X[:, 0], *p) - v.y) ** 2) for v, p in zip(views.values(), loop(), strict=True)]
        yield (
            f"{text}: views fitted worse than by curve_fit",
            (mvsr.fit(text, views, loss="mse").scores.mse > np.multiply(theirs, 1 + 1e-6)).sum(),
            "of 480",
        )
        yield f"{text}: curve_fit loop", 1e3 * seconds(loop, 5), "ms"
        for loss in ("mse", "auto"):
            once = partial(mvsr.fit, text, views, loss=loss)
            yield f"{text}: fit, loss={loss}", 1e3 * seconds(lambda once=once: once().values, 15), "ms"


PARTS = {part.__name__: part for part in (exact, operon, scaling, fitting, memory)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=" ".join(PARTS))
    parser.add_argument("--one", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if options.one:
        print(json.dumps(one_search(options.one[0], float(options.one[1]))))
    else:
        for part in options.parts:
            table = pd.DataFrame(PARTS[part](), columns=["measure", "value", "unit"]).assign(part=part)
            print(table.to_string())
            write_table(table, "scale", ["part"])
