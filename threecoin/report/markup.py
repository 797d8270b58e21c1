"""HTML in which any plain string is escaped, so that users' text stays text."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from threecoin.report import mathml
from threecoin.report.glossary import glossed, term
from threecoin.report.style import Mark, number
from threecoin.text import Words

templates = Environment(
    loader=PackageLoader("threecoin", "report/templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals |= {"glossed": glossed, "term": term}
templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}


def render(template: str, **values: object) -> Markup:
    return Markup(templates.get_template(f"{template}.html").render(values))


@cache
def asset(name: str) -> str:
    return (Path(__file__).parent / "web" / name).read_text("utf-8")


def player_script() -> str:
    return "".join(asset(f"{name}.js") for name in ("glossary", "slots", "charts", "grips", "player"))


def styles() -> str:
    """Of everything that is rendered here, on the page and in the offline report."""
    names = sorted(file.name for file in (Path(__file__).parent / "web").glob("*.css"))
    return "".join(asset(name) for name in names if name != "handout.css")


def joined(parts: Iterable[str]) -> Markup:
    return Markup().join(parts)


def tag(name: str, *content: str, css: str = "", **attributes: str) -> Markup:
    """One element, for markup too small to need a template."""
    if css:
        attributes["class"] = "tc-" + css.replace(" ", " tc-")
    written = "".join(f' {key.replace("_", "-")}="{escape(value)}"' for key, value in attributes.items())
    return Markup(f"<{name}{written}>{joined(content)}</{name}>")


@lru_cache(maxsize=1024)
def formula(latex: str) -> Markup:
    """Our own LaTeX, never a user's, as MathML."""
    return tag("span", Markup("<br>".join(mathml.lines_of(latex))), css="formula")


def glyph(mark: Mark) -> Markup:
    return tag("span", css="glyph", style=f"--mark:{mark.colour}", data_glyph=mark.glyph, aria_hidden="true")


def marked(mark: Mark, text: str) -> Markup:
    return glyph(mark) + text


def bar(share: float, mark: Mark) -> Markup:
    return tag("span", number(share), css="bar", style=f"--mark:{mark.colour};--share:{share:.1%}")


def note(text: str, tone: str = "plain") -> Markup:
    return tag("div", text, css=f"note {tone}", role="alert" if tone == "error" else "status")


def enlarge_button(say: Words, name: str) -> Markup:
    """Makes its parent a picture that the page can enlarge and save. `name` goes into the file's name."""
    icon = Markup(
        '<svg viewBox="0 0 16 16" aria-hidden="true"><path d="M9 1h6v6M1 9v6h6M15 1l-5 5M1 15l5-5"/></svg>'
    )
    label = say("picture.enlarge")
    return tag("button", icon, css="enlarge", data_enlarges=name, aria_label=label, title=label)


templates.globals["enlarge_button"] = enlarge_button


def table(
    caption: str, headings: Sequence[str], rows: Iterable[Sequence[str]], strong: Iterable[int] = ()
) -> Markup:
    """The first cell of each row heads it. `strong` rows stand out."""
    return render("table", caption=caption, headings=headings, rows=rows, strong=set(strong))
