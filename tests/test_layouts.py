"""Where the table is in a file, as instruments and people save it."""

import bz2
import datetime
import gzip
import lzma
import random
import warnings
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from mvsr import DataWarning, read_views

T, Y = [0.5, 1.5, 2.5, 4.0], [2.31, 3.5, 4.75, 6.0]


def rows(layout="{} {}", point="."):
    return "".join(layout.format(*(str(v).replace(".", point) for v in row)) + "\n" for row in zip(T, Y, strict=True))


@pytest.fixture
def read(tmp_path):
    def saved(content, name="run.txt", **options):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return read_views(tmp_path / name, **options)

    return saved


def holds(view, x=T, y=Y):
    return view.X[:, 0].tolist() == x and view.y.tolist() == y


LAYOUTS = {
    "spaces and decimal commas": ("t y\n" + rows(point=","), "t", "y"),
    "the same without names": (rows(point=","), "x", "y"),
    "markers around the data": ("Lamp: on\n>>> Begin <<<\n" + rows("{}\t{}") + ">>> End of data <<<\n", "x", "y"),
    "prose with numbers": ("Two rates\n\n k1 = 5 2 0.4\n k2 = 1 3 0.2\n\nRows: 4\nData: t y\n" + rows(), "t", "y"),
    "settings without names": ("XUNITS\tnm\nYUNITS\tAbs\nPOINTS\t4\nXYDATA\n" + rows("{}\t{}"), "x", "y"),
    "more settings than rows": ("".join(f"limit{i},1,2\n" for i in range(9)) + "\nt,y\n" + rows("{},{}"), "t", "y"),
    "keyed lines": ("NOBS: 4\nMAGS: 1.5 2.5\nVARS: t y\n" + rows("OBS: {} {}") + "END:\n", "t", "y"),
    "row names from R": ('"t" "y"\n' + "".join(f'"r{i}" {t} {Y[i]}\n' for i, t in enumerate(T)), "t", "y"),
    "a percent sign": ("% Model: beam\n% t y\n" + rows(), "t", "y"),
    "names with spaces": ("Time (s)  Signal (mV)\n" + rows(), "Time (s)", "Signal (mV)"),
    "names of two words": ("shear rate   shear stress\n" + rows(), "shear rate", "shear stress"),
    "a rule": ("t    y\n---  ---\n" + rows(), "t", "y"),
    "markdown": ("| t | y |\n|---|---|\n" + rows("| {} | {} |"), "t", "y"),
    "names, types and units": ("|t |y |\n|double|double|\n|d |mag |\n" + rows(), "t", "y"),
    "doubled tabs": ("t\ty\n" + rows("{}\t\t{}"), "t", "y"),
    "indented, with a gap": ("\tt\ty\n\ts\tV vs. Ref.\n\n" + rows("\t{}\t{}"), "t", "y"),
    "a number as a name": ("time,450\n" + rows("{},{}"), "time", "450"),
    "a name that starts with a digit": ("2theta counts\n" + rows(), "2theta", "counts"),
    "a total": ("t,y\n" + rows("{},{}") + "Total,16.56\n", "t", "y"),
    "a total under labels": ("who,t,y\n" + rows("a,{},{}") + "Total,8.5,16.56\n", "t", "y"),
    "an unclosed quote": ("t,note,y\n" + rows("{},ok,{}").replace("ok", '"wet', 1), "t", "y"),
    "two stray quotes": ("t,y,note\n" + rows("{},{},").replace("31,", '31,"a').replace("75,", '75,3"'), "t", "y"),
    "a note of two lines": ("t,y,note\n" + rows("{},{},").replace("3.5,", '3.5,"new\nlamp"'), "t", "y"),
    "a label of two lines": ("who,t,y\n" + rows("a,{},{}").replace("a", '"a\nb"', 1), "t", "y"),
    "a remark without a name": ("t,y\n" + rows("{},{}").replace("3.5", "3.5,again"), "t", "y"),
    "a remark under the names": ("t,y\n# warm, dry\n" + rows("{},{}"), "t", "y"),
    "a spectrum in the astronomers' format": ("# %ECSV 1.0\n# - {name: t}\n# - {name: y}\nt y\n" + rows(), "t", "y"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_table_is_found(read, layout):
    content, x, y = LAYOUTS[layout]
    views = read(content)
    assert (views.inputs, views.target) == ((x,), y) and holds(views["run"])


@pytest.mark.parametrize("mark", ["", "# "])
def test_a_row_of_units_is_not_the_names(read, mark):
    views = read(
        f"{mark}Distance = 10 Mpc\n{mark}R\tV\tratio\n{mark}kpc\tkm/s\t-\n" + rows("{}\t{}\t1.5"), x="R", y="V"
    )
    assert views.units == {"R": "kpc", "V": "km/s"} and holds(views["run"])
    assert "of V [km/s] against R [kpc])\nLeft out: the column 'ratio'" in repr(views)


def test_keyed_rows_split_by_band(read):
    lines = "".join(f"OBS: {59000 + i}.2 {'gr'[i % 2]} {i}.0e+00 1.5e+00\n" for i in range(6))
    views = read("SURVEY: A\nMAGS: 1.5 2.5 3.5  # by band\nVARS: MJD FLT FLUX FLUXERR\n" + lines + "END:\n", by="FLT")
    assert views["r"].y.tolist() == [1, 3, 5] and views["g"].error.tolist() == [1.5] * 3


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [("t,y\n", "t,y\n", "12"), ("# t,y\n", "# t,y\n", "12"), ("cold\nt,y\n", "\nwarm\nt,y\n", ["cold", "warm"])],
)
def test_runs_under_their_own_names_are_views(read, first, second, names):
    views = read(first + rows("{},{}") + second + rows("{},1{}"))
    assert list(views) == [f"run/{name}" for name in names]
    assert [view.y[0] for view in views.values()] == [2.31, 12.31]


def test_another_table_is_left_out_with_a_word_and_can_be_chosen(read):
    content = "t,y\n" + rows("{},{}") + "\nPeaks\nplace,height\n1,9\n2,8\n"
    with pytest.warns(DataWarning, match="rows 7 to 10"):
        assert holds(read(content)["run"])
    assert read(content, header=8)["run"].y.tolist() == read(content, y="height")["run"].y.tolist() == [9, 8]


@pytest.mark.parametrize(
    ("content", "message", "option", "count"),
    [
        ("t y\n1 2\n2 3\n3 4\nlamp changed\n4 5\n", "row 5: 'lamp changed' stands among", {"header": 1}, 3),
        ("0,1\n1,2\n2,4\n", "may be data, or the names", {"header": False}, 3),
        ("t,y\n1,5,2,31\n2,5,3,41\n", "found 4 cells, but row 1 has 2 names", {"header": False, "x": "x0"}, 2),
        ("t y\n1,500 2,310\n2,500 3,410\n", "decimal or a thousands comma", {"decimal": ","}, 2),
        ("t,y\n01/02/2024,1\n02/03/2024,2\n", "day or the month first", {"dayfirst": True}, 2),
        ("dose\tt\ty\n0,5\t1\t1.234\n0,5\t2\t2.345\n", "thousands point", {"decimal": "."}, 2),
    ],
)
def test_two_readings_give_a_message_and_its_option_settles_them(read, content, message, option, count):
    by = {"by": "dose"} if content.startswith("dose") else {}
    with pytest.raises(ValueError, match=message) as error:
        read(content, **by)
    assert next(iter(option)) in str(error.value) and read(content, **by, **option).lengths.tolist() == [count]


@pytest.mark.parametrize("index", [False, True])
def test_the_names_that_pandas_gives_are_not_data(read, index):
    with pytest.warns(DataWarning):
        views = read(pd.DataFrame(np.c_[T, Y]).to_csv(index=index))
    assert views.inputs == ("x",) and holds(views["run"])


def test_a_first_row_of_gaps_is_not_the_names(read):
    with pytest.warns(DataWarning, match="1 row with a missing"):
        views = read("NA,NA\n" + rows("{},{}"))
    assert views.inputs == ("x",) and holds(views["run"])


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["15%", "30%", "45 %"], [15, 30, 45], "%"),
        (["1.5D+03", "2.0d+03", "2.5D+03"], [1500, 2000, 2500], None),
        (["0", "599s", "1198s"], [0, 599, 1198], "s"),
        (["$1.50", "$2", "$3"], [1.5, 2, 3], "$"),
        (["00:10:00", "00:20:00", "25:00:30"], [600, 1200, 90030], "s"),
        (["23:59:00", "00:00:00", "00:01:00"], [86340, 86400, 86460], "s"),
        (["9:30", "59:00", "1:00:00"], [570, 3540, 3600], "s"),
        (["2024-02-28", "2024-02-29 12:00", "2024-03-01T00:00:00Z"], [0, 1.5, 2], "d"),
        (["12.01.2024", "13.01.2024", "01.02.2024"], [0, 1, 20], "d"),
        (["1/12/24", "1/13/24", "2/1/24"], [0, 1, 20], "d"),
        (["30-Dec-23", "02-Jan-24", "03-Jan-24"], [0, 3, 4], "d"),
    ],
)
def test_inputs_that_are_not_plain_numbers(read, cells, values, unit):
    views = read("t,y\n" + "".join(f"{cell},{i}.5\n" for i, cell in enumerate(cells)))
    assert views["run"].X[:, 0].tolist() == values and views.units.get("t") == unit


@pytest.mark.parametrize(
    "cells", [["5 min", "1 h", "30 min"], ["1", "<0.01", "3"], ["2024-01-01", "soon", "2024-01-03"]]
)
def test_a_column_that_looks_like_numbers_is_never_dropped(read, cells):
    with pytest.raises(ValueError, match="row 3, column 't'"):
        read("t,u,y\n" + "".join(f"{cell},{i}.5,{i}.1\n" for i, cell in enumerate(cells)))


@pytest.mark.parametrize(
    ("head", "names", "options"),
    [
        ("first,,second,\nX,Y,X,Y\n", ["first", "second"], {"x": "X", "y": "Y"}),
        ("X,Y,X.1,Y.1\n", ["1", "2"], {"x": "X", "y": "Y"}),
        ("t_a (s),y_a,t_b (s),y_b\n", ["a", "b"], {}),
        ("t,red,t,blue\n", ["red", "blue"], {}),
    ],
)
@pytest.mark.filterwarnings("error")
def test_curves_side_by_side(read, head, names, options):
    views = read(head + rows("{0},{1},1{0},1{1}") + ",,20,30\n", **options)
    assert list(views) == names and holds(views[names[0]]) and views[names[1]].y[[0, -1]].tolist() == [12.31, 30]


def test_series_along_rows(read):
    content = "Time [s],0,60,120,180\nA1,0.1,0.2,0.3,0.4\nA2,0.5,0.6,0.7,0.8\n"
    with pytest.raises(ValueError, match="along its rows"):
        read(content)
    assert holds(read(content, x="Time")["A2"], [0, 60, 120, 180], [0.5, 0.6, 0.7, 0.8])


def test_a_folder_of_every_kind_of_file(tmp_path):
    content = ("t,y\n" + rows("{},{}")).encode()
    packed = {"a.csv.gz": gzip.compress, "b.txt.bz2": bz2.compress, "c.dat.xz": lzma.compress, "d.asc": bytes}
    for name, pack in (packed | {"e.ecsv": bytes, "plot.png": bytes}).items():
        (tmp_path / name).write_bytes(pack(content))
    pd.DataFrame({"t": T, "y": Y}).to_parquet(tmp_path / "f.parquet")
    (tmp_path / "README.txt").write_text("Runs 1 2\nand 3 4\n")
    with pytest.warns(DataWarning, match="README.txt") as said:
        views = read_views(tmp_path)
    assert list(views) == list("abcdef") and all(map(holds, views.values()))
    assert len(said) == 1 and "plot.png" in repr(views)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.csv.xz", "a.csv.bz2", "a.parquet", "a.xlsx", "a.csv"])
def test_a_damaged_file_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(bytes(range(256)))
    with pytest.raises(ValueError, match=name):
        read_views(tmp_path / name)


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Details"
    book.active.append(["Geometry", "cone"])
    for name in ("Sweep", "Old"):
        sheet = book.create_sheet(name)
        sheet.append(["dose", "t", "y"])
        for label, minutes in [("0,5", 10), (None, 20), (None, 30), ("1,5", 10), ("1,5", 20)]:
            sheet.append([label, datetime.time(0, minutes), 1.234])
        sheet.merge_cells("A2:A4")
    sheet.sheet_state = "hidden"
    book.save(tmp_path / "flow.xlsx")
    return tmp_path / "flow.xlsx"


def test_a_workbook_with_details_a_hidden_sheet_and_merged_labels(workbook):
    with pytest.warns(DataWarning, match="sheet 'Details'"):
        views = read_views(workbook, by="dose")
    assert list(views) == ["0,5", "1,5"] and holds(views["0,5"], [600, 1200, 1800], [1.234] * 3)
    assert "hidden sheet 'Old'" in repr(views)


@pytest.mark.filterwarnings("error")
def test_sheets_are_chosen_by_name_or_position(workbook):
    assert list(read_views(workbook, x="t", sheet=["old", 1])) == ["Old", "Sweep"]
    for sheet, message in [("New", "no sheet 'New'"), ("Details", "no rows of numbers")]:
        with pytest.raises(ValueError, match=message):
            read_views(workbook, sheet=sheet)


def test_an_opendocument_workbook(tmp_path):
    def sheet(name, lines):
        text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        number = '<table:table-cell office:value-type="float" office:value="{}"/>'
        cells = ("".join((text if isinstance(c, str) else number).format(c) for c in line) for line in lines)
        body = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
        return f'<table:table table:name="{name}">{body}</table:table>'

    with zipfile.ZipFile(tmp_path / "run.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        sheets = sheet("Notes", [["by", "hand"]]) + sheet("Run", [["t", "y"], *zip(T, Y, strict=True)])
        book.writestr("content.xml", f"<office:document-content>{sheets}</office:document-content>")
    with pytest.warns(DataWarning, match="'Notes'"):
        assert holds(read_views(tmp_path / "run.ods")["Run"])


def random_file(rng):
    """A table with a random delimiter, decimal mark, preamble and footer, and its numbers."""
    mark, point = rng.choice([",", ", ", ";", "\t", " ", "   ", "|"]), rng.choice(".,")
    width, spelling = rng.randint(2, 4), rng.choice(["{:.1f}", "{:.2f}", "{:.3f}", "{:.4e}", "{:g}", "{:,.2f}"])
    scales = [10 ** rng.randint(0, 4) for _ in range(width)]
    cells = [[spelling.format(rng.uniform(-0.2, 1) * scale) for scale in scales] for _ in range(rng.randint(4, 12))]
    values = [[float(cell.replace(",", "")) for cell in row] for row in cells]

    def line(row):
        return mark.join(f'"{cell}"' if mark.strip() and mark.strip() in cell else cell for cell in row)

    def chatter():
        n = rng.randint(1, 999)
        lines = ["", "-----", "Night run", f"Run {n}, by the day shift; 3 May", f"Gain: {n}", f"# {n} {n}.5 {n}"]
        lines += [line(["Points", str(n)]), line(["Operator", "B"]), f"Range = {n} to {n}0 nm", "[Data]", f"{n} scans"]
        return rng.choices(lines, k=rng.randint(0, 5))

    names = [rng.choice(["", "# "]) + line(["time", "load", "depth", "signal"][-width:])] * rng.randint(0, 1)
    units = [line(["s", "kN", "mm", "mV"][-width:])] * rng.randint(0, len(names))
    body = [
        line([cell.translate(str.maketrans(".,", ",.")) if point == "," else cell for cell in row]) for row in cells
    ]
    return (
        rng.choice(["\n", "\r\n"]).join([*chatter(), *names, *units, *body, *chatter()]),
        values,
        names and names[0][0] != "#",
    )


def test_a_random_table_is_read_right_or_refused(read):
    refused = 0
    for seed in range(600):
        content, values, is_named = random_file(random.Random(seed))
        try:
            with warnings.catch_warnings(action="ignore", category=DataWarning):
                views = read(content)
        except ValueError:
            refused += 1
            continue
        assert list(views) == ["run"] and np.c_[views["run"].X, views["run"].y].tolist() == values, content
        assert views.target == "signal" or not is_named, content
    assert refused < 60
