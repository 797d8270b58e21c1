"""Terms that open their definition. `web/glossary.js` shows it; the words are in text/*/glossary.toml."""

from dataclasses import replace

from markupsafe import Markup

from threecoin.text import LANGUAGES, Words

# Each entry, and the step of a lesson in which it is worked out.
WORKED_OUT = {
    "em": ("sort", 1),
    "observation": ("hidden", 1),
    "hidden": ("hidden", 1),
    "component": ("gaussians", 1),
    "initial": ("answers", 1),
    "responsibility": ("book", 2),
    "e-step": ("book", 2),
    "m-step": ("book", 3),
    "expected": ("book", 3),
    "likelihood": ("hidden", 3),
    "log-likelihood": ("hidden", 4),
    "complete": ("q", 1),
    "q": ("q", 1),
    "bound": ("climb", 1),
    "entropy": ("climb", 1),
    "convergence": ("hills", 3),
    "local-maximum": ("hills", 1),
    "global-maximum": ("hills", 2),
    "saddle": ("trap", 1),
    "identifiable": ("answers", 3),
    "collapse": ("gaussians", 2),
    "missing": ("slow", 2),
    "hard-em": ("sort", 3),
    "classification": ("kmeans", 3),
    "bic": ("real", 2),
}
_TERM = Markup(
    '<span class="tc-gloss" role="link" tabindex="0" data-term="{term}" data-other="{other}"'
    ' data-definition="{definition}" data-entry="{entry}"'
    ' data-lesson="{lesson}" data-more="{more}">{words}</span>'
)


def other_term(say: Words, entry: str) -> str:
    """The entry's name in the language that is not on show."""
    other = next(language for language in LANGUAGES if language != say.language)
    return replace(say, language=other)(f"glossary.{entry}.term")


def term(say: Words, entry: str, words: str = "") -> Markup:
    """`words`, or else the entry's own name, which can be tapped for its definition."""
    name = say(f"glossary.{entry}.term")
    return _TERM.format(
        term=name,
        other=other_term(say, entry),
        definition=say(f"glossary.{entry}.definition"),
        entry=entry,
        lesson=WORKED_OUT[entry][0],
        more=say("glossary.worked_out"),
        words=words or name,
    )


def glossed(say: Words, key: str, /, **values: object) -> Markup:
    """The sentence `say(key, **values)`, in which each term that it marks can be tapped."""
    pieces = say.pieces(key, **values)
    return Markup().join(term(say, entry, words) if entry else words for words, entry in pieces)
