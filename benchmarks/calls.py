"""Each public call and the command, on small and large inputs, beside release 0.1.0. About 10 minutes."""

import json
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from common import RESULTS, answer, checkouts

import mvsr
import mvsr.synthetic

FORMULA = "A*exp(-k*x)/(1 + b*x) + C"
SHAPES = {"5 views of 25 rows": (5, 25), "2,000 views of 40 rows": (2000, 40), "4 views of 50,000 rows": (4, 50_000)}


def write_views(folder: Path, count: int, rows: int) -> pd.DataFrame:
    """A file for each view. Returns the temperature that set each one's rate."""
    rng = np.random.default_rng(0)
    conditions = pd.DataFrame({"T": rng.uniform(280, 340, count)}, [f"run{i}" for i in range(count)])
    for name, temperature in conditions["T"].items():
        x = np.sort(rng.uniform(0, 8, rows))
        y = rng.uniform(2, 6) * np.exp(-300 * np.exp(-2000 / temperature) * x) / (1 + 2 * x) + rng.uniform(0.1, 1)
        pd.DataFrame({"x": x, "y": y + rng.normal(0, 0.005, rows)}).to_csv(folder / f"{name}.csv", index=False)
    return conditions


def steps(folder: Path, saved: Path, conditions: pd.DataFrame) -> dict[str, tuple[Callable, Callable]]:
    """For each call: what makes its subject afresh, so that nothing is remembered, and the call itself."""
    views, grid = mvsr.read_views(folder), np.linspace(0, 8, 100)
    first = next(iter(views))
    X, y = (np.concatenate([getattr(view, name) for view in views.values()]) for name in "Xy")
    groups = np.repeat(np.arange(len(views)), [len(view) for view in views.values()])

    def search() -> mvsr.SearchResult:
        return mvsr.search(views, max_evaluations=10_000, progress=False)

    @cache
    def estimator() -> mvsr.MultiViewRegressor:
        return mvsr.MultiViewRegressor(max_evaluations=10_000).fit(X, y, groups)

    def command(*words: str) -> None:
        script = "import sys, mvsr.cli; sys.exit(mvsr.cli.main())"
        subprocess.run([sys.executable, "-P", "-c", script, *words], check=True, capture_output=True)

    on_nothing = {
        "read_views": lambda: mvsr.read_views(folder),
        "search, 10,000 candidates": search,
        "fit": lambda: mvsr.fit(FORMULA, views).values,
        "fit, shared": lambda: mvsr.fit(FORMULA, views, shared="b").values,
        "fit, robust": lambda: mvsr.fit(FORMULA, views, loss="robust").values,
        "compare": lambda: mvsr.compare([FORMULA, "A*exp(-k*x) + C", "A/(1 + b*x)"], views),
        "mvsr fit, whole process": lambda: command("fit", FORMULA, str(folder)),
        "mvsr search --time-limit 1, whole process": lambda: command("search", str(folder), "--time-limit", "1"),
    }
    on_fit = {
        "errors": lambda fit: fit.errors,
        "print": repr,
        "report": lambda fit: fit.report(),
        "to_latex": lambda fit: fit.to_latex(),
        "minos, one view": lambda fit: fit.minos(first),
        "band": lambda fit: fit.band(grid, first),
        "predict, each view": lambda fit: [fit.predict(grid, name) for name in views],
        "plot": lambda fit: fit.plot().figure.canvas.draw(),
        "derive": lambda fit: fit.derive("log(2)/k"),
        "residuals": lambda fit: fit.residuals,
        "population": lambda fit: fit.population(),
        "sharing": lambda fit: fit.sharing(),
    }
    on_result = {
        "print": repr,
        "table": lambda result: result.table(),
        "top": lambda result: result.top(),
        "validate": lambda result: result.validate(views),
        "plot": lambda result: result.plot().figure.canvas.draw(),
        "save": lambda result: result.save(saved),
    }
    found = {name: (list, lambda _, call=call: call()) for name, call in on_nothing.items()}
    found |= {f"Fit: {name}": (lambda: mvsr.fit(FORMULA, views), call) for name, call in on_fit.items()}
    found |= {f"SearchResult: {name}": (search, call) for name, call in on_result.items()}
    return found | {
        "load": (list, lambda _: mvsr.load(saved)),
        "MultiViewRegressor: predict": (estimator, lambda model: model.predict(X, groups)),
        "explain": (lambda: mvsr.fit(FORMULA, views.with_covariates(conditions)), lambda fit: mvsr.explain(fit)),
    }


def measure(count: int, rows: int) -> dict[str, Any]:
    """The seconds of each call that this release has. One that is quick is run twice, and the better counts."""
    found = {}
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryDirectory() as out:
        conditions = write_views(Path(data), count, rows)
        for name, (subject, call) in steps(Path(data), Path(out, "result.json"), conditions).items():
            times = []
            try:
                while len(times) < 2 and (count < 10 and rows < 100 or sum(times) < 3):
                    thing, began = subject(), time.perf_counter()
                    call(thing)
                    times.append(time.perf_counter() - began)
            except AttributeError:
                if hasattr(mvsr, "explain"):
                    raise
            plt.close("all")
            found[name] = min(times, default=None)
    return found


if __name__ == "__main__":
    if sys.argv[1:]:
        warnings.simplefilter("ignore")
        plt.switch_backend("Agg")
        print(json.dumps(measure(*SHAPES[sys.argv[1]])))
    else:
        folders = checkouts()
        runs = {shape: {r: answer(folder, __file__, shape) for r, folder in folders.items()} for shape in SHAPES}
        table = pd.concat({shape: pd.DataFrame(run) for shape, run in runs.items()}, names=["data", "call"])
        table.to_csv(RESULTS / "calls.csv", float_format="%.3g")
        print(table.to_string())
