"""Which columns become inputs, targets, error bars, labels and covariates."""

import pickle

import numpy as np
import pandas as pd
import pytest

import mvsr
from mvsr import DataWarning, read_views


def frame(names):
    names = names.split(",")
    return pd.DataFrame(np.arange(4.0)[:, None] / 7 + np.arange(1, len(names) + 1), columns=names)


@pytest.mark.parametrize(
    ("names", "x", "y", "error"),
    [
        ("x,y,sigma", "x", "y", "sigma"),
        ("mjd,flux,flux_err", "mjd", "flux", "flux_err"),
        ("t,mag,magerr,airmass", "t,airmass", "mag", "magerr"),
        ("t,e_Flux,Flux (Jy)", "t", "Flux (Jy)", "e_Flux"),
        ("Rad,Vobs,errV", "Rad", "Vobs", "errV"),
        ("x,dx,y,dy", "x", "y", "dy"),
        ("dose,mean,SD", "dose", "mean", "SD"),
        ("t,error,flux", "t", "flux", "error"),
        ("y,x", "x", "y", None),
        ("y,x1,x2", "x1,x2", "y", None),
        ("target,a,b", "a,b", "target", None),
        ("x,y,z", "x,y", "z", None),
        ("strain,sigma", "strain", "sigma", None),
        ("sigma,theta,f", "sigma,theta", "f", None),
        ("T,P,dT", "T,P", "dT", None),
        ("V1,V2,V3", "V1,V2", "V3", None),
    ],
)
def test_plain_names_give_the_roles(names, x, y, error):
    data = frame(names)
    views = read_views(data)
    assert (",".join(views.inputs), views.target) == (x, y) and views[0].y.tolist() == data[y].tolist()
    assert views[0].error is None if error is None else views[0].error.tolist() == data[error].tolist()
    assert (f"± {error} against" in repr(views)) == bool(error)


def test_error_bars_can_be_declined_and_a_flag_is_none():
    views = read_views(frame("x,y,sigma"), error=False)
    assert views[0].error is None and views.inputs == ("x",) and "'sigma'" in repr(views)
    assert read_views(frame("error,t,I").assign(error=0))[0].error is None


@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        ("conc,control,drug", {"x": "conc"}, r"y=\['control', 'drug'\]"),
        ("t,flux,flux_err,sky,sky_err", {}, "y may be any of 'flux', 'sky'"),
        ("flux,flux_err,mjd", {}, "y may be any of 'flux', 'mjd'"),
        ("t,flux,flux_err_lo,flux_err_hi", {}, "choose with error"),
        ("t,a,b,e", {"y": ["a", "b"], "error": "e"}, "a column for each"),
        ("t,y", {"x": "t", "y": "t"}, "two roles"),
        ("t,y", {"units": {"mass": "g"}}, "'mass' is not one of"),
        ("t,u,y", {"covariates": "u"}, "constant in each view"),
    ],
)
def test_doubtful_roles_give_a_message(names, options, message):
    with pytest.raises(ValueError, match=message):
        read_views(frame(names), **options)


@pytest.mark.parametrize(
    ("names", "options"),
    [
        ("conc,A1,A2,B1", {}),
        ("conc,A1,A2,B1", {"x": "conc"}),
        ("conc,450,500,550", {}),
        ("conc,rep 1,rep 2,rep 3", {}),
        ("conc,a,b,c", {"y": ["a", "b", "c"]}),
        ("conc,well a,well b,well c", {"y": "well*"}),
    ],
)
def test_a_wide_table_has_a_view_for_each_column(names, options):
    data = frame(names)
    views = read_views(data, **options)
    assert list(views) == list(data)[1:] and views.inputs == ("conc",)
    assert all(view.y.tolist() == data[name].tolist() for name, view in views.items())


def test_each_column_of_a_wide_table_has_its_own_error_bars_and_gaps():
    data = frame("t,a,a_sd,b,b_sd")
    data.loc[0, "b"] = np.nan
    with pytest.warns(DataWarning, match="Left out 1 row "):
        views = read_views(data, y=["a", "b"])
    assert views["a"].error.tolist() == data.a_sd.tolist() and views["b"].error.tolist() == data.b_sd[1:].tolist()


def test_a_plate_whose_times_have_a_unit_and_no_name(tmp_path):
    lines = "".join(f"{600 * i}s,30.{i} °C,0.1{i},0.2{i}\n" for i in range(4))
    (tmp_path / "plate.csv").write_text("OD,,,\n,,A1,A2\n" + lines, encoding="utf-8")
    views = read_views(tmp_path)
    assert list(views) == ["A1", "A2"] and views["A2"].X[-1].tolist() == [1800, 30.3]
    assert list(views.units.values()) == ["s", "°C"]


def test_labels_that_are_spelled_two_ways_or_written_once():
    data = frame("t,y").iloc[[0, 1, 2, 3, 0, 1]]
    assert read_views(data.assign(site=["\u00e9", "e\u0301"] * 3), by="site").lengths.tolist() == [6]
    assert read_views(data.assign(site=["a", "", "", "", "b", None]), by="site").lengths.tolist() == [4, 2]
    with pytest.warns(DataWarning, match="one view"):
        assert list(read_views(data.assign(site=["NORTH"] + ["north"] * 5), by="site")) == ["north"]
    with pytest.warns(DataWarning, match="two views"):
        assert list(read_views(data.assign(band=["r", "R"] * 3), by="band")) == ["r", "R"]


def test_masked_values_are_not_data():
    with pytest.warns(DataWarning, match="1 row"):
        assert read_views([(np.arange(3), np.ma.masked_equal([1, -999, 3], -999))])[0].y.tolist() == [1, 3]
    with pytest.raises(ValueError, match="finite"):
        mvsr.View(np.ma.masked_equal([1, -999], -999), [1, 2])


def test_a_frame_with_dates_in_its_index_and_a_total():
    data = pd.DataFrame({"y": [1.0, 2, 4]}, pd.date_range("2024-03-01", periods=3, freq="12h", name="when"))
    views = read_views(data)
    assert views[0].X[:, 0].tolist() == [0, 0.5, 1] and "counts days from 2024-03-01" in repr(views)
    totalled = frame("t,y")
    totalled.loc["Total"] = totalled.sum()
    assert read_views(totalled).lengths.tolist() == [4]


def test_units_come_from_headings_and_must_agree():
    views = read_views(frame("t (min),V(R),Ewe/V"), x=["t", "V(R)"], units={"V(R)": "km/s"})
    assert views.units == {"t (min)": "min", "V(R)": "km/s", "Ewe/V": "V"} and views.units["t"] == "min"
    assert views.rename(["a", "b"]).units == {"a": "min", "b": "km/s", "Ewe/V": "V"}
    with pytest.raises(ValueError, match=r"no column 't \(min\)'"):
        read_views([frame("t (min),y"), frame("t (s),y")], x="t")


LONG = pd.DataFrame(
    {"plate": np.repeat([1, 2], 8), "well": np.tile(np.repeat(["A1", "A2"], 4), 2), "t": np.tile([1.0, 2, 3, 5], 4)}
).assign(
    **{"T (K)": np.repeat([300, 310, 320, 330], 4), "diet": np.repeat(["lean", "rich"], 8), "y": lambda d: 2 * d.t}
)


def test_covariates_and_units_are_kept(tmp_path):
    views = read_views(LONG, by=["plate", "well"], covariates=["T", "diet"], units={"t": "s"})
    assert list(views) == ["1/A1", "1/A2", "2/A1", "2/A2"] and views.inputs == ("t",)
    assert views.covariates.to_dict("list") == {"T (K)": [300, 310, 320, 330], "diet": ["lean"] * 2 + ["rich"] * 2}
    assert views.select(["2/A2", "1/A1"]).covariates.equals(views.covariates.iloc[[3, 0]])
    mvsr.fit("A*t", views).save(tmp_path / "fit.json")
    copies = [*views.split(), views.without_errors(), views.scaled(), pickle.loads(pickle.dumps(views))]
    for other in [*copies, mvsr.load(tmp_path / "fit.json").views]:
        assert other.covariates.equals(views.covariates) and other.units == {"t": "s", "T (K)": "K"}


@pytest.mark.parametrize("kind", ["index", "column", "csv", "xlsx", "mapping"])
def test_covariates_from_a_table_of_their_own(tmp_path, kind):
    table = pd.DataFrame({"diet": ["rich", "lean", "none"], "well": ["A2", "A1", "A3"], "mass": [2.5, 1.5, 9]})
    table.to_csv(tmp_path / "wells.csv", index=False, sep=";", decimal=",")
    table.to_excel(tmp_path / "wells.xlsx", index=False)
    given = {"index": table.set_index("well"), "column": table, "mapping": table.set_index("well").to_dict()}
    views = read_views(LONG, x="t", by="well", covariates=given.get(kind, tmp_path / f"wells.{kind}"))
    assert views.covariates.to_dict("list") == {"diet": ["lean", "rich"], "mass": [1.5, 2.5]}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (pd.DataFrame({"well": ["A1"], "mass": [1]}), "name of each view"),
        (pd.DataFrame({"well": ["A1", "A2"], "mass": [1, None]}), "no value for 'A2'"),
        (pd.DataFrame({"well": ["A1", "A2", "A1"], "mass": [1, 2, 3]}), "more than one value"),
        ({"mass": [1, 2, 3]}, "each of the 2 views"),
        ({"t": [1, 2]}, "name of another column"),
    ],
)
def test_faulty_covariates_are_named(given, message):
    with pytest.raises(ValueError, match=message):
        read_views(LONG, x="t", by="well", covariates=given)
