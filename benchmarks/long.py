"""How often `best` is a long law, with no named laws and 10 s on one core for each. About 45 minutes on two cores."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from common import grid_parser, write_table
from long_problems import TABLES, Problem, is_law, units_of

import mvsr
from mvsr.experiments import run_grid
from mvsr.operators import DEFAULT_OPERATORS

OPTIONS = {"operators": [*DEFAULT_OPERATORS, "sin", "cos", "tanh"], "max_size": 40, "max_params": 6, "known": False}


class Setting(NamedTuple):
    table: str
    rows: int
    noise: float = 0.0
    views: int = 1
    irrelevant: int = 0
    has_units: bool = False
    seeds: int = 1


SETTINGS = {
    "Feynman": Setting("feynman", 10_000),
    "Feynman, units": Setting("feynman", 10_000, has_units=True),
    "Feynman, noise 0.01": Setting("feynman", 10_000, 0.01),
    "Feynman, noise 0.1": Setting("feynman", 10_000, 0.1),
    "FastSRB": Setting("fastsrb", 200),
    "FastSRB, irrelevant inputs": Setting("fastsrb", 200, irrelevant=3),
    "Class SR, noise 0.01": Setting("class_sr", 100, 0.01, 10, seeds=3),
    "Class SR, noise 0.1": Setting("class_sr", 100, 0.1, 10, seeds=3),
    "Own laws": Setting("long_laws", 200),
}


def attempt(seconds: float, case: tuple[str, str, int], seed: int) -> dict[str, Any]:
    (title, name, repeat), setting = case, SETTINGS[case[0]]
    problem, seed = Problem.named(setting.table, name, setting.irrelevant), setting.seeds * seed + repeat
    count = 4 if problem.parameters and setting.views == 1 else setting.views
    units = units_of(name) if setting.has_units else None
    views = problem.views(seed, count, setting.rows, setting.noise, units=units)
    options = OPTIONS | {"pure_constants": setting.has_units, "seed": seed, "n_jobs": 1, "progress": False}
    result = mvsr.search(views, time_limit=seconds, **options)

    def holds(fit: mvsr.Fit) -> bool:
        return is_law(problem, fit.model, fit.values.to_numpy()[0], problem.values(seed, 0))

    row, is_best = TABLES[setting.table].loc[name], holds(result.best)
    return {
        "setting": title,
        "law": name,
        "group": row.get("group", row.get("level", "")),
        "views": count,
        "found": is_best,
        "on_front": is_best or any(map(holds, result.front)) if setting.table == "class_sr" else np.nan,
        "seconds": result.seconds,
        "formula": str(result.best.model),
    }


def measure(cases: list[tuple[str, str, int]], seconds: float, seeds: Any, folder: Any) -> pd.DataFrame:
    attempt(1, ("Feynman, units", "I.34.1", 0), 0)  # Any compiling is done here, once.
    problems = {" ".join(map(str, case)): case for case in cases}
    table = run_grid({"mvsr": partial(attempt, seconds)}, problems, seeds, folder)
    return table.drop(columns=["method", "problem"])


if __name__ == "__main__":
    options = grid_parser(__doc__, seeds=1).parse_args()
    cases = [
        (title, name, repeat)
        for title, setting in SETTINGS.items()
        for name in TABLES[setting.table].index
        for repeat in range(setting.seeds)
    ]
    table = measure(cases, 10, options.seeds, options.cells)
    write_table(table, "long")
    print(table.groupby(["setting", "group"], sort=False).found.agg(["sum", "count"]))
