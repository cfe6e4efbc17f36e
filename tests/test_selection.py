"""The criterion, the dominance rule, the archive and racing, each on its own."""

import numpy as np
import pytest
from helpers import decays, search
from hypothesis import given
from hypothesis import strategies as st

import mvsr
from mvsr.fitting.aggregates import Aggregate
from mvsr.fitting.workspace import new_workspace
from mvsr.formulas.records import new_formula
from mvsr.kernels.jit import entry
from mvsr.kernels.packing import pack
from mvsr.searching.native.archive import Archive
from mvsr.searching.native.breeding import TASK
from mvsr.searching.native.racing import Race, assess
from mvsr.selection.dominance import STANDING, new_cells, no_costlier, order, rank
from mvsr.selection.prices import ACCURACY, Prices, penalty

costs = st.tuples(st.integers(1, 9), st.integers(0, 3), st.integers(0, 2))
populations = st.lists(st.tuples(costs, st.integers(1, 40)), min_size=1, max_size=60)


def standings(population, dtype=STANDING):
    made = np.zeros(len(population), dtype)
    made["size"], made["params"], made["shared"] = np.array([cost for cost, _ in population]).T
    made["loss"], made["complexity"], made["sketch"] = [loss for _, loss in population], made["size"], np.nan
    return made


@given(st.lists(st.integers(6, 5000), min_size=1, max_size=30), st.floats(0, 1), st.floats(0, 1))
def test_every_part_of_a_formula_has_a_price(rows, size_penalty, param_penalty):
    prices = Prices.of(np.array(rows), min(1, 100 / sum(rows)), size_penalty, param_penalty)
    assert min(prices.per_nat, prices.per_param - param_penalty, prices.per_shared) > 0
    assert prices.per_node == size_penalty and 0 < penalty(prices.lenient(), 9, 5, 2, 1) <= penalty(prices, 9, 5, 2, 1)


@pytest.mark.parametrize(("views", "rows"), [(1, 30), (6, 10), (40, 20)])
def test_a_parameter_that_fits_only_noise_seldom_pays(views, rows):
    rng, x = np.random.default_rng(0), np.linspace(0, 1, rows)
    trials = ([(x, rng.normal(3 + i, 1, rows)) for i in range(views)] for _ in range(40))
    assert sum(mvsr.compare(["A", "A + B*x"], data, loss="mse").index[0] for data in trials) <= 1


@given(populations, st.integers(1, 4), st.integers(0, 3))
def test_ranks_equal_a_count_over_all_pairs(population, depth, min_params):
    made = standings(population)
    ordered, expected = made[order(made, ACCURACY)], []
    for i, member in enumerate(ordered):
        expected.append(sum(expected[j] < depth and no_costlier(ordered[j], member, min_params) for j in range(i)))
    assert (np.diff(ordered["loss"]) >= 0).all() and rank(ordered, depth, min_params).tolist() == expected


@pytest.mark.parametrize(
    ("a", "b", "min_params", "expected"),
    [
        ((5, 2, 0), (5, 2, 0), 0, True),
        ((6, 2, 0), (5, 2, 0), 0, False),
        ((5, 3, 0), (9, 2, 0), 0, False),
        ((5, 2, 1), (9, 3, 0), 0, False),
        ((5, 1, 0), (5, 0, 0), 0, True),
        ((5, 1, 0), (9, 2, 0), 2, False),
    ],
)
def test_what_counts_as_a_cost(a, b, min_params, expected):
    assert no_costlier(*standings([(a, 1), (b, 1)]), min_params) == expected


@pytest.mark.parametrize(("sketches", "expected"), [(np.zeros(5), [0, 1, 1, 12, 1]), (np.arange(5), [0, 1, 2, 3, 4])])
def test_twins_are_one_rival_but_strangers_of_equal_loss_are_not(sketches, expected):
    made = standings([((5, 2, 0), 1)] * 4 + [((5, 2, 0), 2)])
    made["sketch"], made["hash"] = sketches[:, None], np.arange(5)
    assert rank(made, 12).tolist() == expected


def test_of_two_twins_the_simpler_wins_even_if_length_is_free():
    assert "A*exp(-B*x)" in search(decays(0.01), size_penalty=0, param_penalty=0).table().formula.tolist()


def test_top_keeps_different_curves_of_equal_loss():
    x = np.linspace(-1, 1, 41)
    result = search([(x, a * (1 + x**2)) for a in (2.3, 3.7)], 5000, operators="* - exp", max_params=1, max_size=6)
    top = result.top(30)
    ties = [(a, b) for i, a in enumerate(top) for b in top[:i] if a.loss == pytest.approx(b.loss, rel=1e-9)]
    assert ties and not any(np.allclose(a.predict(x, 0), b.predict(x, 0)) for a, b in ties)


def test_size_is_that_of_the_printed_formula():
    result = search(mvsr.datasets.example("light_curves"), max_size=12)
    for fit in [*result.front, *result.top(30)]:
        assert fit.size == mvsr.Model.parse(str(fit.model), fit.views.inputs).size <= 12
    sizes = {"A*exp(-B*x)": 6, "-A/x": 3, "(A*x)**2": 5, "2*(A + x)": 7, "x - A": 3, "5*x/2": 5, "-1/(2*x)": 5}
    assert {text: mvsr.Model.parse(text).size for text in sizes} == sizes


def test_compare_and_a_search_give_one_score():
    result = search(decays(0.01))
    table = mvsr.compare(result.front, result.views).sort_index()
    np.testing.assert_allclose(table.score[result.table().best], result.best.score, atol=0.01)


@given(st.lists(populations, min_size=1, max_size=4))
def test_the_archive_loses_no_leader_and_its_bars_are_true(batches):
    archive, rng = Archive(ACCURACY, new_cells(9, 3, 2), depth=3), np.random.default_rng(0)
    for population in batches:
        tasks = standings(population, TASK)
        tasks["slot"] = archive.new_tasks(len(tasks), rng)["slot"]
        archive.admit(tasks)
    members = archive.members
    assert len(set(members["slot"])) == len(members) and (archive.ranks < 3).all()
    for offered in standings(sum(batches, [])):
        assert any(no_costlier(kept, offered, 0) and kept["loss"] <= offered["loss"] for kept in members)
        cell = archive.cells[offered["size"], offered["params"], offered["shared"]]
        rivals = [kept for kept in members if no_costlier(kept, offered, 0)]
        assert cell["bar"] == (rivals[2]["estimate"] if len(rivals) > 2 else np.inf)
        assert len(rivals) < 3 or cell["setter"] == rivals[2]["slot"]


def test_parents_come_mostly_from_the_front():
    archive, rng = Archive(ACCURACY, new_cells(9, 3, 2)), np.random.default_rng(0)
    tasks = standings([((5, 2, 0), loss) for loss in range(1, 13)], TASK)
    tasks["slot"] = np.arange(12)
    archive.admit(tasks)
    archive.choose_parents(children := archive.new_tasks(1000, rng), rng)
    counts = np.bincount(children["parent"])
    assert counts[0] > 5 * counts[11] > 0 and not set(children["slot"]) & set(range(12))


ASSESS = entry(assess.py_func)  # Compiled once, and kept


def race(text, views, bar=np.inf, aggregate=Aggregate.GEOMETRIC, shares=None, shared=()):
    """A candidate's loss, and in how many views it was fitted."""
    model, data = mvsr.Model.parse(text, shared=shared), pack(list(views.values()))
    formula, shares = new_formula(model.program, model.scopes), np.full(len(views), bar) if shares is None else shares
    formula["values"] = np.nan
    plan = Race(int(aggregate), False, bar, shares, 0, views.lengths.astype(float))
    return ASSESS(new_workspace(), formula, data, plan), np.count_nonzero(formula["losses"])


@pytest.mark.parametrize("aggregate", Aggregate)
@pytest.mark.slow
def test_a_winner_is_fitted_to_every_view_and_has_the_loss_of_a_full_fit(aggregate):
    views = decays(0.01)
    fit = mvsr.fit("A*exp(-B*x)", views, aggregate=aggregate.name.lower())
    shares = np.full(6, 1.05 * fit.loss) if aggregate == Aggregate.MAX else 1.05 * fit.losses
    assert race("A*exp(B*x)", views, 1.05 * fit.loss, aggregate, shares) == (pytest.approx(fit.loss, rel=1e-4), 6)


def test_a_hopeless_candidate_costs_one_view():
    views = decays(0.01)
    assert race("A + B*x", views, mvsr.fit("A*exp(-B*x)", views).loss) == (np.inf, 1)


def test_a_candidate_may_trail_in_one_view_and_make_up_for_it():
    views = decays(0.01)
    losses = mvsr.fit("A*exp(-B*x)", views).losses
    shares = losses * [0.8, 1.2, 1.2, 1.2, 1.2, 1.2]
    assert race("A*exp(B*x)", views, np.exp(np.log(shares).mean()), shares=shares)[0] < np.inf
    assert race("A*exp(B*x)", views, shares[0], Aggregate.MAX) == (np.inf, 1)


@pytest.mark.parametrize("text", ["A/(x - 2)", "A*exp(B*x + C)", "A*log(x - 3)"])
def test_a_pole_a_spare_parameter_or_a_gap_loses_any_race(text):
    assert race(text, decays(0.01))[0] == np.inf


def test_a_shared_constant_is_held_to_one_value():
    views = decays(0.01)
    assert race("A*exp(B*x)", views, shared="B")[0] > 5 * race("A*exp(B*x)", views)[0]
