import _thread
import os
import signal
import threading

import matplotlib
import pytest
from hypothesis import settings

import mvsr
import mvsr.synthetic

matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "measured: needs the measured data sets, in the folder MVSR_DATA")
    config.addinivalue_line("markers", "slow: runs only with -m slow")


def pytest_sessionstart(session):
    """Compile the engine once, before the workers would each do so."""
    if not hasattr(session.config, "workerinput"):
        result = mvsr.search(mvsr.datasets.example("absorbance"), max_evaluations=1, progress=False)
        mvsr.fit(result.best, result.views).minos()
        views = mvsr.synthetic.simulate("exp(a*b)", dict.fromkeys("ab", (1, 2)), {}, noise=0.1)
        mvsr.search(views, max_evaluations=6000, progress=False)


def pytest_runtest_setup(item):
    if item.get_closest_marker("measured") and not os.environ.get("MVSR_DATA"):
        pytest.skip("needs the measured data: set MVSR_DATA to their folder")


@pytest.fixture
def interrupt_after():
    """Press Ctrl-C after some seconds. A process started in the background would otherwise ignore it."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda seconds: threading.Timer(seconds, _thread.interrupt_main).start()
    signal.signal(signal.SIGINT, previous)
