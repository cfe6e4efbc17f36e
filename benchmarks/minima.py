"""Whether `fit` finds the minimum with no start: NIST's 27 problems, and 50 awkward formulas. About a minute.

The NIST files are those of https://www.itl.nist.gov/div898/strd/nls/nls_main.shtml, in the folder that MVSR_NIST names.
"""

import argparse
import os
import re
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from common import write_table
from scipy.optimize import least_squares

import mvsr

_RISE, _CHWIRUT = "b1*(1 - exp(-b2*x))", "exp(-b1*x)/(b2 + b3*x)"
_CUBICS = "(b1 + b2*x + b3*x**2 + b4*x**3)/(1 + b5*x + b6*x**2 + b7*x**3)"
NIST = {
    "Bennett5": "b1*(b2 + x)**(-1/b3)",
    "BoxBOD": _RISE,
    "Chwirut1": _CHWIRUT,
    "Chwirut2": _CHWIRUT,
    "DanWood": "b1*x**b2",
    "ENSO": "b1 + b2*cos(2*pi*x/12) + b3*sin(2*pi*x/12) + b5*cos(2*pi*x/b4) + b6*sin(2*pi*x/b4)"
    " + b8*cos(2*pi*x/b7) + b9*sin(2*pi*x/b7)",
    "Eckerle4": "b1/b2*exp(-((x - b3)/b2)**2/2)",
    **{f"Gauss{i}": "b1*exp(-b2*x) + b3*exp(-(x - b4)**2/b5**2) + b6*exp(-(x - b7)**2/b8**2)" for i in (1, 2, 3)},
    "Hahn1": _CUBICS,
    "Kirby2": "(b1 + b2*x + b3*x**2)/(1 + b4*x + b5*x**2)",
    **{f"Lanczos{i}": "b1*exp(-b2*x) + b3*exp(-b4*x) + b5*exp(-b6*x)" for i in (1, 2, 3)},
    "MGH09": "b1*(x**2 + x*b2)/(x**2 + x*b3 + b4)",
    "MGH10": "b1*exp(b2/(x + b3))",
    "MGH17": "b1 + b2*exp(-x*b4) + b3*exp(-x*b5)",
    "Misra1a": _RISE,
    "Misra1b": "b1*(1 - (1 + b2*x/2)**(-2))",
    "Misra1c": "b1*(1 - (1 + 2*b2*x)**(-1/2))",
    "Misra1d": "b1*b2*x/(1 + b2*x)",
    "Nelson": "b1 - b2*x0*exp(-b3*x1)",
    "Rat42": "b1/(1 + exp(b2 - b3*x))",
    "Rat43": "b1/(1 + exp(b2 - b3*x))**(1/b4)",
    "Roszman1": "b1 - b2*x - atan(b3/(x - b4))/pi",
    "Thurber": _CUBICS,
}


def timed_fit(*args: Any, **options: Any) -> tuple[mvsr.Fit, float]:
    began = time.perf_counter()
    return mvsr.fit(*args, loss="mse", **options), time.perf_counter() - began


def digits(found: Any, certified: np.ndarray) -> float:
    """The fewest digits to which some numbers agree, up to the 11 that are certified."""
    return float(-np.log10(np.abs(np.asarray(found) / certified - 1).max() + 1e-11))


def nist(name: str, seed: int) -> dict[str, Any]:
    lines = Path(os.environ["MVSR_NIST"], f"{name}.dat").read_text().splitlines()
    values, errors = np.array([line.split()[-2:] for line in lines if re.match(r"\s*b\d+\s*=", line)], float).T
    table = np.loadtxt(lines[60:])
    y = np.log(table[:, 0]) if name == "Nelson" else table[:, 0]
    fit, seconds = timed_fit(NIST[name], [(table[:, 1:], y)], seed=seed)
    ours, theirs = (
        fit.values.to_numpy()[0].argsort(),
        values.argsort(),
    )  # Components that are alike may come in any order.
    facts = {"values": digits(fit.values.iloc[0, ours], values[theirs]), "seconds": seconds}
    facts["errors"] = digits(fit.errors.iloc[0, ours], errors[theirs])
    return {"set": "NIST", "problem": name, "seed": seed, "reached": facts["values"] >= 4} | facts


def awkward(row: Any, seed: int) -> dict[str, Any]:
    """One view of 150 points, evenly spaced for even seeds and at random for odd ones, with 2% noise."""
    rng, model = np.random.default_rng([row.Index, seed]), mvsr.Model.parse(row.formula)
    ranges = dict(pair.split("=") for pair in row.values.split())
    truth = np.array([rng.uniform(*map(float, ranges[name].split(":"))) for name in model.parameters])
    low, high, *log = row.x.split()
    low, high, places = float(low), float(high), rng.random(150) if seed % 2 else np.linspace(0, 1, 150)
    x, f = low * (high / low) ** places if log else low + (high - low) * places, model.function()
    y = rng.normal(f(x, *truth), 0.02 * f(x, *truth).std())
    theirs = least_squares(lambda shares: (f(x, *shares * truth) - y) / y.std(), np.ones(len(truth)), x_scale="jac")
    try:
        fit, seconds = timed_fit(model, [(x, y)], seed=seed)
        reached = fit.scores.mse[0] <= np.mean(theirs.fun**2) * y.var() * (1 + 1e-4)
    except ValueError:
        reached, seconds = False, np.nan
    return {"set": "awkward", "problem": row.name, "seed": seed, "reached": reached, "seconds": seconds}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, default=(10, 20), metavar=("FIRST", "END"))
    seeds = range(*parser.parse_args().seeds)
    warnings.simplefilter("ignore")
    formulas = pd.read_csv(Path(__file__).with_name("awkward.csv"))
    rows = [nist(name, seed) for name in NIST for seed in seeds]
    rows += [awkward(row, seed) for row in formulas.itertuples() for seed in seeds]
    write_table(pd.DataFrame(rows).assign(failure=""), "minima")
