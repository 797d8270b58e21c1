"""Every sentence the product shows, looked up by key in `en/*.toml` and `zh/*.toml`.

A sentence is a format string. Besides the values its caller passes, it may use:

- a term of the story being told, from `terms.toml`: `{heads}` is "heads" for coins and "red balls"
  for bags, and `{Heads}` is the same with a capital;
- a counted term: `{n:#trial}` is "1 trial" or "5 trials".

A key under a story's name, such as `bags.story`, replaces the plain key in that story.
"""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

LANGUAGES = ("en", "zh")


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


@dataclass(frozen=True)
class Words(Formatter):
    """The catalogue in one language, for one story: "coins", "bags" or "gaussians"."""

    language: str = "en"
    story: str = "coins"

    def __call__(self, key: str, /, **values: object) -> str:
        return self.vformat(self._template(key), (), values)

    def _template(self, key: str) -> str:
        texts = catalogue(self.language)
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
