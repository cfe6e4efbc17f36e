"""Files as people save them, and other sources of views."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mvsr
from mvsr import DataWarning, read_views

X, Y = [0.5, 1.25, 2.0, 1234.5], [1.5, -2.25, 3e-05, 4.0]
ROWS = list(zip(X, Y, strict=True))


def text(header="t,µ", separator=",", point=".", newline="\n"):
    lines = [separator.join(str(value).replace(".", point) for value in row) for row in ROWS]
    return newline.join([*([header] if header else []), *lines]) + newline


def read(folder, content, encoding="utf-8", **options):
    path = folder / "run.csv"
    path.write_bytes(content.encode(encoding))
    return read_views(path, **options)


SAVED = {
    "clean": (text(),),
    "tabs": (text("t\tµ", "\t"),),
    "aligned": (text("  t     µ", "    "),),
    "spaced commas": (text("t, µ", ", "),),
    "decimal commas": (text("t;µ", ";", ","),),
    "decimal commas and tabs": (text("t\tµ", "\t", ","),),
    "grouped thousands": (text("t;µ", ";", ",").replace("1234", "1.234"),),
    "quoted decimal commas": ('t,µ\n"0,5","1,5"\n"1,25","-2,25"\n2,"3e-05"\n"1234,5",4\n',),
    "windows": (text(newline="\r\n"), "cp1252"),
    "old mac": (text(newline="\r"),),
    "byte-order mark": (text(), "utf-8-sig"),
    "utf-16": (text("t\tµ", "\t"), "utf-16"),
    "titles": ("Run 7, by the night shift, 3 May\nTemperature,25\n\n" + text(),),
    "excel hint": ("sep=;\n" + text("t;µ", ";"),),
    "comments": ("# made, by hand\n" + text().replace("\n2.0", "\n# pause, 5\n2.0") + "# end\n",),
    "commented header": (text("# t µ", " "),),
    "units": (text("t,µ\n(s),(m)"),),
    "empty rows": ("\n" + text(newline="\n,\n\n"),),
    "remarks": (text(newline=",checked\n").replace("µ,checked", "µ,note"),),
    "trailing commas": (text(newline=",\n"),),
    "typographic minus": (text().replace("-2", "\u22122"),),
}


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_equal_the_clean_file(tmp_path, form):
    views = read(tmp_path, *SAVED[form])
    assert (views.inputs, views.target) == (("t",), "µ")
    assert views["run"].X[:, 0].tolist() == X and views["run"].y.tolist() == Y


def test_no_header(tmp_path):
    views = read(tmp_path, text(header=""))
    assert views.inputs == ("x",) and views["run"].y.tolist() == Y


@given(
    st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), min_size=3, max_size=9),
    st.sampled_from(",;\t "),
)
def test_numbers_are_read_to_the_last_digit(tmp_path_factory, rows, separator):
    content = "\n".join(separator.join(map(str, row)) for row in [("a", "b"), *rows])
    view = read(tmp_path_factory.mktemp("any"), content)["run"]
    assert list(zip(view.X[:, 0], view.y, strict=True)) == rows


def test_a_workbook_has_a_view_for_each_sheet(tmp_path):
    with pd.ExcelWriter(tmp_path / "runs.xlsx") as book:
        for name, row in [("007", 0), ("NA", 2)]:
            pd.DataFrame({"t": X, "y": Y}).to_excel(book, sheet_name=name, index=False, startrow=row, startcol=row)
    views = read_views(tmp_path)
    assert list(views) == ["007", "NA"] and views["NA"].y.tolist() == Y and views.inputs == ("t",)


def test_labels_stay_as_typed(tmp_path):
    labels = ["007", "NA", "7", "#1", "1.0"]
    content = "run,t,y\n" + "".join(f"{label},{t},{t}\n" for label in labels for t in (1, 2))
    assert list(read(tmp_path, content, by="run")) == labels


def test_missing_cells_are_left_out_and_counted(tmp_path):
    with pytest.warns(DataWarning, match="Left out 5 rows"):
        views = read(tmp_path, "t,y\n0,\n1,1\nNaN,2\n3,inf\n4,NA\n#N/A,1\n5,5\n6,6\n")
    assert views["run"].y.tolist() == [1, 5, 6]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("t,y\n1,2\n2,oops\n3,4\n", r"run.csv, row 3, column 'y': 'oops' is not a number"),
        ("t,y\n1,oops\n2,3\n3,4\n", r"row 2, column 'y'"),
        ("t,y\noops,1\n2,3\n3,4\n", r"row 2, column 't'"),
        ("1,oops\n2,3\n3,4\n", r"row 1, column 'y'"),
        ('t,y\n1,"1,234"\n2,"2,500"\n', "decimal or a thousands comma"),
        ("t,y\n1,2\n2,3,4\n3,4\n4,5\n", "row 3: found 3 cells"),
        ("t,u,y\n1,2,3\n2,3,4 V\n", "'4 V' is not a number"),
        ("t,u,y\n1,2,\n2,3,\n", "column 'y' holds no finite number"),
        ("t,y\n", "no rows of numbers"),
        ("", "no rows of numbers"),
        ("y\n1\n2\n", "needs two columns"),
        ("t,t,y\n1,2,3\n4,5,6\n", "more than one column 't'"),
    ],
)
def test_faults_name_their_cause(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content)


def test_an_error_bar_must_be_positive(tmp_path):
    with pytest.raises(ValueError, match="row 3, column 'e': an error bar must be greater than zero"):
        read(tmp_path, "t,y,e\n1,2,1\n2,3,0\n", error="e")


def test_columns_are_matched_by_name(tmp_path):
    (tmp_path / "a.csv").write_text("u,v,y\n5,2,3\n4,5,6\n")
    (tmp_path / "b.csv").write_text("Y,V,u\n3,2,5\n6,5,4\n")
    views = read_views(tmp_path)
    assert (views["a"].X == views["b"].X).all() and (views["a"].y == views["b"].y).all()
    (tmp_path / "c.csv").write_text("u,y\n1,3\n4,6\n")
    with pytest.raises(ValueError, match="c.csv has no column 'v'"):
        read_views(tmp_path)


@pytest.mark.parametrize(
    ("name", "inputs"), [("", ("t",)), ("Unnamed: 0", ("t",)), ("#", ("t",)), ("step", ("step", "t"))]
)
def test_an_index_is_not_an_input_without_a_word(tmp_path, name, inputs):
    with pytest.warns(DataWarning, match="index|row number"):
        assert read(tmp_path, f"{name},t,y\n0,5,1\n1,7,2\n2,8,4\n").inputs == inputs


def test_files_with_one_name_are_both_kept(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        read(tmp_path / folder, text())
    assert list(read_views([tmp_path / "b", tmp_path / "a"])) == ["b/run", "a/run"]


def test_frames_mappings_and_pairs_agree():
    frame = pd.DataFrame({"x": X, "note": list("abcd"), "y": Y})
    for source in (frame, {"only": frame}, [(X, Y)], [(frame[["x"]], frame.y)], {"only": (np.c_[X], np.c_[Y])}):
        (view,) = (views := read_views(source)).values()
        assert views.inputs == ("x",) and view.X[:, 0].tolist() == X and view.y.tolist() == Y


@pytest.mark.parametrize("source", [[], {}, 3, [(X, Y[:2])], [(X, Y), (np.c_[X, X], Y)], [(X, Y), (X, Y, Y)], [X]])
def test_malformed_sources_are_refused(source):
    with pytest.raises(ValueError, match="view|View"):
        read_views(source)


def test_one_view_is_selected_by_name_and_a_short_one_cannot_be_split():
    views = mvsr.read_views({"ab": ([1, 2], [3, 4]), "a": ([1, 2, 3], [3, 4, 5])})
    assert list(views.select("ab")) == ["ab"]
    with pytest.raises(ValueError, match="Too few rows to hold out one in 4, in 'ab'"):
        views.split()
    with pytest.raises(ValueError, match="every must be"):
        views.split(1)
