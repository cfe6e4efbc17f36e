"""Textbook laws as recovery problems, and the test of whether a search recovered one."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import sympy

import mvsr
from mvsr.operators import DEFAULT_OPERATORS
from mvsr.synthetic import simulate

LAWS = pd.read_csv(Path(__file__).with_name("laws.csv"), index_col="name")
NOISE = {"exact": 0.0, "noisy": 0.01, "uneven": np.geomspace(0.01 / 10**0.5, 0.01 * 10**0.5, 6)}
# Laws whose parameters cannot absorb a change of units keep that axis as it is.
FIXED_X = {"pendulum_energy", "malus"}
FIXED_Y = {"stray_light", "fermi_dirac", "weibull_cdf"}


def _ranges(text: str) -> dict[str, Any]:
    return {name: tuple(map(float, span.split(":"))) for name, span in (item.split("=") for item in text.split())}


def law_views(name: str, noise: Any, seed: int, scales: tuple[float, float] = (1, 1), **sizes: int) -> mvsr.Views:
    law = LAWS.loc[name]
    views = simulate(law.formula, _ranges(law.inputs), _ranges(law.parameters), noise=noise, seed=seed, **sizes)
    return mvsr.Views({key: mvsr.View(v.X * scales[0], v.y * scales[1]) for key, v in views.items()}, views.inputs)


def law_operators(name: str) -> list[str]:
    formula = LAWS.formula[name]
    return [*DEFAULT_OPERATORS, *["sin", "cos"] * ("sin" in formula or "cos" in formula)]


def is_law(best: mvsr.Fit, name: str, data_seed: int, scales: tuple[float, float] = (1, 1)) -> bool:
    """Whether a formula has no more parameters than the law, and fits fresh exact views of it."""
    try:
        miss = 1 - mvsr.fit(best.model, law_views(name, 0.0, data_seed + 500, scales), loss="mse").scores.r2.min()
    except ValueError:
        return False
    return bool(miss < 1e-9 and len(best.model.parameters) <= len(LAWS.parameters[name].split()))


def recover(name: str, seed: int, condition: str, **options: Any) -> dict[str, Any]:
    """Search for a law. `condition` is a key of NOISE, perhaps followed by " rescaled"."""
    law, (noise, _, rescaled) = LAWS.loc[name], condition.partition(" ")
    data_seed = 1000 * LAWS.index.get_loc(name) + seed
    x_scale, y_scale = 10 ** np.random.default_rng(data_seed).uniform(-15, 15, 2) if rescaled else (1, 1)
    scales = (1 if name in FIXED_X else x_scale, 1 if name in FIXED_Y else y_scale)
    views = law_views(name, NOISE[noise], data_seed, scales)
    unaided = {"known": False} if hasattr(mvsr.SearchResult, "known") else {}  # releases.py also runs 0.1.0.
    result = mvsr.search(views, law_operators(name), **unaided, seed=seed, progress=False, **options)
    textbook = mvsr.Model.parse(law.formula, views.inputs)
    return {
        "recovered": is_law(result.best, name, data_seed, scales),
        "extra_operations": int(sympy.count_ops(result.best.model.expr) - sympy.count_ops(textbook.expr)),
        "formula": str(result.best.model),
        "evaluations": result.evaluations,
        "seconds": result.seconds,
    }
