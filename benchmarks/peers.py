"""How soon the native engine reaches the error that each peer has after 30 s. One core; about 70 minutes."""

import time
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from common import grid_parser, write_table
from eggp_peer import run_eggp
from problems import peer_problems

import mvsr
from mvsr.experiments import run_grid
from mvsr.searching.presets import OperonPreset

PEER_SECONDS = 30
LADDER = (0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1)
LONG_LADDER = (2, 3, 5, 10, 30)  # Only for problems where a peer is still ahead
EXACT = 1e-16


def run_search(problem: dict[str, Any], seed: int, **options: Any) -> dict[str, Any]:
    """The lowest worst-view MSE on the front, and the time of the whole call."""
    options = {
        **problem,
        "aggregate": "max",
        "loss": "mse",
        "known": False,
        "seed": seed,
        "n_jobs": 1,
        "progress": False,
        **options,
    }
    mvsr.search(**options | {"max_evaluations": 5})  # Load the compiled code.
    start, cpu = time.perf_counter(), time.process_time()
    result = mvsr.search(**options)
    timing = {"seconds": time.perf_counter() - start, "cpu_seconds": time.process_time() - cpu}
    fit = min(result.front, key=lambda fit: fit.scores.mse.max())
    return {"error": fit.scores.mse.max(), "formula": str(fit.model), **timing}


PEERS = {f"eggp {size}": partial(run_eggp, population=size, seconds=PEER_SECONDS) for size in (100, 500)} | {
    f"operon {size}": partial(run_search, engine="operon", preset=OperonPreset(size), time_limit=PEER_SECONDS)
    for size in (200, 1000)
}


def native(limits: tuple[float, ...]) -> dict[str, Any]:
    return {f"native {limit}": partial(run_search, time_limit=limit) for limit in limits}


def summary(table: pd.DataFrame) -> pd.DataFrame:
    """Each peer's error with its better population, and the first time limit at which our median is as low."""
    medians = table.groupby(["problem", "method"], sort=False)[["error", "seconds"]].median().reset_index()
    medians["engine"] = medians.method.str.split().str[0]
    rows = {}
    for problem, runs in medians.groupby("problem", sort=False):
        ours, row = runs[runs.engine == "native"].sort_values("seconds"), {}
        for peer in ("eggp", "operon"):
            target = max(runs.error[runs.engine == peer].min(), EXACT)
            seconds = ours.seconds[ours.error <= target].min()
            row |= {f"{peer} error": target, f"{peer} reached in": seconds, f"{peer} ratio": PEER_SECONDS / seconds}
        rows[problem] = row
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("problem")


if __name__ == "__main__":
    options = grid_parser(__doc__, seeds=3).parse_args()
    problems = peer_problems()
    run = partial(run_grid, seeds=options.seeds, folder=options.cells / "peers", n_jobs=1)
    table = run(PEERS | native(LADDER), problems)
    for limit in LONG_LADDER:
        behind = summary(table).isna().any(axis=1)
        table = pd.concat([table, run(native((limit,)), {name: problems[name] for name in behind.index[behind]})])
    write_table(table.drop(columns="formula"), "peers")
    write_table(summary(table).reset_index().assign(failure=""), "peers_summary")
    print(summary(table), np.exp(np.log(summary(table).filter(like="ratio")).mean()), sep="\n")
