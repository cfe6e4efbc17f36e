"""How often 95% intervals hold the truth, for each loss, kind of parameter and length of view. About 10 minutes."""

import warnings
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from common import grid_parser, write_table

import mvsr
from mvsr.experiments import run_grid

VIEWS = (3, 6, 20)
LAWS = {"A*exp(-B*x)": 0.0, "A*exp(-B*x) + C": 0.3}


class Cell(NamedTuple):
    loss: str
    noise: str
    bars: str
    parameters: str
    rows: int


KINDS = [
    *product(["auto", "mse", "nmse", "robust"], ["even"], ["none", "true"]),
    *[("auto", "proportional", "none"), ("relative", "proportional", "none")],
    *[("sqrt", "count-like", "none"), ("poisson", "Poisson", "none")],
    *[("auto", "even", "ten times too small"), ("robust", "heavy-tailed", "none")],
]
CELLS = [Cell(*kind, parameters, rows) for kind in KINDS for parameters in ("own", "shared") for rows in (5, 10, 40)]


def measured(f: np.ndarray, level: float, cell: Cell, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Noisy targets, and their error bars if the cell has some."""
    if cell.noise == "Poisson":
        return (rng.poisson(f).astype(float),)
    sigma = level * {"proportional": 2 * f, "count-like": np.sqrt(200 * f)}.get(cell.noise, np.full(len(f), 150.0))
    sigma = sigma if cell.bars == "none" else sigma * np.resize([0.7, 1.0, 1.4], len(f))
    y = f + sigma * (rng.standard_t(3, len(f)) if cell.noise == "heavy-tailed" else rng.normal(size=len(f)))
    bars = {"none": (), "true": (sigma,), "ten times too small": (sigma / 10,)}[cell.bars]
    return y.clip(0) if cell.noise == "count-like" else y, *bars


def experiment(cell: Cell, number: int, seed: int) -> dict[str, Any]:
    """Whether the first view's intervals hold the truth. The law, the views and their noise levels take turns."""
    rng, views = np.random.default_rng([CELLS.index(cell), number, seed]), VIEWS[number % 3]
    (law, base), uneven = list(LAWS.items())[number // 3 % 2], number // 6 % 2
    x, heights = np.linspace(0, 4, cell.rows), rng.uniform(200, 400, views)
    rates = np.resize(rng.uniform(0.5, 0.9, 1 if cell.parameters == "shared" else views), views)
    levels = 0.02 * 3 ** (uneven * rng.uniform(-1, 1, views))
    curves = heights[:, None] * (np.exp(-rates[:, None] * x) + base)
    data = [(x, *measured(f, level, cell, rng)) for f, level in zip(curves, levels, strict=True)]
    fit = mvsr.fit(law, data, loss=cell.loss, shared=["B"] * (cell.parameters == "shared"), n_jobs=1)
    ends, middle = fit.minos(0, cl=0.95).loc[0], cell.rows // 2
    misses = pd.Series({"A": heights[0], "B": rates[0], "C": base * heights[0]})[ends.index] - ends.value
    held, half_life = (ends.lower <= misses) & (misses <= ends.upper), fit.derive("log(2)/B").iloc[0]
    off = np.abs(fit.predict(x, 0) - [curves[0], measured(curves[0], levels[0], cell, rng)[0]])[:, middle]
    return {
        "rate": held["B"],
        "others": held.drop("B").mean(),
        "half-life": half_life.low <= np.log(2) / rates[0] <= half_life.high,
        "band": off[0] <= fit.band(x, 0, cl=0.95)[middle],
        "prediction": off[1] <= fit.band(x, 0, prediction=True, cl=0.95)[middle],
        "rate within one error": abs(misses["B"]) <= fit.errors.B[0],
    }


def cover(cell: Cell, seed: int, experiments: int) -> dict[str, Any]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", mvsr.DataWarning)
        outcomes = pd.DataFrame([experiment(cell, number, seed) for number in range(experiments)])
    return cell._asdict() | {"experiments": experiments} | outcomes.mean().to_dict()


if __name__ == "__main__":
    parser = grid_parser(__doc__, seeds=1)
    parser.add_argument("--experiments", type=int, default=480)
    options = parser.parse_args()
    method = {"fit": partial(cover, experiments=options.experiments)}
    table = run_grid(
        method, {str(cell): cell for cell in CELLS}, options.seeds, options.cells / "coverage", progress=False
    )
    write_table(table.drop(columns=["method", "problem", "seed"]), "coverage")
