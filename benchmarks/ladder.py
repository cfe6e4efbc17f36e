"""Recovery as the data get worse, and whether `support` can be believed. About 8 minutes on two cores."""

from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from ablation import WHOLE, bests
from common import grid_parser, write_table
from laws import LAWS, is_law, law_operators, law_views

import mvsr
from mvsr.experiments import run_grid

CANDIDATES = 60_000


class Rung(NamedTuple):
    noise: float
    kind: str
    rows: int
    views: int


RUNGS = [
    *(Rung(level, "even", 60, 6) for level in (0.01, 0.05, 0.2, 0.5)),
    *(Rung(0.05, kind, 60, 6) for kind in ("proportional", "proportional with bars", "count-like", "mixed")),
    Rung(0.2, "proportional", 60, 6),
    *(Rung(0.05, "even", rows, 6) for rows in (15, 8)),
    *(Rung(0.05, "even", 15, views) for views in (24, 2, 1)),
    Rung(0.0, "even", 5, 1),
    Rung(3.0, "even", 250, 2),
    Rung(1000.0, "even", 60, 6),
]
HELD_OUT_RUNGS = [RUNGS[i] for i in (0, 4, 5, 9)]


def noisy(view: mvsr.View, rung: Rung, rng: np.random.Generator) -> mvsr.View:
    """Even noise is a share of the view's spread. The other kinds are that share of |y| where |y| is its mean."""
    size, mean = np.abs(view.y), np.abs(view.y).mean()
    shapes = {"even": view.y.std(), "proportional": size, "count-like": np.sqrt(size * mean)}
    sigma = rung.noise * (shapes | {"mixed": np.hypot(size, 0.1 * mean)})[rung.kind.split()[0]]
    return mvsr.View(view.X, rng.normal(view.y, sigma), sigma if rung.kind.endswith("bars") else None)


def climb(problem: tuple[str, Rung], seed: int, loss: str, known: bool) -> list[dict[str, Any]]:
    """A row for the criterion, and one for each term that is left out of it."""
    name, rung = problem
    data_seed = 1000 * LAWS.index.get_loc(name) + seed
    exact, rng = law_views(name, 0.0, data_seed, views=rung.views, rows=rung.rows), np.random.default_rng(data_seed)
    views = mvsr.Views({key: noisy(view, rung, rng) for key, view in exact.items()}, exact.inputs)
    options = {"loss": loss, "known": known, "max_evaluations": CANDIDATES, "seed": seed, "progress": False}
    result = mvsr.search(views, law_operators(name), **options)
    table, recovered = result.table(), cache(lambda fit: is_law(fit, name, data_seed))
    facts = {"law": name, "group": LAWS.group[name], **rung._asdict(), "chosen": result.best.noise.split(" (")[0]}
    return [
        facts
        | {"without": term, "recovered": recovered(best), "constant": best.size == 1, "formula": str(best.model)}
        | {"support": table.support[table.best].item()}
        for term, best in bests(result).items()
    ]


if __name__ == "__main__":
    parser = grid_parser(__doc__, seeds=1)
    options = parser.parse_args()
    plan = [(law, rung) for law in LAWS.index[LAWS.group == "added"] for rung in RUNGS]
    plan += [(law, rung) for law in LAWS.index[LAWS.group == "held out"] for rung in HELD_OUT_RUNGS]
    plain = [(law, rung) for law, rung in plan if rung == RUNGS[4]]
    named = [(law, rung) for law, rung in plan if rung in (RUNGS[0], RUNGS[9])]
    tables = [
        run_grid(
            {method: partial(climb, loss=loss, known=known)},
            {str(p): p for p in problems},
            options.seeds,
            options.cells / "ladder",
        )
        for method, loss, known, problems in [
            ("auto", "auto", False, plan),
            ("mse", "mse", False, plain),
            ("auto, known laws", "auto", True, named),
        ]
    ]
    table = pd.concat(tables).drop(columns="problem").rename(columns={"method": "loss"})
    write_table(table[table.without.fillna(WHOLE) == WHOLE].drop(columns="without"), "ladder")
    counts = table[table.loss == "auto"].groupby(["without", *Rung._fields], sort=False)[["recovered", "constant"]]
    write_table(counts.sum().assign(runs=counts.size(), failure="").reset_index(), "ladder_ablation")
