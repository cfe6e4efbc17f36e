import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial

import pytest

import mvsr
from mvsr.experiments import fingerprint, run_grid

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


def test_a_fingerprint_sees_code_closures_and_globals():
    def made(source):
        exec(source, space := {"__name__": "script"})
        return fingerprint(space["method"])

    source = "SIZE = 1\ndef helper(): return SIZE + 10\ndef method(problem, seed): return [helper() for _ in 'ab']"
    assert made(source) == made("\n\n" + source)
    assert len({made(source), made(source.replace("= 1", "= 2")), made(source.replace("10", "20"))}) == 3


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
from mvsr.experiments import run_grid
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
    distributed = pytest.importorskip("distributed")

    def method(marker, seed):
        import numpy as np
        import threadpoolctl

        from mvsr.threads import thread_count

        if seed == 3 and os.getenv("DOOMED") and not os.path.exists(marker):
            open(marker, "w").close()
            os.kill(os.getpid(), 9)
        time.sleep(0.05)
        threads = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
        return {"score": np.random.default_rng(seed).random(), "threads": max(thread_count(-1), *threads)}

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    local_only = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--nthreads", "1", "--no-nanny", *local_only]
    grid = partial(run, {"m": method}, {"p": str(tmp_path / "killed")}, 12)
    with ExitStack() as stack:
        processes = []
        for command in ([*dask, "scheduler", "--port", str(port), *local_only], worker, worker):
            processes.append(
                stack.enter_context(
                    subprocess.Popen(command, stderr=subprocess.DEVNULL, env=os.environ | {"DOOMED": "1"})
                )
            )
            stack.callback(processes[-1].kill)
        client = stack.enter_context(distributed.Client(address, timeout=60))
        client.wait_for_workers(2, timeout=60)
        table = grid(client=client)
        assert sum(process.poll() is not None for process in processes) == 1
    assert table.equals(grid(n_jobs=2)) and (table.threads == 1).all()
