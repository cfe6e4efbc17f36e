"""The scikit-learn estimators."""

from unittest import mock

import numpy as np
import pandas as pd
import pytest
import sklearn
import sympy
from helpers import decays, needs_operon, seeds, slow
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

import mvsr
from mvsr import MultiViewRegressor, SyRBoClassifier, SyRBoRegressor
from mvsr.estimators import predicting
from mvsr.protected import paper_learner
from mvsr.searching.native import scouting

X = np.random.default_rng(0).uniform(-2, 2, (80, 2))
Y = X[:, 0] ** 2 + np.sin(2 * X[:, 1])
AWKWARD = np.array([[a, b] for a in (-4, 0, 0.0005, 1.5) for b in (-4, 0, 0.0005, 0.3)])


@pytest.mark.parametrize(
    "estimator",
    [
        MultiViewRegressor(max_evaluations=1000),
        slow(SyRBoRegressor(paper_learner(population_size=60, generations=3), n_stages=3)),
        SyRBoRegressor(DecisionTreeRegressor(max_depth=3)),
        SyRBoClassifier(DecisionTreeRegressor(max_depth=3)),
    ],
)
@pytest.mark.filterwarnings("ignore::mvsr.DataWarning")
def test_scikit_learn_checks(estimator):
    outcomes = check_estimator(estimator, on_fail=None, on_skip=None)
    assert len(outcomes) > 40
    assert [outcome for outcome in outcomes if outcome["status"] == "failed"] == []


def test_groups_are_routed_through_a_pipeline():
    views = decays(views=3)
    x, y = (np.concatenate([getattr(view, part) for view in views.values()]) for part in "Xy")
    groups = np.repeat(["a", "b", "c"], 60)
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(FunctionTransformer(), MultiViewRegressor()).fit(x, y, groups=groups)
        np.testing.assert_allclose(pipeline.predict(x[::-1], groups=groups[::-1]), y[::-1])
        assert pipeline.score(x, y, groups=groups) == pytest.approx(1)
        with pytest.raises(ValueError, match="Unknown group 'z'"):
            pipeline.predict(x[:1], groups=["z"])
        with pytest.raises(ValueError, match="needs groups"):
            pipeline.predict(x)
    assert list(pipeline[-1].fit(x[:60], y[:60]).best_.views) == [0]


def formula_values(expr, names, points):
    with np.errstate(all="ignore"):
        return sympy.lambdify(sympy.symbols(names), expr)(*points.T) + np.zeros(len(points))


@pytest.mark.parametrize("seed", range(12))
def test_the_formula_equals_predict_through_protections_and_conditionals(seed):
    learner = paper_learner(population_size=8, generations=2, parsimony_coefficient=-0.01, init_depth=(2, 4))
    model = SyRBoRegressor(learner, learning_rate=0.7, random_state=seed).fit(X, Y)
    points = np.vstack([AWKWARD, X[:10]])
    np.testing.assert_allclose(
        formula_values(model.sympy(), "x0 x1", points), model.predict(points), rtol=1e-9, atol=1e-9
    )


def test_native_stages_have_a_formula_in_the_frames_names():
    frame = pd.DataFrame(X, columns=["u", "v"])
    model = SyRBoRegressor(MultiViewRegressor(max_evaluations=3000), n_stages=2, random_state=0).fit(frame, Y)
    np.testing.assert_allclose(formula_values(model.sympy(), "u v", X), model.predict(frame), atol=1e-9)
    assert model.score(frame, Y) > 0.9


@needs_operon
def test_operon_stages_have_a_formula():
    from pyoperon.sklearn import SymbolicRegressor

    learner = SymbolicRegressor(
        "add,sub,mul,div,sin,constant,variable", population_size=100, generations=5, max_length=15
    )
    model = SyRBoRegressor(learner, n_stages=2, random_state=0).fit(X, Y)
    np.testing.assert_allclose(formula_values(model.sympy(), "x0 x1", X), model.predict(X), atol=1e-3)


def test_each_stage_fits_the_residuals():
    stages = list(SyRBoRegressor(LinearRegression(), n_stages=3, learning_rate=0.5).fit(X, Y).staged_predict(X))
    np.testing.assert_allclose(stages, np.outer([0.5, 0.75, 0.875], LinearRegression().fit(X, Y).predict(X)))


def test_the_default_is_the_papers_learner():
    with mock.patch("gplearn.genetic.SymbolicRegressor.fit", autospec=True, side_effect=lambda stage, *_: stage):
        learner = SyRBoRegressor()._stage(np.random.RandomState(0), X, Y)
    assert (learner.population_size, learner.generations, len(learner.function_set)) == (200, 200, 13)


def test_early_stopping_keeps_the_best_stage_count():
    noisy = Y + np.random.default_rng(1).normal(size=len(Y))
    model = SyRBoRegressor(DecisionTreeRegressor(max_depth=2), n_stages=50, n_iter_no_change=3, random_state=0).fit(
        X, noisy
    )
    assert len(model.estimators_) == np.argmin(model.validation_loss_) + 1 == len(model.validation_loss_) - 3


def test_the_classifier_learns_three_classes():
    labels = np.array(["low", "middle", "high"])[np.digitize(X[:, 0] + X[:, 1], [-1, 1])]
    model = SyRBoClassifier(MultiViewRegressor(max_evaluations=10_000), random_state=0).fit(X, labels)
    scores = np.column_stack([formula_values(expr, "x0 x1", X) for expr in model.sympy()])
    np.testing.assert_allclose(model.predict_proba(X), np.exp(scores) / np.exp(scores).sum(axis=1)[:, None], atol=1e-9)
    assert model.score(X, labels) > 0.9


def grouped_decays():
    x, groups = np.tile(np.linspace(0, 4, 16), 4), np.repeat(list("abcd"), 16)
    return x[:, None], np.repeat([1, 2, 4, 8], 16) * np.exp(-np.repeat([0.3, 0.5, 0.9, 1.2], 16) * x), groups


@pytest.mark.parametrize("cv", [KFold(2, shuffle=True, random_state=0), GroupKFold(2), slow(None)])
@pytest.mark.parametrize("scoring", [None, mvsr.GroupScorer("r2")])
@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_model_selection_uses_the_groups(cv, scoring):
    X, y, groups = grouped_decays()
    pipeline = make_pipeline(FunctionTransformer(np.abs), MultiViewRegressor(max_evaluations=500))
    with sklearn.config_context(enable_metadata_routing=True):
        grid = GridSearchCV(pipeline, {"multiviewregressor__max_params": [1, 2]}, cv=cv or 4, scoring=scoring)
        grid.fit(X, y, groups=groups)
    assert grid.best_index_ == 1 and grid.best_score_ > 0.999 and len(grid.best_estimator_[-1].best_.views) == 4


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_model_selection_says_what_to_turn_on(n_jobs):
    X, y, groups = grouped_decays()
    estimator = MultiViewRegressor(max_evaluations=500)
    with pytest.raises(ValueError, match="enable_metadata_routing=True"):
        GridSearchCV(estimator, {"max_params": [1, 2]}, n_jobs=n_jobs).fit(X, y, groups=groups)
    with pytest.raises(ValueError, match="enable_metadata_routing=True"):
        cross_val_score(make_pipeline(estimator), X, y, groups=groups, n_jobs=n_jobs)
    with sklearn.config_context(enable_metadata_routing=True), pytest.raises(ValueError, match="GroupScorer"):
        GridSearchCV(estimator, {"max_params": [1]}, scoring="r2", n_jobs=n_jobs).fit(X, y, groups=groups)


def weak_effects(seed):
    rng = np.random.default_rng(seed)
    X = rng.uniform(1, 3, (300, 7)) * 10.0 ** rng.uniform(-6, 6, 7)
    X[:, 6] = 5
    unit = X / X.max(axis=0)
    return X, 27 * unit[:, 0] ** 3 + 1.5 * unit[:, 1:].sum(axis=1) + rng.normal(0, 1, 300)


@seeds(3)
def test_native_stages_add_weak_effects_and_are_still_a_sum_of_formulas(seed):
    X, y = weak_effects(seed)
    stage = mvsr.MultiViewRegressor(max_size=5, max_evaluations=900)
    plain, few, full = (SyRBoRegressor(stage, 1, random_state=0, linear_terms=n).fit(X, y) for n in (0, 1, 30))
    assert full.score(X, y) > few.score(X, y) > plain.score(X, y) and plain.estimators_[0].best_.size <= 5
    assert len(few.sympy().free_symbols) <= len(plain.sympy().free_symbols) + 1
    np.testing.assert_allclose(sympy.lambdify(sympy.symbols("x:7"), full.sympy())(*X.T), full.predict(X))
    assert abs(np.mean(y - full.predict(X))) < 1e-9


def test_a_stage_with_a_shape_gets_no_linear_term():
    X, y = weak_effects(0)
    stage = mvsr.MultiViewRegressor(max_size=5, max_evaluations=900, shape=["increasing"])
    assert SyRBoRegressor(stage, 1, random_state=0).fit(X, y).estimators_[0].best_.size <= 5
    with pytest.raises(ValueError, match="linear_terms must be a whole number"):
        SyRBoRegressor(stage, linear_terms=-1).fit(X, y)


def test_a_stage_whose_value_ran_off_stays_finite():
    X, y = weak_effects(0)
    views = mvsr.read_views({0: (X / X.max(axis=0), y)})
    fit = mvsr.fit("A*exp(x0 - 709)", views, fixed={"A": 1.7e308}, loss="mse")
    assert predicting._with_linear_term(fit, views[0].X, y, 30) is fit and np.isfinite(fit.predict(views[0].X)).all()


@pytest.mark.parametrize(("given", "used"), [(None, False), (True, True)])
def test_a_stage_sketches_only_if_asked(given, used, monkeypatch):
    monkeypatch.setattr(scouting, "Sketcher", sketcher := mock.Mock(wraps=scouting.Sketcher))
    SyRBoRegressor(MultiViewRegressor(max_evaluations=6000, sketch=given), 1).fit(X, Y)
    assert sketcher.called == used
