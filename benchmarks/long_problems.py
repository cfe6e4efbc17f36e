"""Long laws as problems, and the judge of whether a formula is the law.

The tables beside this file hold facts from elsewhere:

- feynman.csv: the 116 laws that SRBench scores, from Udrescu and Tegmark (2020) as PhySO lists them (MIT).
- fastsrb.csv: the same kind of laws with realistic ranges, from SRSD as revised in FastSRB (MIT; arXiv:2508.14481).
- class_sr.csv: the problems of Class Symbolic Regression (Tenachi et al.), from PhySO.

long_laws.csv is our own (model-labelled). A seeded draw set half of it aside before the search was written.
"""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import sympy
from scipy.optimize import least_squares

import mvsr
from mvsr.formulas.programs import evaluate

TABLES = {
    name: pd.read_csv(Path(__file__).with_name(f"{name}.csv"), index_col="name", keep_default_na=False)
    for name in ("feynman", "fastsrb", "class_sr", "long_laws")
}


def by_name(text: str) -> dict[str, list[str]]:
    return {name: fields.split(":") for name, fields in (item.split("=") for item in text.split())}


def units_of(name: str) -> dict[str, str]:
    """The units of a Feynman law's inputs and target."""
    row = TABLES["feynman"].loc[name]
    return {
        column: " ".join(f"{base}^{power}" for base, power in zip(["m", "s", "kg", "K", "V"], powers, strict=True))
        for column, powers in by_name(f"{row.units} target={row.output_units}").items()
    }


class Problem(NamedTuple):
    formula: str
    inputs: dict[str, tuple[float, float]]
    parameters: dict[str, tuple[float, float]] = {}
    sampling: dict[str, list[str]] = {}  # As in FastSRB; by default uniform

    @classmethod
    def named(cls, table: str, name: str, irrelevant: int = 0) -> "Problem":
        row = TABLES[table].loc[name]
        inputs, parameters = (
            {key: (float(low), float(high)) for key, (low, high) in by_name(row.get(column, "")).items()}
            for column in ("inputs", "parameters")
        )
        sampling = by_name(row.get("sampling", ""))
        for i in range(irrelevant):
            inputs[f"z{i}"], sampling[f"z{i}"] = (10.0 ** (i - 2), 10.0**i), ["log", "pos"]
        return cls(row.formula, inputs, parameters, sampling)

    def points(self, rng: np.random.Generator, rows: int) -> np.ndarray:
        columns = []
        for name, (low, high) in self.inputs.items():
            kind, sign = self.sampling.get(name, ("uni", "pos"))
            column = np.exp(rng.uniform(*np.log([low, high]), rows)) if kind == "log" else rng.uniform(low, high, rows)
            signs = rng.choice({"pos": [1], "neg": [-1], "pos_neg": [-1, 1]}[sign], rows)
            columns.append(signs * (np.rint(column) if kind == "int" else column))
        return np.column_stack(columns)

    def law(self, X: np.ndarray, values: dict[str, float]) -> np.ndarray:
        model = mvsr.Model.parse(self.formula, list(self.inputs))
        return evaluate(model.program, X.T, [values[name] for name in model.parameters])

    def values(self, seed: int, view: int) -> dict[str, float]:
        rng = np.random.default_rng([seed, view])
        return {name: rng.uniform(*ends) for name, ends in self.parameters.items()}

    def views(self, seed: int, count: int, rows: int, noise: float = 0.0, **described: Any) -> mvsr.Views:
        """The noise is a share of the root mean square of each view's target."""
        rng, views = np.random.default_rng(seed), {}
        for view in range(count):
            y = self.law(X := self.points(rng, 20 * rows), self.values(seed, view))
            X, y = (part[np.abs(y) < 1e100][:rows] for part in (X, y))
            views[view] = mvsr.View(X, y + rng.normal(0, noise * np.sqrt(np.mean(y**2)), len(y)))
        return mvsr.Views(views, list(self.inputs), "target", **described)


STRETCHES, SAME, NEEDLESS = (1, 3, 30, 1000), 1e-8, 1e-6


def _with_free_numbers(model: mvsr.Model) -> tuple[mvsr.Model, list[float]]:
    """A formula with a parameter for each number other than an exponent."""
    numbers: list[float] = []

    def freed(part: sympy.Expr) -> sympy.Expr:
        if part.is_number:
            numbers.append(float(part))
            return sympy.Symbol(f"_{len(numbers)}")
        if part.is_Pow and part.exp.is_number:
            return freed(part.base) ** part.exp
        return part.func(*map(freed, part.args)) if part.args else part

    expr = freed(model.expr)
    return mvsr.Model(expr, model.inputs, (*model.parameters, *(f"_{i + 1}" for i in range(len(numbers))))), numbers


def _refitted(problem: Problem, model: mvsr.Model, start: np.ndarray, truth: dict[str, float]) -> np.ndarray | None:
    """How much each value matters, once a formula has been fitted to the law; or None if it cannot be."""
    rng, f, values = np.random.default_rng(1), partial(evaluate, model.program), np.where(start, start, 1e-9)
    matter, typical = None, 0.0
    for stretch in STRETCHES:
        X = problem.points(rng, 600)
        X *= float(stretch) ** rng.uniform(-1, 1, X.shape)
        rough, X = problem.law(X, truth), X.astype(np.longdouble)
        y = problem.law(X, truth)
        steady = np.abs(rough - y) < 1e-7 * np.abs(y)  # Rows at which rounding moves the law say nothing.
        keep = steady & (np.abs(y) > 1e-200) & (np.isfinite(f(X.T, values)) | (stretch == 1))
        if steady.sum() <= len(values):
            continue
        X, y, origin = X[keep], y[keep], values
        if len(y) <= len(values):
            return None
        typical = np.median(np.abs(y)) if matter is None else typical
        size = np.abs(y) + typical * (1 if stretch == 1 else 1e-5)

        def misses(
            factors: np.ndarray, X: Any = X, y: Any = y, size: Any = size, origin: Any = origin, far: bool = stretch > 1
        ) -> Any:
            fitted = f(X.T, origin * factors)  # Beyond the data, a root may have lost a sign.
            return (
                np.nan_to_num(((np.abs(fitted) - np.abs(y)) if far else fitted - y) / size, nan=1)
                .clip(-1e3, 1e3)
                .astype(float)
            )

        factors = np.ones(len(values))
        if len(values):
            factors = least_squares(misses, factors, method="lm", xtol=1e-15, ftol=1e-15, gtol=1e-15, max_nfev=600).x
        if not np.quantile(np.abs(misses(factors)), 0.98) < SAME:
            return None
        values = origin * factors
        if matter is None:
            matter = np.array([np.abs(misses(factors * (1 + step))).max() for step in np.eye(len(values))])
    return matter


def is_law(problem: Problem, model: mvsr.Model, values: np.ndarray, truth: dict[str, float]) -> bool:
    """Whether a formula is the law, up to the values of its constants.

    It is refitted to exact data, on ranges that grow to a thousand times each way, so an approximation fails. So does
    a formula that only holds the law, since it has a constant that comes to nothing.
    """
    freed, numbers = _with_free_numbers(model)
    with np.errstate(all="ignore"):
        for formula, start in ((model, values), (freed, np.r_[values, numbers])):
            if (matter := _refitted(problem, formula, start, truth)) is not None:
                return bool((matter > NEEDLESS).all())
    return False
