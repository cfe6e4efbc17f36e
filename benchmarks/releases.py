"""Throughput and recovery of this checkout beside an earlier commit, taking turns on one core. About 10 minutes.

Release 0.1.0 needs `pip install clevercsv`.
"""

import argparse
import json
import time

import pandas as pd
from common import RELEASE, answer, checkouts
from laws import LAWS, recover

import mvsr

PROBLEMS = {
    "absorption": {"max_params": 3},
    "supernovae": {"max_params": 4},
    "finance": {"max_params": 3},
    "enzyme": {"max_params": 2, "max_shared": 1},
    "galaxies": {"max_params": 3, "loss": "robust"},
}


def measure(seed: int) -> dict[str, float]:
    """One seed of everything, with whichever mvsr is first on the path."""
    found = {}
    for name, options in PROBLEMS.items():
        views = mvsr.datasets.load(name)
        mvsr.search(views, max_evaluations=100, progress=False, **options)  # Compiles what these options need.
        began = time.perf_counter()
        result = mvsr.search(views, max_evaluations=100_000, seed=seed, n_jobs=1, progress=False, **options)
        found[f"distinct formulas a second, {name}"] = result.evaluations / (time.perf_counter() - began)
    # The small budget is where a weaker search would show; the large one finds nearly every law.
    for data, budget in [("exact", 2500), ("noisy", 2500), ("noisy", 25_000)]:
        runs = [recover(law, seed, data, max_evaluations=budget, n_jobs=1)["recovered"] for law in LAWS.index]
        found[f"% of laws recovered, {data}, {budget:,} candidates"] = 100 * sum(runs) / len(runs)
    runs = [recover(law, seed, "noisy", time_limit=0.4, n_jobs=1)["recovered"] for law in LAWS.index]
    return found | {"% of laws recovered, noisy, 0.4 s": 100 * sum(runs) / len(runs)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", nargs="?", default=RELEASE, help="by default, release 0.1.0")
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--only-seed", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.only_seed is not None:
        print(json.dumps(measure(options.only_seed)))
        raise SystemExit
    folders = checkouts(options.commit)
    plan = [(name, seed) for seed in range(options.seeds) for name in folders]
    runs = {(name, seed): answer(folders[name], __file__, "--only-seed", seed) for name, seed in plan}
    table = pd.DataFrame(runs).T.groupby(level=0).mean().T
    print(table.assign(ratio=table["now"] / table[plan[0][0]]).round(2).to_string())
