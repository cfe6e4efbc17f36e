"""Where the benchmarks keep their tables and their finished cells, and how they run an earlier release."""

import argparse
import json
import os
import subprocess
import sys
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


def write_table(table: pd.DataFrame, name: str) -> None:
    if table.failure.any():
        raise SystemExit(f"Some cells failed; run again to retry them.\n{table[table.failure != '']}")
    table.drop(columns="failure").to_csv(RESULTS / f"{name}.csv", index=False, float_format="%.5g")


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
