"""Recovery as the data get worse, and whether `support` can be believed."""

from typing import Any, NamedTuple

import numpy as np
from laws import LAWS, is_law, law_operators, law_views

import mvsr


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
]


def noisy(view: mvsr.View, rung: Rung, rng: np.random.Generator) -> mvsr.View:
    """Even noise is a share of the view's spread. The other kinds are that share of |y| where |y| is its mean."""
    size, mean = np.abs(view.y), np.abs(view.y).mean()
    shapes = {"even": view.y.std(), "proportional": size, "count-like": np.sqrt(size * mean)}
    sigma = rung.noise * (shapes | {"mixed": np.hypot(size, 0.1 * mean)})[rung.kind.split()[0]]
    return mvsr.View(view.X, rng.normal(view.y, sigma), sigma if rung.kind.endswith("bars") else None)


def climb(problem: tuple[str, Rung], seed: int, **options: Any) -> dict[str, Any]:
    name, rung = problem
    data_seed = 1000 * LAWS.index.get_loc(name) + seed
    exact, rng = law_views(name, 0.0, data_seed, views=rung.views, rows=rung.rows), np.random.default_rng(data_seed)
    views = mvsr.Views({key: noisy(view, rung, rng) for key, view in exact.items()}, exact.inputs)
    result = mvsr.search(views, law_operators(name), known=False, seed=seed, progress=False, **options)
    table = result.table()
    return {
        "law": name,
        **rung._asdict(),
        "recovered": is_law(result.best, name, data_seed),
        "support": table.support[table.best].item(),
        "chosen_noise": result.best.noise.split(" (")[0],
        "formula": str(result.best.model),
    }
