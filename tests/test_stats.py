import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import scipy.stats

from mvsr import stats


def tidy(scores):
    return (
        pd.DataFrame(scores).rename_axis("problem").reset_index().melt("problem", var_name="method", value_name="score")
    )


def bars(ranking):
    """The methods that each bar of the diagram joins."""
    ax = ranking.plot()
    spans = [line.get_xdata() for line in ax.lines if line.get_gid() == "group"]
    plt.close(ax.figure)
    return {"".join(ranking.mean_ranks.index[ranking.mean_ranks.between(min(x), max(x))]) for x in spans}


def test_a_small_permutation_test_is_exact():
    assert stats.permutation_test([1, 2], [10, 20]) == (13.5, pytest.approx(2 / 6))


def test_the_permutation_test_is_seeded_and_keeps_its_level():
    samples = np.random.default_rng(0).normal(size=(200, 2, 15))
    pvalues = np.array([stats.permutation_test(a, b, rounds=300).pvalue for a, b in samples])
    assert 0.01 < (pvalues < 0.05).mean() < 0.09
    assert (
        stats.permutation_test(*samples[1])
        == stats.permutation_test(*samples[1])
        != stats.permutation_test(*samples[1], seed=1)
    )


def test_pairing_reveals_a_small_steady_gain():
    a = np.random.default_rng(0).normal(0, 1, 60)
    assert stats.permutation_test(a, a + 0.2, paired=True).pvalue < 0.05 < stats.permutation_test(a, a + 0.2).pvalue


def test_infinite_scores_rank_last_and_nan_is_refused():
    failed = np.full(20, np.inf)
    assert stats.permutation_test(failed, failed).pvalue == 1
    assert stats.permutation_test(np.arange(20), failed).statistic == np.inf
    assert stats.permutation_test(np.arange(20), failed).pvalue < 0.05
    with pytest.raises(ValueError, match="NaN"):
        stats.permutation_test([1, np.nan], [1, 2])


def test_the_tally():
    base = np.linspace(0, 1, 20)
    shifts = {"a": -5, "b": -5, "c": -0.01, "d": 0, "e": 0.01, "f": 5}
    table = pd.concat(
        pd.DataFrame({"method": method, "problem": problem, "score": base + shift * (method == "new")})
        for problem, shift in shifts.items()
        for method in ("new", "old")
    )
    assert stats.tally(table, "new", "old").tolist() == [2, 1, 1, 1, 1]


def test_methods_ranked_alike_everywhere_have_no_bars():
    ranking = stats.rank_methods(tidy({name: np.arange(20) + i for i, name in enumerate("abcde")}))
    assert ranking.mean_ranks.tolist() == [1, 2, 3, 4, 5] and bars(ranking) == set()


def test_overlapping_groups_get_a_bar_each():
    # b is first or third in turn, so it differs from neither a nor c, while a always beats c.
    ranking = stats.rank_methods(
        tidy({"a": [1] * 20, "b": [0, 3] * 10, "c": [2] * 20, "d": [9] * 20, "e": [np.inf] * 20})
    )
    assert bars(ranking) == {"ab", "bc"}


def test_friedman_and_holm_match_scipy():
    scores = pd.DataFrame(np.random.default_rng(0).normal([0, 0.5, 1], 1, (30, 3)), columns=list("abc"))
    ranking, ranks = stats.rank_methods(tidy(scores)), scores.rank(axis=1)
    assert ranking.pvalue == pytest.approx(scipy.stats.friedmanchisquare(*scores.to_numpy().T).pvalue)
    assert ranking.pairwise.a.c == pytest.approx(3 * scipy.stats.wilcoxon(ranks.a, ranks.c).pvalue)


def test_total_ties_and_gaps():
    ranking = stats.rank_methods(tidy({name: [np.inf, 1, 1] for name in "abc"}))
    assert ranking.pvalue == 1 and bars(ranking) == {"abc"}
    with pytest.raises(ValueError, match="every method run on every problem"):
        stats.rank_methods(tidy({"a": [1, 2], "b": [2, 3]}).iloc[1:])
