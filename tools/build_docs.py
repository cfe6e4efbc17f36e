"""Build the site into _docs, make README.md from nbs/index.ipynb, and check the links of both. Needs Quarto.

With --prepare, only run the cells that make the pages, which needs no Quarto.
"""

import re
import shutil
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from nbdev.quarto import nbdev_docs, nbdev_readme
from nbdev.serve import proc_nbs

ROOT = Path(__file__).resolve().parent.parent


def point_readme_at_repository() -> list[str]:
    """The site's links lead to pages; in the repository they must lead to notebooks. Returns the broken ones."""
    readme = ROOT / "README.md"
    text = re.sub(
        r"\]\((?:\./)?((?:api|guide|papers|reference)/[\w/]+)\.(?:html|ipynb)",
        r"](nbs/\1.ipynb",
        readme.read_text("utf-8"),
    )
    readme.write_text(text, "utf-8")
    targets = [urlsplit(link) for link in re.findall(r"\]\(([^)]+)\)", text)]
    return [f"README.md: {url.path}" for url in targets if not url.scheme and not (ROOT / url.path).exists()]


def broken_links(site: Path) -> list[str]:
    pages = {path: BeautifulSoup(path.read_text("utf-8"), "html.parser") for path in site.rglob("*.html")}
    broken = []
    for path, page in pages.items():
        for tag in page.find_all(["a", "img", "link", "script"]):
            url = urlsplit(str(tag.get("href") or tag.get("src") or ""))
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            lost = url.fragment and target in pages and not pages[target].find(id=unquote(url.fragment))
            if not url.scheme and (lost or not target.exists()):
                broken.append(f"{path.relative_to(site)}: {url.geturl()}")
    return broken


if __name__ == "__main__":
    # The Reference imports `entries` from its own folder, and shows docstrings whose changes nbdev's cache cannot see.
    sys.path.insert(0, str(ROOT / "nbs" / "reference"))
    shutil.rmtree(ROOT / "_proc" / "reference", ignore_errors=True)
    if "--prepare" in sys.argv:
        proc_nbs(ROOT / "nbs", n_workers=1)
        raise SystemExit
    if not shutil.which("quarto"):
        raise SystemExit("Install Quarto first: https://quarto.org, or the conda-forge package quarto.")
    nbdev_docs.__wrapped__(ROOT / "nbs")
    nbdev_readme.__wrapped__(ROOT / "nbs")
    if broken := point_readme_at_repository() + broken_links(ROOT / "_docs"):
        raise SystemExit("\n".join(["Broken links:", *broken]))
