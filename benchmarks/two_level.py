"""Laws whose parameters follow from covariates, and how well each route predicts a condition that was never measured.

The laws are in two_level.csv (model-labelled). Those that are held out were not looked at while `explain` was made.
About half an hour on two cores.
"""

import time
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from common import grid_parser, write_table

import mvsr
from mvsr.experiments import run_grid

LAWS = pd.read_csv(Path(__file__).with_suffix(".csv"), index_col="name")
ROWS, BEYOND, CANDIDATES = 25, 0.6, 100_000


class Experiment(NamedTuple):
    views: mvsr.Views
    x: np.ndarray
    new: dict[str, float]  # The first covariate is beyond its range, and the others are in the middle of theirs.
    truth: np.ndarray


def computed(text: str, **values: Any) -> Any:
    names = ["x", *(name for name in values if name != "x")]
    model = mvsr.Model.parse(f"x + ({text})", names)
    return model.function()(np.array(np.broadcast_arrays(*(values[name] for name in names)))) - values["x"]


def curve(name: str, x: np.ndarray, covariates: dict[str, float], factor: float = 1.0) -> np.ndarray:
    pairs = (relation.strip().split("=") for relation in LAWS.relations[name].split(";"))
    values = {key: computed(text, x=np.zeros(1), **covariates).item() for key, text in pairs}
    values[next(iter(values))] *= factor
    model = mvsr.Model.parse(LAWS.formula[name])
    return model.function()(x, *(values[key] for key in model.parameters))


def experiment(name: str, seed: int, spread: float = 0.0) -> Experiment:
    """6 to 12 views with 1 to 3% noise, which is by turns a share of each value and of the view's root mean square.

    With a `spread`, the first parameter also differs at random among the views.
    """
    rng = np.random.default_rng([LAWS.index.get_loc(name), seed])
    count, noise = rng.integers(6, 13), rng.uniform(0.01, 0.03)
    ranges = {key: (float(low), float(high)) for key, low, high in map(str.split, LAWS.covariates[name].split(";"))}
    columns = {
        key: rng.permutation(np.linspace(*ends, count) + rng.uniform(0, 0.3, count) * np.ptp(ends) / count)
        for key, ends in ranges.items()
    }
    table = pd.DataFrame(columns | {"decoy": rng.uniform(1, 10, count)})
    x, views = np.linspace(*map(float, LAWS.x[name].split()), ROWS), {}
    for key, row in table.iterrows():
        y = curve(name, x, row.to_dict(), rng.lognormal(0, spread) if spread else 1.0)
        size = np.abs(y) if (LAWS.index.get_loc(name) + seed) % 2 else np.sqrt(np.mean(y**2))
        views[key] = mvsr.View(x, rng.normal(y, noise * size))
    first = table.iloc[:, 0]
    new = table.mean().to_dict() | {first.name: first.max() + BEYOND * np.ptp(first)}
    return Experiment(mvsr.Views(views, ["x"], covariates=table), x, new, curve(name, x, new))


def judged(law: mvsr.Fit, predicted: np.ndarray, data: Experiment) -> dict[str, Any]:
    error = np.linalg.norm(predicted - data.truth) / np.linalg.norm(data.truth)
    return {"error": np.nan_to_num(error, nan=np.inf), "decoy": "decoy" in str(law.model), "formula": str(law.model)}


def explained(name: str, seed: int, searched: bool, spread: float = 0.0) -> dict[str, Any]:
    data, began = experiment(name, seed, spread), time.perf_counter()
    if searched:
        fit = mvsr.search(data.views, max_evaluations=CANDIDATES, seed=seed, progress=False).best
    else:
        fit = mvsr.fit(LAWS.formula[name], data.views, seed=seed)
    middle, law = time.perf_counter(), mvsr.explain(fit, seed=seed)
    ended, predicted = time.perf_counter(), law.predict(data.x, covariates=data.new)
    inside = np.abs(predicted - data.truth) <= law.band(data.x, covariates=data.new, cl=0.95)
    return judged(law, predicted, data) | {
        "decoy": law.relations.covariates.str.contains("decoy").any(),
        "own": law.n_params,
        "covered": inside.mean(),
        "seconds": ended - began,
        "explaining": ended - middle,
    }


def pooled(name: str, seed: int) -> dict[str, Any]:
    """All the rows as one view, with the covariates as inputs, and room for the longest of the laws."""
    data, began = experiment(name, seed), time.perf_counter()
    rows = [pd.DataFrame({"x": data.x, **data.views.covariates.loc[key], "y": v.y}) for key, v in data.views.items()]
    options = {"max_params": 6, "max_size": 30, "max_evaluations": 10 * CANDIDATES, "seed": seed, "progress": False}
    law = mvsr.search(pd.concat(rows), **options).best
    seconds = time.perf_counter() - began
    return judged(law, law.predict(pd.DataFrame({"x": data.x, **data.new})), data) | {"seconds": seconds}


METHODS = {
    "fit, then explain": partial(explained, searched=False),
    "search, then explain": partial(explained, searched=True),
    "fit, then explain; one parameter scatters": partial(explained, searched=False, spread=0.2),
}

if __name__ == "__main__":
    options = grid_parser(__doc__, seeds=3).parse_args()
    problems, cells = {name: name for name in LAWS.index}, options.cells / "two_level"
    ours = run_grid(METHODS, problems, options.seeds, cells)
    table = pd.concat([ours, run_grid({"pooled search": pooled}, problems, 1, cells)])
    write_table(table.assign(group=table.problem.map(LAWS.group)).rename(columns={"problem": "law"}), "two_level")
