"""The page's scripts and styles. A script's name changes with it, so that browsers may keep it."""

import gzip
from functools import cache
from hashlib import sha256
from pathlib import Path

import plotly

from threecoin.report.charts.plotly_js import PLOTLY_JS
from threecoin.report.markup import player_script, styles

PREFIX = "_threecoin"
_HERE = Path(__file__).parent
_SCRIPTS = ("memory", "stage", "wire", "drags", "keys", "working", "files", "page")


@cache
def _page_script() -> bytes:
    root = 'const ROOT = new URL("..", import.meta.url).href;'
    ours = ((_HERE / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    return "\n".join([root, player_script(), *ours]).encode()


@cache
def script_names() -> dict[str, str]:
    return {
        "page": f"page-{sha256(_page_script()).hexdigest()[:12]}.js",
        "plotly": f"plotly-{plotly.__version__}.js",
    }


@cache
def script(which: str, packed: bool) -> bytes:
    if packed:
        return gzip.compress(script(which, False), 6)
    return _page_script() if which == "page" else PLOTLY_JS.read_bytes()


@cache
def page_styles() -> str:
    return styles() + "".join(file.read_text("utf-8") for file in sorted(_HERE.glob("*.css")))
