"""HTML in which any plain string is escaped, so that users' text stays text."""

from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from pathlib import Path

from threecoin.report.style import Mark, number


class Html(str):
    """Markup that is already safe."""

    __slots__ = ()


@cache
def asset(name: str) -> str:
    return (Path(__file__).parent / "web" / name).read_text("utf-8")


def joined(parts: Iterable[str]) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(part) for part in parts))


def tag(name: str, *content: str, css: str = "", **attributes: str) -> Html:
    if css:
        attributes["class"] = "tc-" + css.replace(" ", " tc-")
    written = "".join(f' {key.replace("_", "-")}="{escape(value)}"' for key, value in attributes.items())
    return Html(f"<{name}{written}>{joined(content)}</{name}>")


def glyph(mark: Mark) -> Html:
    return tag("span", css="glyph", style=f"--mark:{mark.colour}", data_glyph=mark.glyph, aria_hidden="true")


def marked(mark: Mark, text: str) -> Html:
    return joined([glyph(mark), text])


def bar(share: float, mark: Mark) -> Html:
    return tag("span", number(share), css="bar", style=f"--mark:{mark.colour};--share:{share:.1%}")


def note(text: str, tone: str = "plain") -> Html:
    return tag("div", text, css=f"note {tone}", role="alert" if tone == "error" else "status")


def table(
    caption: str, headings: Sequence[str], rows: Iterable[Sequence[str]], strong: Iterable[int] = ()
) -> Html:
    """The first cell of each row heads it. `strong` rows stand out."""
    chosen = set(strong)
    head = tag("tr", *(tag("th", heading, scope="col") for heading in headings))
    body = (
        tag(
            "tr",
            tag("th", first, scope="row"),
            *(tag("td", c) for c in rest),
            css="strong" * (place in chosen),
        )
        for place, (first, *rest) in enumerate(rows)
    )
    whole = tag("table", tag("caption", caption), tag("thead", head), tag("tbody", *body))
    return tag("div", whole, css="table", tabindex="0", role="group", aria_label=caption)
