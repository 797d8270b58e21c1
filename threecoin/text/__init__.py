"""Every sentence the product shows, looked up by key in `en/*.toml` and `zh/*.toml`.

A sentence is a format string. Besides the values its caller passes, it may use:

- a term of the story being told, from `terms.toml`: `{heads}` is "heads" for coins and "red balls"
  for bags, and `{Heads}` is the same with a capital;
- a counted term: `{n:#toss}` is "1 toss" or "5 tosses";
- an entry of the glossary: `[[hidden|hidden variable]]` reads "hidden variable", and
  `report.glossary.glossed` makes those words open the definition under `glossary.hidden`.

A key under a story's name, such as `bags.story`, replaces the plain key in that story. Likewise a key
under `hard` replaces it where the run is hard EM's.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

LANGUAGES = ("en", "zh")
_HAN, _LETTER = "[\u4e00-\u9fff]", "[0-9A-Za-zα-ω₀-₉²%]"
_RUNS_TOGETHER = re.compile(f"{_HAN}{_LETTER}|{_LETTER}{_HAN}")
_TWO_HAN = re.compile(_HAN * 2)
GLOSSED = re.compile(r"\[\[([\w-]+)\|(.+?)]]")


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@cache
def catalogue(language: str) -> dict[str, str]:
    files = sorted((Path(__file__).parent / language).glob("*.toml"))
    return {key: text for file in files for key, text in _flatten(tomllib.loads(file.read_text("utf-8")))}


def _joined(before: str, after: str) -> str:
    """Chinese has no space between characters, and one beside a letter or digit, whatever is filled in."""
    if _TWO_HAN.fullmatch(before.rstrip(" ")[-1:] + after.lstrip(" ")[:1]):
        return before.rstrip(" ") + after.lstrip(" ")
    return before + " " * bool(_RUNS_TOGETHER.fullmatch(before[-1:] + after[:1])) + after


@dataclass(frozen=True)
class Words(Formatter):
    """The catalogue in one language, for one story: "coins", "bags" or "gaussians"."""

    language: str = "en"
    story: str = "coins"
    hard: bool = False

    def __call__(self, key: str, /, **values: object) -> str:
        return self._filled(self._unglossed(key), values) if values else self._constant(key)

    @cache  # noqa: B019  There are only a dozen kinds of Words, and a page asks for hundreds of sentences.
    def _constant(self, key: str) -> str:
        return self._filled(self._unglossed(key), {})

    def _unglossed(self, key: str) -> str:
        template = self._template(key)
        return GLOSSED.sub(r"\2", template) if "[[" in template else template

    def pieces(self, key: str, /, **values: object) -> list[tuple[str, str]]:
        """The same sentence in pieces, each with the entry of the glossary that it names, if any."""
        sentence, pieces = self(key, **values), []
        template, done = self._template(key), 0
        for mark in GLOSSED.finditer(template):
            end = len(self._filled(GLOSSED.sub(r"\2", template[: mark.end()]), values))
            words = self._filled(mark[2], values)
            pieces += [(sentence[done : end - len(words)], ""), (words, mark[1])]
            done = end
        return [*pieces, (sentence[done:], "")]

    def _filled(self, template: str, values: Mapping[str, object]) -> str:
        if self.language != "zh":
            return self.vformat(template, (), values)
        sentence = ""
        for literal, name, spec, _ in self.parse(template):
            filled = self.format_field(self.get_field(name, (), values)[0], spec or "") if name else ""
            sentence = _joined(_joined(sentence, literal), filled)
        return sentence

    def _template(self, key: str) -> str:
        texts = catalogue(self.language)
        if self.hard and (text := texts.get(f"hard.{self.story}.{key}") or texts.get(f"hard.{key}")):
            return text
        return texts.get(f"{self.story}.{key}") or texts[key]

    def get_value(self, key: int | str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        name = str(key)
        if name in kwargs:
            return kwargs[name]
        term = self._template(f"term.{name.lower()}")
        return term[0].upper() + term[1:] if name[0].isupper() else term

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec.startswith("#"):
            forms = self._template(f"count.{format_spec[1:]}").split("|")
            return forms[0 if value == 1 else -1].format(f"{value:,}")
        if isinstance(value, list | tuple):
            return self._template("list_separator").join(format(item, format_spec) for item in value)
        return format(value, format_spec)
