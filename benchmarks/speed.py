"""The first search, the rate under each option, and the gain from a second core, beside release 0.1.0.

About 20 minutes on two idle cores.
"""

import argparse
import json
import tempfile
import time
import warnings
from collections.abc import Callable
from itertools import product
from typing import Any
from unittest import mock

import pandas as pd
from common import answer, checkouts, write_table

import mvsr
from mvsr import datasets

IS_NEW = hasattr(mvsr, "explain")
SEEDS = 2
VARIANTS = {f"loss={loss}": {"loss": loss} for loss in ("mse", "auto", "robust", "poisson", "relative", "sqrt")}
VARIANTS |= {"max_shared=1": {"max_shared": 1}, "units": {}, "template": {"template": "a*x + ?(x)", "max_params": 2}}
IN_RELEASE = ["loss=mse", "loss=robust", "loss=poisson", "max_shared=1"]


def search(views: Any, **options: Any) -> mvsr.SearchResult:
    return mvsr.search(views, **{"loss": "mse", "max_params": 3, "n_jobs": 1, "progress": False} | options)


def first_search(_: int) -> dict[str, float]:
    """In a process with nothing compiled."""
    began = time.perf_counter()
    mvsr.search(datasets.example("absorbance"), progress=False)
    return {"first search, s": time.perf_counter() - began}


def rates(seed: int) -> dict[str, float]:
    """Distinct formulas a second of the whole call, on one core."""
    found = {}
    for name in ("absorption", "galaxies"):
        frames = {key: pd.DataFrame({"x": v.X[:, 0], "y": v.y}) for key, v in datasets.load(name).items()}
        for variant in VARIANTS if IS_NEW else IN_RELEASE:
            views = mvsr.read_views(frames, **{"units": {"x": "m", "y": "kg"}} if variant == "units" else {})
            search(views, max_evaluations=100, **VARIANTS[variant])
            result = search(views, max_evaluations=100_000, seed=seed, **VARIANTS[variant])
            found[f"{name}, {variant}, formulas/s"] = result.evaluations / result.seconds
    return found


def serial_share(call: Callable[[], Any]) -> dict[str, float]:
    """On one thread, where a long search spends its time."""
    from mvsr.kernels.jit import Entry
    from mvsr.searching.native.scouting import Scout

    spent = {"kernels": 0.0, "legs": 0.0}

    def timed(function: Callable, name: str, counts: Callable[..., bool]) -> Callable:
        def wrapper(*args: Any) -> Any:
            began, outcome = time.perf_counter(), function(*args)
            spent[name] += (time.perf_counter() - began) * counts(*args)
            return outcome

        return wrapper

    with (
        mock.patch.object(Entry, "__call__", timed(Entry.__call__, "kernels", lambda *_: True)),
        mock.patch.object(
            Scout, "advance", timed(Scout.advance, "legs", lambda s, *_: s.budget.spent > 35_000 or s.skipped > 0)
        ),
    ):
        seconds = call().seconds
    return {
        "% in Python": 100 - 100 * spent["kernels"] / seconds,
        "% outside the legs": 100 - 100 * spent["legs"] / seconds,
    }


def cores(seed: int) -> dict[str, float]:
    """A million candidates on the absorption data."""
    views, options = datasets.load("absorption"), {"max_evaluations": 1_000_000, "seed": seed}
    search(views, max_evaluations=100)
    one, two = (search(views, n_jobs=threads, **options) for threads in (1, 2))
    found = {"one core, s": one.seconds, "two cores, s": two.seconds, "gain from two cores": one.seconds / two.seconds}
    return found | (serial_share(lambda: search(views, **options)) if IS_NEW else {})


PARTS = {part.__name__: part for part in (first_search, rates, cores)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=" ".join(PARTS))
    parser.add_argument("--seed", type=int, help=argparse.SUPPRESS)
    if (options := parser.parse_args()).seed is not None:
        warnings.simplefilter("ignore")
        raise SystemExit(print(json.dumps(PARTS[options.parts[0]](options.seed))))
    rows = []
    for seed, part, (release, folder) in product(range(SEEDS), options.parts, checkouts().items()):
        with tempfile.TemporaryDirectory() as empty:
            cache = {"NUMBA_CACHE_DIR": empty} if part == "first_search" else {}
            found = answer(folder, __file__, part, "--seed", seed, **cache)
        rows += [(part, measure, release, value) for measure, value in found.items()]
    table = pd.DataFrame(rows, columns=["part", "measure", "release", "value"])
    table = table.pivot_table("value", ["part", "measure"], "release", sort=False)
    print(table.to_string())
    write_table(table.reset_index(), "speed", ["part"])
