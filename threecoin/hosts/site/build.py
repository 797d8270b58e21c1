"""`make site`: writes a folder that any file host can serve, under any path."""

import gzip
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, StrictUndefined

from threecoin.hosts.site import python_packs
from threecoin.hosts.site.first_screen import first_screen
from threecoin.hosts.site.python_packs import PYODIDE, ROOT
from threecoin.hosts.site.stored_findings import findings
from threecoin.report.charts.plotly_js import PLOTLY_JS
from threecoin.text import LANGUAGES, Words, catalogue
from threecoin.ui.web import assets

_HERE = Path(__file__).parent
_FONT = ROOT / "node_modules" / "@fontsource-variable" / "source-sans-3"
_FILES = "files"
_STATUS = "site.status."


class _Site:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sizes: dict[str, int] = {}

    def add(self, name: str, content: str | bytes) -> str:
        """Under a name that changes with the content, so that no build mixes with a cached one."""
        raw = content.encode() if isinstance(content, str) else content
        path = f"{_FILES}/{assets.versioned(name, raw)}"
        (self.folder / path).write_bytes(raw)
        return path

    def pack(self, name: str, content: bytes) -> str:
        """Gzipped here, as many file hosts compress nothing. One that saw ".gz" might unpack it."""
        path = self.add(f"{name}.pack", packed := gzip.compress(content, 7, mtime=0))
        self.sizes[path] = len(packed)
        return path


def _styles(site: _Site) -> str:
    """Streamlit gives the page its theme under the same names."""
    theme = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))["theme"]
    fonts = {
        script: Path(site.add(f"{script}.woff2", file.read_bytes())).name
        for script in ("latin", "greek")
        for file in [_FONT / "files" / f"source-sans-3-{script}-wght-normal.woff2"]
    }
    return _filled("frame.css", theme=theme, fonts=fonts) + assets.page_styles()


def _filled(template: str, **values: object) -> str:
    environment = Environment(autoescape=template.endswith(".html"), undefined=StrictUndefined)
    return environment.from_string((_HERE / template).read_text("utf-8")).render(values)


def _full_dashboard(site: _Site) -> str:
    """A wheel of the whole product, for those who need to read files."""
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(site.folder.resolve())]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    return next(site.folder.glob("*.whl")).name


def _python(site: _Site) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        with python_packs.lay_out(scratch) as compiling:
            stored = dict(findings())
        if compiling.returncode:
            sys.exit("Python could not be compiled for the browser.")
        licences = [
            *python_packs.licences(scratch),
            ("Source Sans 3", (_FONT / "LICENSE").read_text("utf-8")),
        ]
        notices = (f"{name}\n{'=' * 80}\n{text}" for name, text in licences)
        (site.folder / "licences.txt").write_text("\n\n\n".join(notices), "utf-8")
        return {
            "packages": site.pack("packages", python_packs.packages(scratch, stored)),
            "standardLibrary": site.pack("standard-library", python_packs.standard_library(scratch)),
            "wasm": site.pack("pyodide", (PYODIDE / "pyodide.asm.wasm").read_bytes()),
            "runtime": site.pack("runtime", (PYODIDE / "pyodide.asm.mjs").read_bytes()),
            "loader": site.pack("loader", (PYODIDE / "pyodide.mjs").read_bytes()),
        }


def build(folder: Path) -> None:
    """It replaces an earlier build, and no other folder."""
    if any(folder.glob("*")) and not (folder / _FILES).is_dir():
        sys.exit(f"{folder} holds other files, so it was left alone.")
    shutil.rmtree(folder, ignore_errors=True)
    (folder / _FILES).mkdir(parents=True)
    site, says = _Site(folder), {language: Words(language) for language in LANGUAGES}
    settings = {
        "python": _python(site),
        "lock": json.loads((PYODIDE / "pyodide-lock.json").read_text("utf-8"))["info"],
        "plotly": site.pack("plotly", PLOTLY_JS.read_bytes()),
        "sizes": site.sizes,
        "worker": site.add("worker.js", (_HERE / "worker.js").read_bytes()),
        "package": _full_dashboard(site),
        "first": {
            language: site.add(f"first-{language}.json", _json(first_screen(language))) for language in says
        },
        "statuses": {
            language: {
                key.removeprefix(_STATUS): say(key) for key in catalogue("en") if key.startswith(_STATUS)
            }
            for language, say in says.items()
        },
    }
    script = (
        f"const SITE = {_json(settings)};\n{assets.page_script()}\n{(_HERE / 'boot.js').read_text('utf-8')}"
    )
    page = _filled(
        "index.html",
        say=says["en"],
        icon=quote(assets.ICON),
        styles=site.add("page.css", _styles(site)),
        script=site.add("page.js", script),
        old_browser=assets.old_browser_notice(),
        in_every_language=assets.in_every_language,
    )
    (folder / "index.html").write_text(page, "utf-8")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


if __name__ == "__main__":
    build(Path(sys.argv[1]))
