"""Where the benchmarks keep their tables and their finished cells, and how they run an earlier release."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

ROOT = Path(__file__).parent.parent
RESULTS = ROOT / "data" / "results"
RELEASE = "88a7879"  # 0.1.0, which needs `pip install clevercsv`


def grid_parser(description: str | None, seeds: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seeds", type=int, default=seeds)
    parser.add_argument("--cells", type=Path, default=ROOT / ".cells", help="delete this folder to measure afresh")
    return parser


def write_table(table: pd.DataFrame, name: str, parts: Sequence[str] = ()) -> None:
    """Store a table. If some columns name its parts, the stored parts that it lacks are kept."""
    if len(failed := table[table.failure != ""] if "failure" in table else ()):
        raise SystemExit(f"Some cells failed; run again to retry them.\n{failed}")
    table, path = table.drop(columns="failure", errors="ignore"), RESULTS / f"{name}.csv"
    if parts and path.exists():
        stored = pd.read_csv(path)
        is_new = pd.MultiIndex.from_frame(stored[[*parts]]).isin(pd.MultiIndex.from_frame(table[[*parts]]))
        table = pd.concat([stored[~is_new], table])
    table.to_csv(path, index=False, float_format="%.5g")


def checkouts(commit: str = RELEASE) -> dict[str, Path]:
    """A folder with an earlier commit, which is kept with its compiled engine, and this checkout, by name."""
    earlier = ROOT / ".cells" / subprocess.check_output(["git", "rev-parse", commit], cwd=ROOT, text=True).strip()
    if not earlier.exists():
        earlier.mkdir(parents=True)
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", earlier], input=archive, check=True)
    return {"0.1.0" if commit == RELEASE else commit: earlier, "now": ROOT}


def answer(folder: Path, script: str, *words: Any, **environment: str) -> Any:
    """The JSON that a script prints, when it runs with the mvsr in some folder."""
    environment = os.environ | environment | {"PYTHONPATH": str(folder)}
    return json.loads(subprocess.check_output([sys.executable, script, *map(str, words)], env=environment))
