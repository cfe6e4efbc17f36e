"""The default call on the textbook laws at 1% noise, beside release 0.1.0, on all cores. About 25 minutes on two.

The release needs `pip install clevercsv`.
"""

import argparse
import json
import os
import subprocess
import sys

import pandas as pd
from common import RESULTS, checkouts
from laws import LAWS, recover


def serve() -> None:
    """Answer each line of input with a search, by whichever mvsr is first on the path."""
    for law in LAWS.index[:: len(LAWS) // 4]:
        recover(law, 0, "noisy", max_evaluations=20_000)  # Compiles.
    for line in sys.stdin:
        law, seed = line.split()
        print(json.dumps(recover(law, int(seed), "noisy")), flush=True)


def ask(server: subprocess.Popen, law: str, seed: int) -> dict:
    print(law, seed, file=server.stdin, flush=True)
    return {"law": law, "group": LAWS.group[law], "seed": seed, **json.loads(server.stdout.readline())}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="the release, which is slow, gets only the first")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    if (options := parser.parse_args()).serve:
        raise SystemExit(serve())
    folders = checkouts()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    servers = {
        name: subprocess.Popen(
            [sys.executable, __file__, "--serve"], env=os.environ | {"PYTHONPATH": str(folder)}, **pipes
        )
        for name, folder in folders.items()
    }
    for server in servers.values():
        ask(server, LAWS.index[0], options.seeds)  # Both are ready before either is timed.
    plan = [("0.1.0", 0), *(("now", seed) for seed in range(options.seeds))]
    runs = [{"release": name, **ask(servers[name], law, seed)} for law in LAWS.index for name, seed in plan]
    for server in servers.values():
        server.communicate()
    table = pd.DataFrame(runs).drop(columns=["extra_operations", "formula"])
    table.to_csv(RESULTS / "default_call.csv", index=False, float_format="%.3g")
    print(table.groupby("release").agg({"recovered": "mean", "seconds": "median"}))
