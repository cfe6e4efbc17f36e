"""How often `best` is the law that made the data. Each search uses every core; about 25 minutes on two."""

import pandas as pd
from common import RESULTS, grid_parser
from laws import LAWS, recover
from tqdm import tqdm

# The laws, the data, the aggregate and the time limit. Searches on exact data end early.
PLAN = [
    ("core", "exact", "geometric", 10),
    ("core", "exact rescaled", "geometric", 10),
    ("core", "noisy", "geometric", 10),
    ("core", "uneven", "geometric", 1),
    ("core", "noisy rescaled", "geometric", 1),
    ("core", "noisy", "max", 1),
    ("core", "uneven", "max", 1),
    ("core", "uneven", "mean", 1),
    *((group, "exact", "geometric", 10) for group in ("added", "held out")),
    *((group, "noisy", "geometric", 1) for group in ("added", "held out")),
]

if __name__ == "__main__":
    parser = grid_parser(__doc__, seeds=3)
    parser.add_argument("--seconds", type=float, help="one time limit for every row of the plan")
    options = parser.parse_args()
    runs = [
        {
            "group": group,
            "data": data,
            "aggregate": aggregate,
            "limit": options.seconds or limit,
            "law": law,
            "seed": seed,
        }
        for group, data, aggregate, limit in PLAN
        for law in LAWS.index[LAWS.group == group]
        for seed in range(options.seeds)
    ]
    # Not through run_grid, whose cells are held to one thread.
    for run in tqdm(runs):
        run |= recover(run["law"], run["seed"], run["data"], aggregate=run["aggregate"], time_limit=run["limit"])
    table = pd.DataFrame(runs)
    table.to_csv(RESULTS / "recovery.csv", index=False, float_format="%.3g")
    print(table.groupby(["group", "data", "aggregate", "limit"], sort=False).recovered.mean())
