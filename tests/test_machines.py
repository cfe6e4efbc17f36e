"""Caches that cannot be trusted, Ctrl-C, and progress in logs and notebooks."""

import _thread
import os
import signal
import subprocess
import sys

import nbclient
import nbformat
import numba
import numpy as np
import pytest
from numba.core.codegen import JITCPUCodegen

import mvsr
from mvsr import loops
from mvsr.kernels.caching import stored
from mvsr.kernels.jit import kernel
from mvsr.progress import Progress
from mvsr.searching import finishing
from mvsr.searching.native import stages
from mvsr.searching.native.evolution import Evolution
from mvsr.synthetic import simulate


@pytest.fixture
def is_loaded(tmp_path, monkeypatch):
    """Run a kernel as a new process would, and say whether it came from the cache."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))

    def run():
        function, pair = stored(kernel(loops.mix).compiled, loops.mix), (np.uint64(1), np.uint64(2))
        with np.errstate(over="ignore"):
            assert function(*pair) == loops.mix(*pair)
        return bool(function.stats.cache_hits)

    return run


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:999], lambda b: b[:999] + bytes(99) + b[1098:]])
def test_a_damaged_cache_is_replaced(is_loaded, tmp_path, damage):
    assert [is_loaded(), is_loaded()] == [False, True]
    (file,) = tmp_path.rglob("*.nbc")
    file.write_bytes(damage(file.read_bytes()))
    assert [is_loaded(), is_loaded()] == [False, True]


def test_without_a_writable_cache_it_compiles_and_says_so_once(is_loaded, tmp_path, capsys):
    (tmp_path / "cache").write_text("a file in the folder's place")
    assert [is_loaded(), is_loaded()] == [False, False]
    assert capsys.readouterr().err.count("NUMBA_CACHE_DIR") == 1


def test_two_processors_keep_their_own_code_in_one_cache(is_loaded, monkeypatch):
    is_loaded()
    with monkeypatch.context() as other:
        other.setattr(JITCPUCodegen, "magic_tuple", lambda _: ("another", "processor", ""))
        assert [is_loaded(), is_loaded()] == [False, True]
    assert is_loaded()


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_the_first_compilation(tmp_path):
    script = "import signal, sys, mvsr.cli; signal.signal(2, signal.default_int_handler); sys.exit(mvsr.cli.main())"
    command = [sys.executable, "-c", script, "search", "example:absorbance"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        assert "compiling" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130 and not process.stderr.read()
    assert not list(tmp_path.rglob("breed*"))


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (Evolution, "simplify"),
        (Evolution, "finalists"),
        (stages, "_second_sample"),
        (stages, "Evolution"),
        (finishing, "_leading"),
    ],
)
def test_ctrl_c_between_the_stages_returns_the_best_so_far(owner, name, monkeypatch, interrupt_after):
    views = simulate("A*x/(B + x)", {"x": (0.1, 8)}, {"A": (1, 9), "B": (0.5, 3)}, views=40, noise=0.01)
    plain, presses = getattr(owner, name), [_thread.interrupt_main]

    def interrupted(*args):
        if presses:
            presses.pop()()
        return plain(*args)

    monkeypatch.setattr(owner, name, interrupted)
    result = mvsr.search(views, max_evaluations=2000, progress=False)
    assert result.interrupted and result.best.scores.r2.min() > 0.9
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_an_hour_of_progress_is_a_few_lines_in_a_log(capsys):
    with Progress("Searching", True, iter(range(3601)).__next__) as progress:
        for second in range(3600):
            progress.update(second / 3600, "going")
    log = capsys.readouterr().err
    assert log.count("\n") == 5 and "\r" not in log


def test_a_notebook_shows_a_bar_and_then_the_result_once(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    call = "mvsr.search(mvsr.datasets.example('absorbance'), time_limit=0.8)"
    cells = [f"import mvsr\n{call}", f"result = {call}", "result"]
    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    client, seen = nbclient.NotebookClient(book), []
    handle = client.process_message
    client.process_message = lambda message, *rest: seen.append(str(message["content"])) or handle(message, *rest)
    for cell in client.execute().cells:
        (shown,) = [output for output in cell.outputs if output.get("data") != {"text/plain": ""}]
        assert shown.data["text/plain"].count("Best:") == 1 and "<table" in shown.data["text/html"]
    assert any("<progress" in message for message in seen)
