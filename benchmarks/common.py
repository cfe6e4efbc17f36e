"""Where the benchmarks keep their tables and their finished cells."""

import argparse
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parent.parent
RESULTS = ROOT / "data" / "results"


def grid_parser(description: str | None, seeds: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seeds", type=int, default=seeds)
    parser.add_argument("--cells", type=Path, default=ROOT / ".cells", help="delete this folder to measure afresh")
    return parser


def write_table(table: pd.DataFrame, name: str) -> None:
    if table.failure.any():
        raise SystemExit(f"Some cells failed; run again to retry them.\n{table[table.failure != '']}")
    table.drop(columns="failure").to_csv(RESULTS / f"{name}.csv", index=False, float_format="%.5g")
