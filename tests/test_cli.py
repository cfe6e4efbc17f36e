import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pandas as pd
import pytest

import mvsr
from mvsr.cli import main


def test_search_prints_saves_and_plots(tmp_path, capsys):
    out, plot = tmp_path / "r.json", tmp_path / "r.png"
    words = "search example:absorbance --max-params 2 --max-evaluations 60000 --operators + - * / exp,log"
    assert main([*words.split(), "--out", str(out), "--plot", str(plot)]) == 0
    printed = capsys.readouterr().out
    assert str(mvsr.load(out).best.model) == "-log(A + exp(-B*concentration))"
    assert "absorbance = -log(A + exp(-B*concentration))" in printed and "amber" in printed
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_fit_takes_a_leading_minus_and_writes_values(tmp_path):
    assert (
        main(["fit", "-log(A+exp(-B*x))", "example:absorbance", "--fixed", "A=0.03", "--out", str(tmp_path / "v.csv")])
        == 0
    )
    assert pd.read_csv(tmp_path / "v.csv", index_col=0).B["amber"] == pytest.approx(0.25, rel=0.02)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("search", "required"),
        ("search nowhere", "no file or folder"),
        ("search empty", "no data files"),
        ("search good.csv other.csv", "other.csv has no column"),
        ("search text.csv", "row 3, column 'y'"),
        ("search broken.xlsx", "not a readable workbook"),
        ("search good.csv --operators zeta", "Unknown operator"),
        ("search good.csv --max-size 0", "max_size"),
        ("search good.csv --max-size big", "invalid int"),
        ("search good.csv --out nowhere/r.json", "does not exist"),
        ("search good.csv --out good.csv", "Will not write"),
        ("search good.csv --plot r.xyz", "must end in"),
        ("fit x.real good.csv", "cannot hold"),
    ],
)
def test_bad_input_gets_one_sentence(tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    files = {
        "good.csv": "x,y\n1,2\n2,3\n",
        "other.csv": "u,y\n1,2\n",
        "text.csv": "x,y\n1,2\n2,?\n3,4\n",
        "broken.xlsx": "?",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    with pytest.raises(SystemExit) as stop:
        sys.exit(main(words.split()))
    (line,) = capsys.readouterr().err.splitlines()
    assert stop.value.code == 2 and message in line


def test_the_command_is_installed():
    command = shutil.which("mvsr", path=sysconfig.get_path("scripts"))
    assert "search" in subprocess.check_output([command, "--help"], text=True)


def test_importing_loads_nothing_heavy():
    script = "import sys, mvsr; print(*{'numpy', 'numba', 'sympy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_the_command_takes_laws_a_domain_and_a_shape(capsys):
    words = ["search", "example:absorbance", "--max-evaluations", "50", "--domain", "concentration=0:99"]
    assert main([*words, "--shape", "increasing", "--known", "stray light=-log(mu + exp(-eps*x))"]) == 0
    assert "Known law: stray light" in capsys.readouterr().out
    assert main([*words, "--known", "no"]) == 0 and "Known law" not in capsys.readouterr().out


def test_the_command_says_what_it_read_and_takes_every_choice_of_columns(tmp_path, capsys):
    (path := tmp_path / "plate.csv").write_text("t;a;b;c\n1;2,0;3,0;9\n2;4,1;6,1;9\n3;5,9;9,1;9\n")
    assert main(["fit", "A*t", str(path), "--x", "t", "--y", "a", "b", "--units", "t=min", "--decimal", ","]) == 0
    assert capsys.readouterr().out.startswith("Views('a', 'b'; 6 rows of y against t [min])")
    assert main(["fit", "--x=t", "--y", "a", "A*t", str(path)]) == 0
    assert "Left out: the columns 'b', 'c'" in capsys.readouterr().out


@pytest.mark.skipif(not Path("/proc/self").is_dir(), reason="needs a folder that not even root can write")
def test_a_folder_that_cannot_be_written_is_refused_before_the_search(capsys):
    assert main(["search", "example:absorbance", "--out", "/proc/self/r.json"]) == 2
    assert not (said := capsys.readouterr()).out and "Cannot write" in said.err
