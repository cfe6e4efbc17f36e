import hashlib
import http.server
import runpy
import threading
from functools import partial

import numpy as np
import pytest

from mvsr import datasets, preprocessing
from mvsr.files import data_folder

CONTENT = b"x,y\n1,2\n3,4\n"


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A data set called toy, served from loopback."""
    served = tmp_path / "served" / "lab" / "abc"
    served.mkdir(parents=True)
    (served / "one.csv").write_bytes(CONTENT)
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        files = {"one": ["one.csv", hashlib.sha256(CONTENT).hexdigest()]}
        toy = {"repository": "lab", "commit": "abc", "suffix": ".csv", "files": files}
        monkeypatch.setattr(datasets, "_sources", lambda: {"toy": toy})
        monkeypatch.setattr(
            datasets, "ADDRESS", f"http://127.0.0.1:{httpd.server_port}/{{repository}}/{{commit}}/{{path}}"
        )
        monkeypatch.setattr(datasets.pooch, "os_cache", lambda _: tmp_path / "cache")
        monkeypatch.setattr("time.sleep", lambda _: None)
        monkeypatch.delenv("MVSR_DATA", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield served / "one.csv"
        httpd.shutdown()


def test_a_file_is_downloaded_once(server):
    assert datasets.load("toy")["one"].y.tolist() == [2, 4]
    server.unlink()
    assert datasets.load("toy")["one"].y.tolist() == [2, 4]


def test_a_failed_download_is_tried_again(server, monkeypatch):
    server.unlink()
    monkeypatch.setattr("time.sleep", lambda _: server.write_bytes(CONTENT))
    assert datasets.load("toy")["one"].y.tolist() == [2, 4]


def test_a_changed_file_is_refused(server):
    server.write_bytes(CONTENT + b"5,6\n")
    with pytest.raises(datasets.DataUnavailableError, match="wrong hash"):
        datasets.load("toy")


def test_without_a_source_the_error_names_file_address_and_variable(server):
    server.unlink()
    with pytest.raises(OSError, match=r"toy/one.csv .* http://127.0.0.1:\d+/lab/abc/one.csv.*MVSR_DATA"):
        datasets.load("toy")


def test_the_data_folder_replaces_the_download(server, tmp_path, monkeypatch):
    (tmp_path / "local" / "toy").mkdir(parents=True)
    server.rename(tmp_path / "local" / "toy" / "one.csv")
    monkeypatch.setenv("MVSR_DATA", str(tmp_path / "local"))
    assert list(datasets.load("toy")) == ["one"] and not (tmp_path / "cache").exists()


@pytest.mark.parametrize("name", ["absorbance", "light_curves", "returns"])
def test_examples_are_what_their_script_makes(name):
    simulate = runpy.run_path(str(data_folder() / "examples" / "simulate.py"))[name]
    views = datasets.example(name)
    for view, table in simulate(np.random.default_rng(0)).items():
        np.testing.assert_allclose(views[view].y, table.iloc[:, -1], rtol=1e-4)


@pytest.mark.measured
def test_preprocessing_reproduces_the_papers_views():
    finance = datasets.load("finance").scaled(10)
    histograms = preprocessing.return_histograms(datasets.load("stock_prices", list(finance)))
    raw = datasets.load("supernovae_raw")
    curves = preprocessing.light_curves(raw.select(name for name in raw if not name.endswith("zi")))
    made = [*histograms.values(), *(curves[name.replace("_", "/z")] for name in datasets.names("supernovae"))]
    for ours, theirs in zip(made, [*finance.values(), *datasets.load("supernovae").values()], strict=True):
        np.testing.assert_allclose(
            sorted(zip(ours.X[:, 0], ours.y, strict=True)),
            sorted(zip(theirs.X[:, 0], theirs.y, strict=True)),
            atol=1e-6,
        )
