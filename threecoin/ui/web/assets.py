"""The page's script and styles. A file's name changes with it, so that browsers may keep it."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from markupsafe import Markup

from threecoin.report.markup import joined, player_script, styles, tag
from threecoin.text import LANGUAGES, Words

_HERE = Path(__file__).parent
_FIRST, _LAST = ("wire", "files"), ("page",)  # any others stand between
_APART = ("old_browsers",)
ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">'
    '<circle cx="16" cy="9" r="7.5" fill="#12a080"/>'
    '<circle cx="8" cy="23" r="7.5" fill="#2f7fdb"/><circle cx="24" cy="23" r="7.5" fill="#dd7600"/></svg>'
)


@cache
def page_script() -> str:
    """One module, which exports `start`. A host may add its own lines to it."""
    others = sorted({file.stem for file in _HERE.glob("*.js")} - {*_FIRST, *_LAST, *_APART})
    ours = ((_HERE / f"{name}.js").read_text("utf-8") for name in (*_FIRST, *others, *_LAST))
    return "\n".join([player_script(), *ours])


@cache
def page_styles() -> str:
    return styles() + "".join(file.read_text("utf-8") for file in sorted(_HERE.glob("*.css")))


def versioned(name: str, content: bytes) -> str:
    stem, _, ending = name.rpartition(".")
    return f"{stem}-{sha256(content).hexdigest()[:12]}.{ending}"


def in_every_language(key: str, **values: object) -> Markup:
    """For a page that is shown before the visitor's language is known."""
    says = (Words(language) for language in LANGUAGES)
    return joined(tag("p", say(key, **values), lang=say("html_language")) for say in says)


def old_browser_notice() -> Markup:
    """For the start of the body. It shows in place of the page where that cannot run."""
    cover = "background:#fff;color:#222;font:18px/1.5 sans-serif;padding:2em;position:fixed;z-index:9999999;"
    cover += "top:0;right:0;bottom:0;left:0"
    notice = tag("div", in_every_language("host.old_browser"), id="tc-too-old", hidden="", style=cover)
    check = (_HERE / "old_browsers.js").read_text("utf-8")
    return notice + Markup(
        f"<script>{check}document.getElementById('tc-too-old').hidden=!isTooOld()</script>"
    )
