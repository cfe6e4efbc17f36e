"""The general edits beside three that each spell out much of a law: textbook laws at 1% noise, on small budgets."""

from functools import partial
from typing import Any
from unittest import mock

from common import grid_parser, write_table
from laws import LAWS, recover

from mvsr.experiments import run_grid
from mvsr.searching.native import variation
from mvsr.searching.native.variation import Site

OTHERS = [row for row in variation.EDITS if row not in variation.CONJUGATES]
SPELLED = [
    (1, Site.ROOT, "p g + U neg"),  # Stray light
    (1, Site.UNARY, "one one t / one B /"),  # Planck
    (1, Site.ANY, "t g p + /"),  # Michaelis–Menten
]


def attempt(more: list[Any], law: str, seed: int) -> list[dict[str, Any]]:
    variation.pack_edits.cache_clear()
    with mock.patch.object(variation, "EDITS", [*OTHERS, *more]):
        runs = {budget: recover(law, seed, "noisy", max_evaluations=budget) for budget in (3000, 15_000)}
    return [{"budget": budget, "recovered": run["recovered"]} for budget, run in runs.items()]


if __name__ == "__main__":
    options = grid_parser(__doc__, seeds=3).parse_args()
    methods = {
        name: partial(attempt, more)
        for name, more in [("neither", []), ("spelled", SPELLED), ("general", variation.CONJUGATES)]
    }
    table = run_grid(methods, {law: law for law in LAWS.index}, options.seeds, options.cells)
    write_table(table, "edits")
    print(table.groupby(["budget", "method"]).recovered.agg(["sum", "count"]))
