"""Write the simulated examples beside this file. None of them is a measurement."""

from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent


def absorbance(rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    """Beer's law with stray light, for four imaginary dyes."""
    tables = {}
    for name, stray, slope in [("amber", 0.03, 0.25), ("blue", 0.05, 0.7), ("green", 0.02, 1.6), ("red", 0.07, 4.0)]:
        c = np.linspace(0.3, 8, 16) / slope
        y = -np.log(stray + np.exp(-slope * c)) + rng.normal(0, 0.015, c.size)
        tables[name] = pd.DataFrame({"concentration": c, "absorbance": y})
    return tables


def light_curves(rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    """Bazin curves with error bars. The r band has a second bump."""
    tables = {}
    for star in "abc":
        for band, bump in [("g", 0.0), ("r", 0.12)]:
            t = np.sort(rng.uniform(-18, 80, 70))
            flux = np.exp(-t / rng.uniform(14, 24)) / (1 + np.exp(-(t + 5) / rng.uniform(2.5, 3.5)))
            flux = flux / flux.max() + bump * np.exp(-(((t - 26) / 7) ** 2))
            error = rng.uniform(0.008, 0.02, t.size)
            tables[f"{star}_{band}"] = pd.DataFrame({"t": t, "error": error, "flux": rng.normal(flux, error)})
    return tables


def returns(rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    """Histograms of 1,250 draws from Student's t, for twenty imaginary assets."""
    tables = {}
    for asset in range(20):
        counts, edges = np.histogram(rng.uniform(0.005, 0.015) * rng.standard_t(rng.uniform(3, 6), 1250), 100)
        tables[f"asset_{asset:02}"] = pd.DataFrame({"r": edges[:-1], "count": counts})[counts > 0]
    return tables


if __name__ == "__main__":
    for simulate in (absorbance, light_curves, returns):
        folder = HERE / f"simulated_{simulate.__name__}"
        folder.mkdir(exist_ok=True)
        for name, table in simulate(np.random.default_rng(0)).items():
            table.to_csv(folder / f"{name}.csv", index=False, float_format="%.5g")
