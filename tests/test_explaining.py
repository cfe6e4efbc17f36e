"""`explain`, its forecasts, its plots and its command."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from helpers import seeds

import mvsr
from mvsr.cli import main

X, DECAY = np.linspace(0, 10, 25), "A*exp(-k*x)"


def decays(amplitudes, rates, rng, **covariates):
    runs = [(X, rng.normal(A * np.exp(-k * X), 0.04)) for A, k in np.broadcast(amplitudes, rates)]
    return mvsr.read_views(runs, covariates=covariates)


def rate(T):
    return 9100 * np.exp(-3300 / T)


def heated(seed=0, spread=0.0, count=8):
    rng, T = np.random.default_rng(seed), np.linspace(290, 350, count)
    return decays(4.3 * rng.lognormal(0, spread, count), rate(T), rng, T=T, decoy=rng.uniform(1, 9, count))


def explained(views, formula=DECAY, **options):
    return mvsr.explain(mvsr.fit(formula, views), **{"max_evaluations": 2000} | options)


@pytest.fixture(scope="module")
def law():
    yield explained(heated())
    plt.close("all")


def test_the_law_predicts_beyond_the_measured_conditions(law):
    assert str(law.model) == "A*exp(-k0*x*exp(-k1/T))" and law.n_params == 0
    assert law.relations.name["k"] == "Arrhenius"
    predicted, band = law.predict(X, covariates={"T": 386}), law.band(X, covariates={"T": 386})
    assert (np.abs(predicted - 4.3 * np.exp(-rate(386) * X)) < 4 * band).all() and 0 < band.max() < 0.03
    assert np.array_equal(law.predict(pd.DataFrame({"x": X, "T": 386.0})), predicted)
    assert np.array_equal(law.predict(X, 2), law.predict(X, covariates=law.views.covariates.loc[2]))
    assert law.band([1], prediction=True, covariates={"T": 386})[0] == pytest.approx(0.04, rel=0.3)


def test_the_law_is_the_joint_fit_of_its_formula(law):
    direct = mvsr.fit(str(law.model), heated(), shared=["A", "k0", "k1"])
    assert np.allclose(law.values, direct.values, rtol=1e-3) and np.allclose(law.errors, direct.errors, rtol=1e-2)
    assert law.minos(0).upper.tolist() == pytest.approx(law.errors.iloc[0].tolist(), rel=0.2)


def test_a_law_is_saved_whole(law, tmp_path):
    law.save(tmp_path / "law.json")
    loaded = mvsr.load(tmp_path / "law.json")
    assert repr(loaded) == repr(law) and loaded.relations.equals(law.relations)
    assert np.array_equal(loaded.band(X, covariates={"T": 400}), law.band(X, covariates={"T": 400}))
    assert mvsr.explain(loaded, max_evaluations=2000).model == law.model


@seeds(4)
def test_a_parameter_that_nothing_explains_stays_the_views_own(seed):
    law = explained(heated(seed, 0.3, 12))
    assert law.relations.replaced.to_dict() == {"A": False, "k": True} and law.n_params == 1
    assert law.relations.covariates.tolist() == ["", "T"]
    assert law.band([0], covariates={"T": 320})[0] == pytest.approx(law.values.A.std(), rel=0.3)


@seeds(3)
def test_the_units_do_not_matter(seed):
    rng = np.random.default_rng(seed)
    size, (a, b, c) = rng.uniform(1, 6, 8), 10 ** rng.uniform(-6, 6, 3)
    views = decays(2.7 * size, 0.8 / size, rng, size=size)
    scaled = mvsr.read_views([(a * v.X, b * v.y) for v in views.values()], covariates={"size": c * size})
    assert str(explained(views).model) == str(explained(scaled).model) == "A0*size*exp(-k0*x/size)"


def test_a_tie_needs_no_covariates():
    rng = np.random.default_rng(0)
    start = rng.uniform(1, 5, 10)
    law = explained(decays(start, 0.09 * start**2, rng))
    assert law.n_params == 1 and law.relations.replaced.sum() == 1
    assert law.scores.mse.mean() == pytest.approx(0.04**2, rel=0.3)


def test_labels_and_degrees_celsius():
    rng, temp, metal = np.random.default_rng(0), np.tile(np.linspace(10, 80, 6), 2), np.repeat(["Pt", "Pd"], 6)
    views = decays(3, np.where(metal == "Pt", 1, 2.5) * rate(temp + 273.15), rng, metal=metal)
    law = explained(views.with_covariates({"temp": temp}, {"temp": "°C"}))
    assert "temp + 273.15" in str(law.model) and law.model.grouped == (("k0", ("metal",)),)
    predicted = law.predict([0.5], covariates={"temp": 110, "metal": "Pd"})
    assert predicted == pytest.approx(3 * np.exp(-1.25 * rate(383.15)), rel=0.05)


def test_an_input_that_is_constant_in_each_view_is_a_covariate():
    views = heated()
    wide = [
        (np.column_stack([X, np.full(len(X), T)]), v.y)
        for v, T in zip(views.values(), views.covariates["T"], strict=True)
    ]
    law = explained(mvsr.read_views(wide).rename(["x", "T"]))
    assert law.n_params == 0 and law.relations.covariates["k"] == "T"


def test_using_limits_the_covariates_and_bounds_hold():
    fit = mvsr.fit(DECAY, heated(), fixed={"A": 4.3})
    law = mvsr.explain(fit, using="decoy", max_evaluations=2000)
    assert law.model.parameters == ("A", "k") and (law.values.A == 4.3).all() and not law.relations.replaced["k"]


def test_the_view_that_is_left_out_is_foreseen():
    views, formula = heated(1), "A*exp(-k*exp(-E/T)*x)"
    fit = mvsr.fit(formula, views, shared=["A", "k", "E"], loss="mse", aggregate="mean")
    for name, factor in list(zip(views, fit.uncertainty.left_out(), strict=True))[::3]:
        others = mvsr.fit(fit, views.select([key for key in views if key != name]), loss="mse", aggregate="mean")
        misses = others.predict(X, covariates=views.covariates.loc[name]) - views[name].y
        assert np.mean(misses**2) / fit.scores.mse[name] - 1 == pytest.approx(factor - 1, rel=0.05)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda law: mvsr.explain(law.views), "takes a Fit"),
        (lambda law: explained(heated().select([0])), "at least two"),
        (lambda law: mvsr.explain(law, using=["pH"]), "no covariate 'pH'"),
        (lambda law: mvsr.explain(law, {"k": range(8)}), "both a covariate and a parameter"),
        (lambda law: law.predict(X), "depends on 'T'"),
        (lambda law: law.predict(X, covariates={"t": 300}), "no covariate 't'"),
        (lambda law: law.predict(X, covariates={"T": "hot"}), "finite number"),
        (lambda law: law.predict(X, covariates={"T": [300, 310]}), "one for each point"),
        (lambda law: law.plot_relations(names="Z"), "Z"),
    ],
)
def test_mistakes_are_named(law, call, message):
    with pytest.raises(ValueError, match=message):
        call(law)


def test_the_relation_is_drawn_through_the_values(law):
    _, panel = law.plot_relations()
    T, k = panel.lines[-1].get_data()
    assert (panel.get_xlabel(), panel.get_ylabel()) == ("T", "k") and np.allclose(k, rate(T), rtol=0.02)
    assert mvsr.fit(DECAY, heated()).plot_relations(against="decoy")[0].get_xlabel() == "decoy"


def test_the_views_collapse_onto_one_curve(law):
    *views, curve = law.plot_collapse().lines
    x, y = np.concatenate([line.get_data() for line in views], axis=1)
    assert len(views) == 8 and np.std(y - np.interp(x, *curve.get_data())) < 0.05


def test_a_covariate_colours_the_views_and_its_text_stays_text():
    views = heated(count=12).with_covariates({"$lab$": ["$a$", "$b$"] * 6})
    fit = mvsr.fit(DECAY, views)
    legend = fit.plot(color="$lab$").get_legend()
    assert [text.get_text() for text in legend.get_texts()] == [r"\$a\$", r"\$b\$"]
    ax = fit.plot()
    assert len({line.get_color() for line in ax.lines if line.get_label() == "curve"}) == 12
    assert ax.child_axes[0].get_ylabel() == "T" and len(fit.plot(color=False).get_legend().get_texts()) == 5


def test_the_command_explains_a_formula_or_a_saved_fit(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    views = heated()
    pd.concat(pd.DataFrame({"run": f"r{key}", "x": X, "y": v.y}) for key, v in views.items()).to_csv(
        "runs.csv", index=False
    )
    views.covariates.rename("r{}".format).to_csv("heat.csv")
    quick = ["--covariates", "heat.csv", "--max-evaluations", "2000"]
    assert main(["explain", DECAY, "runs.csv", "--by", "run", *quick, "--out", "a.json", "--plot", "a.png"]) == 0
    assert "k = k0*exp(-k1/T) [Arrhenius]" in capsys.readouterr().out and (tmp_path / "a.png").stat().st_size
    assert main(["fit", DECAY, "runs.csv", "--by", "run", "--out", "fit.json"]) == 0
    assert main(["explain", "fit.json", *quick, "--out", "b.json"]) == 0
    assert mvsr.load("a.json").model == mvsr.load("b.json").model
    assert main(["explain", "runs.cvs"]) == 2 and "no file or folder" in capsys.readouterr().err


@pytest.mark.measured
def test_the_measured_data_come_with_their_covariates():
    pipes, enzyme = mvsr.datasets.load("pipe_friction", ["rk_507", "rk_30p6"]), mvsr.datasets.load("enzyme")
    assert pipes.covariates.r_over_k.tolist() == [507, 30.6] and enzyme.units["sucrose"] == "mM"
    assert enzyme.split()[1].covariates.sucrose["sucrose_41p6"] == 41.6
