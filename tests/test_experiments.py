import itertools
import linecache
import math
import os
import subprocess
import sys
import threading
import time
from functools import partial

import numpy as np
import pytest
from clusters import cluster

import mvsr
from mvsr import fingerprints
from mvsr.experiments import run_grid
from mvsr.fingerprints import fingerprint
from mvsr.grid import refit_error

run = partial(run_grid, progress=False)


def test_cells_are_reused_only_with_the_same_settings(tmp_path):
    def scaled(problem, seed, factor):
        with open(tmp_path / "calls", "a") as log:
            log.write(".")
        return {"score": factor * problem + seed}

    def scores(factor, problem):
        table = run({"m": partial(scaled, factor=factor)}, {"p": problem}, 2, tmp_path / "cells", n_jobs=1)
        return table.score.tolist(), len((tmp_path / "calls").read_text())

    assert [scores(1, 10), scores(1, 10), scores(2, 10), scores(1, 30)] == [([10, 11], 2)] * 2 + [
        ([20, 21], 4),
        ([30, 31], 6),
    ]


EDITED = """
import functools, sys
from sklearn.preprocessing import FunctionTransformer
from mvsr.experiments import run_grid
import shifts
SIZE = 1
@functools.cache
def inner(x): return x + SIZE + 10
class Scale:
    factor = 2
    def apply(self, x): return self.factor * x * 3
def method(problem, seed, steps):
    print("ran", file=sys.stderr)
    return {"score": shifts.shift(Scale().apply(steps[1].transform(steps[0].transform(problem))))}
steps = [FunctionTransformer(inner), FunctionTransformer(lambda x: x + 100)]
print(run_grid({"m": functools.partial(method, steps=steps)}, {"p": 1}, 1, "cells", n_jobs=1).score[0])
"""


def test_a_resumed_grid_sees_an_edit_to_a_function_inside_an_estimator(tmp_path):
    def outcome(script):
        (tmp_path / "grid.py").write_text(script)
        done = subprocess.run([sys.executable, "grid.py"], cwd=tmp_path, capture_output=True, text=True)
        return done.stdout.strip(), done.stderr.strip()

    (tmp_path / "shifts.py").write_text("def shift(x): return x")
    assert outcome(EDITED) == ("672", "ran") and outcome("# A remark\n" + EDITED) == ("672", "")
    assert outcome(EDITED.replace("+ 10\n", "+ 20\n")) == ("732", "ran")


def test_a_fingerprint_sees_every_kind_of_edit(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(fingerprints, "_STARTED", math.inf)

    def made(script, deep="1"):
        (tmp_path / "shifts.py").write_text("import deeper")
        (tmp_path / "deeper.py").write_text(deep)
        (tmp_path / "grid.py").write_text(script.rpartition("print(")[0])
        linecache.clearcache()
        exec(compile((tmp_path / "grid.py").read_text(), tmp_path / "grid.py", "exec"), space := {"__name__": "grid"})
        return fingerprint(partial(space["method"], steps=space["steps"]))

    edits = [("SIZE = 1", "SIZE = 2"), ("+ 100", "+ 101"), ("factor = 2", "factor = 4"), ("* 3", "* 5")]
    prints = [made(EDITED), made(EDITED, deep="2"), *(made(EDITED.replace(*edit)) for edit in edits)]
    assert len(set(prints)) == 6 and made("\n" + EDITED) == prints[0]


def test_no_cell_outlives_the_library_or_its_key_and_a_damaged_one_runs_again(tmp_path, monkeypatch):
    count, lock = itertools.count(), threading.Lock()

    def calls(**options):
        method = {"m": lambda problem, seed: lock and {"call": next(count)}}
        return run(method, {"p": 0}, 1, tmp_path, n_jobs=1, **options).call[0]

    with pytest.raises(ValueError, match="give the grid a key"):
        calls()
    assert [calls(key="a"), calls(key="a"), calls(key="b")] == [0, 0, 1]
    for file in tmp_path.iterdir():
        file.write_text("")
    assert calls(key="a") == 2
    monkeypatch.setattr(mvsr.experiments, "LIBRARY", "edited")
    assert calls(key="a") == 3


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_method_may_write_to_its_problem(n_jobs):
    def method(problem, seed):
        problem += 1
        return {"total": problem.sum()}

    assert run({"m": method}, {"p": np.zeros(10**6)}, 3, n_jobs=n_jobs).total.tolist() == [1e6] * 3


class Counted:
    pickled = 0

    def __reduce__(self):
        Counted.pickled += 1
        return int, ()


def test_failed_cells_are_recorded_and_the_rest_kept():
    def fragile(problem, seed):
        return os._exit(1) if problem == "fatal" else {"score": 1 / problem}

    table = run({"m": fragile}, {"zero": 0, "fatal": "fatal", "two": 2}, n_jobs=2).set_index("problem")
    assert table.score["two"] == 0.5 and table.failure["two"] == ""
    assert "ZeroDivisionError" in table.failure["zero"] and "Terminated" in table.failure["fatal"]


def test_an_interrupted_search_is_not_saved_as_a_finished_cell(tmp_path, interrupt_after):
    def method(views, seed):
        interrupt_after(0.3)
        return {"loss": mvsr.search(views, time_limit=30, progress=False).best.loss}

    with pytest.raises(KeyboardInterrupt):
        run({"m": method}, {"p": mvsr.datasets.example("absorbance")}, 1, tmp_path, n_jobs=1)
    assert not list(tmp_path.iterdir())


SCRIPT = """
import os, sys
from mvsr import fingerprints
from mvsr.experiments import run_grid
from mvsr.fingerprints import fingerprint
print("started", flush=True)
def method(problem, seed):
    if seed == 3 and os.getenv("DIE"):
        os._exit(9)
    return {"round": os.environ["ROUND"]}
print(*run_grid({"m": method}, {"p": 0}, 5, "cells", n_jobs=int(sys.argv[1]), progress=False)["round"])
"""


def test_a_killed_grid_resumes_and_an_unguarded_script_runs_once(tmp_path):
    (tmp_path / "grid.py").write_text(SCRIPT)
    launch = partial(subprocess.run, cwd=tmp_path, capture_output=True, text=True)
    assert launch([sys.executable, "grid.py", "1"], env=os.environ | {"DIE": "1", "ROUND": "a"}).returncode == 9
    assert launch([sys.executable, "grid.py", "2"], env=os.environ | {"ROUND": "b"}).stdout == "started\na a a b b\n"


def test_a_dask_cluster_that_loses_a_worker_gives_the_local_table(tmp_path):
    def method(marker, seed):
        import threadpoolctl

        from mvsr.threads import thread_count

        if seed == 3 and os.getenv("DOOMED") and not os.path.exists(marker):
            open(marker, "w").close()
            os.kill(os.getpid(), 9)
        time.sleep(0.05)
        threads = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
        return {"score": np.random.default_rng(seed).random(), "threads": max(thread_count(-1), *threads)}

    grid = partial(run, {"m": method}, {"p": str(tmp_path / "killed")}, 12)
    with cluster(DOOMED="1") as (client, processes):
        table = grid(client=client)
        assert sum(process.poll() is not None for process in processes) == 1
        sent = run({"m": lambda problem, seed: {"sum": problem + seed}}, {"p": Counted()}, 40, client=client)
        assert sent["sum"].tolist() == list(range(40)) and Counted.pickled < 5
    assert table.equals(grid(n_jobs=2)) and (table.threads == 1).all()


def test_the_refit_error_is_that_of_least_squares():
    views = mvsr.synthetic.benchmark("f3")
    designs = [(np.c_[np.ones(len(view)), view.X[:, 0] / view.X[:, 1]], view.y) for view in views.values()]
    expected = np.mean([np.linalg.lstsq(X, y)[1][0] / len(y) for X, y in designs])
    assert refit_error(mvsr.Model.parse("A + B*x0/x1", views.inputs), views) == pytest.approx(expected)
