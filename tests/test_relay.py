"""Independent runs, on threads and on a cluster."""

import _thread
import os
import threading
from concurrent.futures import Future
from unittest import mock

import pytest
import threadpoolctl
from clusters import cluster
from helpers import slow
from sklearn.base import clone

import mvsr
from mvsr.searching.budget import Budget
from mvsr.searching.native import relay
from mvsr.synthetic import simulate

ONE_INPUT = simulate("A*x/(B + x)", {"x": (0.1, 8)}, {"A": (1, 9), "B": (0.5, 3)}, views=3, rows=12, noise=0.05)
TWO_INPUTS = simulate("A*x/(B + y)", dict.fromkeys("xy", (1, 4)), {"A": (1, 9), "B": (1, 3)}, 2, 24, noise=0.05)


def outcome(views, **options):
    result = mvsr.search(views, known=False, progress=False, **options)
    return result.evaluations, result.table().to_csv(), result.best.values.to_csv()


@pytest.fixture
def short_legs(monkeypatch):
    monkeypatch.setattr(relay, "_SHORTEST", 1500)


@pytest.mark.parametrize(
    ("views", "options"),
    [
        slow(ONE_INPUT, {"max_evaluations": 30_000}),
        (ONE_INPUT, {}),
        slow(ONE_INPUT, {"max_evaluations": 12_000, "template": "a*x/?(x)", "max_shared": 1}),
        (TWO_INPUTS, {"max_evaluations": 16_000}),
    ],
)
def test_legs_give_one_result_on_any_number_of_threads(views, options, short_legs, monkeypatch):
    monkeypatch.setattr(relay, "_run_leg", legs := mock.Mock(wraps=relay._run_leg))
    blas = threadpoolctl.threadpool_info()
    assert outcome(views, n_jobs=1, **options) == outcome(views, n_jobs=5, **options)
    assert legs.called and threadpoolctl.threadpool_info()[: len(blas)] == blas


def test_legs_spend_the_budget_and_a_formula_counts_once(short_legs, monkeypatch):
    with mock.patch.object(Budget, "spend", autospec=True, side_effect=Budget.spend) as spend:
        few = outcome(ONE_INPUT, max_evaluations=20_000, operators=["*"], max_size=3)[0]
    assert spend.call_args_list[0].args[0].spent == 20_000
    assert few < 1.5 * outcome(ONE_INPUT, max_evaluations=2000, operators=["*"], max_size=3)[0]


def test_ctrl_c_stops_every_leg_and_keeps_what_they_found(short_legs, monkeypatch, interrupt_after):
    plain, threads = relay._run_leg, threading.active_count()

    def interrupted(*args):
        _thread.interrupt_main()
        return plain(*args)

    monkeypatch.setattr(relay, "_run_leg", interrupted)
    result = mvsr.search(ONE_INPUT, max_evaluations=10**9, n_jobs=2, progress=False)
    assert result.interrupted and result.best.scores.r2.min() > 0.9 and threading.active_count() <= threads


def test_a_cluster_that_loses_a_worker_gives_the_local_result(short_legs, tmp_path):
    def doom(marker):
        from mvsr.searching.native import relay

        def fatal(course, elite, number, budget, plain=relay._run_leg):
            if number == 3 and not os.path.exists(marker):
                open(marker, "w").close()
                os.kill(os.getpid(), 9)
            return plain(course, elite, number, budget)

        relay._run_leg = fatal

    options = {"max_evaluations": 30_000, "operators": ["+", "*", "/", "soft(u) = u/(1 + u)"]}
    with cluster() as (client, workers):
        client.run(doom, str(tmp_path / "killed"))
        assert outcome(ONE_INPUT, client=client, **options) == outcome(ONE_INPUT, **options)
        assert sum(worker.poll() is not None for worker in workers) == 1
        options["max_evaluations"] = 16_000
        assert outcome(TWO_INPUTS, client=client, **options) == outcome(TWO_INPUTS, **options)
        result = mvsr.search(ONE_INPUT, time_limit=2, client=client, progress=False)
        result.save(tmp_path / "result.json")
        assert result.settings.client is None
        assert clone(mvsr.MultiViewRegressor(client=client)).client is client


def test_under_a_time_limit_the_search_goes_on_while_the_cluster_is_busy(short_legs, monkeypatch):
    client, waits = mock.Mock(), mock.Mock(wraps=relay.wait)
    client.nthreads.return_value = {"worker": 1}
    client.get_executor().submit.side_effect = lambda *_: Future()
    monkeypatch.setattr(relay, "wait", waits)
    result = mvsr.search(ONE_INPUT, time_limit=3, known=False, loss="mse", client=client, progress=False)
    assert client.get_executor().submit.call_count == 1 and waits.call_count < 4
    assert result.best.scores.r2.min() > 0.9


def test_a_client_must_be_one_and_operon_takes_none():
    with pytest.raises(ValueError, match="dask.distributed.Client, not str"):
        mvsr.search(ONE_INPUT, client="tcp://scheduler:8786")
    with pytest.raises(ValueError, match="cannot honour the option client"):
        mvsr.search(ONE_INPUT, client=mock.Mock(), engine="operon")
