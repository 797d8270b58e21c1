"""A scene as named text fields: the format of links, scene files and lessons. See docs/scenes.md."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from math import isfinite
from typing import TypeVar
from urllib.parse import quote, urlencode

from threecoin.data.typed import without_empty_entries
from threecoin.model.errors import InputError
from threecoin.model.families.parameters import MAX_COMPONENTS, Numbers
from threecoin.scenes.lessons import LESSONS
from threecoin.scenes.registry import STORIES, Model
from threecoin.scenes.scene import FIRST_AXES, MAX_PINS, TABS, Axes, Pin, Scene, example_scene
from threecoin.scenes.sources import EXAMPLES, Example, Simulated, Source, Typed, Uploaded, origin_of
from threecoin.text import LANGUAGES

VERSION = 3
MAX_LINK = 8_000
_MAX_TEXT_IN_LINK = 1_500
_SPARE = 300  # of a link, for the view, the iteration and the like
_FIELDS = {
    *("v", "model", "example", "text", "group", "truth", "size", "tosses", "seed", "start", "hold", "shared"),
    *("pins", "i", "view", "line", "lesson", "present", "lang", "hard"),
}
# Views of version 1 that are now states of another.
_FORMER_VIEWS = {
    "k": {"view": "fit"},
    "many": {"view": "map", "swarm": "1"},
    "compare": {"view": "map"},
    "ridge": {"view": "map"},
}

T = TypeVar("T")


def fits_in_link(source: Source) -> bool:
    if isinstance(source, Typed):
        return (
            len(source.text) <= _MAX_TEXT_IN_LINK and len(quote(source.text, safe=",/")) <= _MAX_TEXT_IN_LINK
        )
    return not isinstance(source, Uploaded)


def has_link(scene: Scene) -> bool:
    """Whether a link can hold the data, and also the start and pins, which may have thousands of numbers."""
    if not fits_in_link(scene.source):
        return False
    fields = to_fields(scene)
    bulk = (quote(fields.get(name, ""), safe=",/:") for name in ("text", "truth", "start", "pins"))
    return sum(map(len, bulk)) <= MAX_LINK - _SPARE


def to_query(scene: Scene) -> str:
    fields = to_fields(scene)
    if not has_link(scene):
        # A start picked from the data would give some of them away.
        fields = {name: fields[name] for name in ("v", "model", "view", "try", "lang") if name in fields} | {
            "own": "1"
        }
    return urlencode(fields, safe=",/:", quote_via=quote)


def from_query(fields: Mapping[str, str], language: str = "en") -> Scene:
    if sum(len(name) + len(value) for name, value in fields.items()) > MAX_LINK:
        raise InputError("link_too_long", limit=MAX_LINK)
    return from_fields(fields, language)


def to_fields(scene: Scene) -> dict[str, str]:
    fields = {"v": str(VERSION), "model": scene.story}
    match origin := origin_of(scene.source):
        case Example(name):
            fields["example"] = name
        case Simulated(truth, size, tosses, seed, width):
            fields |= {"truth": _listed(truth), "size": str(size), "tosses": str(tosses), "seed": str(seed)}
            fields["columns"] = str(width) * (width > 1)
    if isinstance(typed := scene.source, Typed):
        fields |= {"text": typed.text, "group": str(typed.group or ""), "edited": "1" * (origin is not None)}
    fields |= {
        "start": _listed(scene.start),
        "hold": ",".join(scene.hold),
        "shared": "1" * scene.shared_variance,
        "hard": "1" * scene.hard,
        "pins": "/".join(
            ":".join([_listed(pin.start), *pin.hold, *["hard"] * pin.hard]) for pin in scene.pins
        ),
        "swarm": str(scene.swarm or ""),
        "k": str(scene.groups or ""),
        "strays": "1" * scene.keeps_strays,
        "logs": ",".join(str(column + 1) for column in scene.logarithms),
        "axes": ",".join(str(column + 1) for column in scene.axes) * (scene.axes != FIRST_AXES),
        "i": str(scene.iteration),
        "view": scene.view,
        "tables": "1" * scene.tables,
        "line": str(scene.line or ""),
        "found": "1" * (scene.shares_groups and scene.view == "share"),
        "lesson": ":".join(map(str, scene.lesson or ())),
        "try": "1" * scene.trying,
        "present": "1" * scene.presenting,
        "lang": scene.language,
    }
    return {name: value for name, value in fields.items() if value}


def from_fields(fields: Mapping[str, str], language: str = "en", upload: Uploaded | None = None) -> Scene:
    """Fields left out take their defaults. Unknown ones are ignored, as other programs add their own."""

    def read(name: str, parse: Callable[[str], T], default: T) -> T:
        try:
            return parse(fields[name]) if name in fields else default
        except InputError:
            raise
        except ValueError:
            raise InputError("scene_damaged", field=name, value=fields[name][:40]) from None

    if (lesson := read("lesson", _lesson, None)) and upload is None:
        fields = _with_lesson(fields, LESSONS[lesson[0]][lesson[1] - 1].fields)
    fields = {**fields, **_FORMER_VIEWS.get(fields.get("view", ""), {})}
    version = read("v", _whole, VERSION)
    if version > VERSION:
        raise InputError("scene_newer", version=version, known=VERSION)
    usual = next((name for name, examples in EXAMPLES.items() if fields.get("example") in examples), "coins")
    story = read("model", _among(STORIES), usual)
    model = STORIES[story]
    scene = example_scene(
        story, read("example", _among(EXAMPLES[model.name]), _unnamed_example(model, fields))
    )
    numbers = _numbers_for(model, model.vector_sizes or model.widths)
    source = upload or scene.source
    edited = read("edited", _flag, False)
    if "truth" in fields and (edited or "text" not in fields):
        sizes = read("size", _whole, 100), read("tosses", _whole, 1), read("seed", _whole, 1)
        width = int(read("columns", _among(list(map(str, model.widths))), str(model.widths[0])))
        source = Simulated(read("truth", _numbers_for(model, [width]), ()), *sizes, width)
    if "text" in fields:
        group = read("group", _whole, 0) if model.regroup else 0
        is_lenient = version < 3 and model.widths[-1] == 1  # those versions passed over an empty entry
        text = without_empty_entries(fields["text"]) if is_lenient else fields["text"]
        source = Typed(text, group, origin_of(source) if edited else None)
    # An example's start is no use on data of another scale, so those get their own.
    start = read("start", numbers, scene.start if source is scene.source or model.family.scale_free else ())

    def held(text: str, of: Numbers = start or scene.start, separator: str = ",") -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(_among(model.form(of).names), filter(None, text.split(separator)))))

    def pins(text: str) -> tuple[Pin, ...]:
        _require(text.count("/") < MAX_PINS)
        return tuple(map(pin, text.split("/")))

    def pin(text: str) -> Pin:
        values, _, hold = text.removesuffix(":hard").partition(":")
        return Pin(numbers(values), held(hold, numbers(values), ":"), text.endswith(":hard"))

    return replace(
        scene,
        source=source,
        start=start,
        # The page writes a start and leaves out an empty hold, so a start overrides the example's hold.
        hold=read("hold", held, () if "start" in fields else scene.hold),
        shared_variance=read("shared", _flag, False) and model.form(scene.start).shareable,
        hard=read("hard", _flag, False),
        pins=read("pins", pins, ()),
        swarm=read("swarm", _whole, 0),
        axes=read("axes", _axes, FIRST_AXES),
        iteration=read("i", _whole, 0),
        view=read("view", _among([view for tab in TABS for view in scene.views(tab)]), "watch"),
        tables=read("tables", _flag, False),
        line=read("line", _whole, 0),
        language=read("lang", lambda text: _among(LANGUAGES)(text[:2].lower()), language),
        lesson=lesson,
        trying=read("try", _flag, False),
        presenting=read("present", _flag, False),
        groups=read("k", _groups, 0),
        keeps_strays=read("strays", _flag, False),
        logarithms=read("logs", _columns, ()),
        shares_groups=read("found", _flag, False),
    )


def _with_lesson(fields: Mapping[str, str], step: Mapping[str, str]) -> Mapping[str, str]:
    """A link that names no data gets the step's. So does a version 1 link to a step that now has others."""
    named = {name: fields[name] for name in ("example", "text", "truth") if name in fields}
    if named and (fields.get("v") != "1" or "text" in named or named.items() <= step.items()):
        return fields
    kept = ("v", "lesson", "present", "lang", *(() if named else ("i", "view", "line")))
    return {**step, **{name: fields[name] for name in kept if name in fields}}


def _unnamed_example(model: Model, fields: Mapping[str, str]) -> str | None:
    """A bare address opens the puzzle. Links have always been written against the book's example."""
    return "book" if "book" in EXAMPLES[model.name] and fields.keys() & _FIELDS else None


def _listed(numbers: Numbers) -> str:
    return ",".join(repr(float(number)).removesuffix(".0").replace("e+", "e") for number in numbers)


def _require(valid: bool) -> None:
    if not valid:
        raise ValueError


def _among(options: Container[str]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        _require(text in options)
        return text

    return parse


def _whole(text: str) -> int:
    _require(text.isascii() and text.isdigit() and len(text) <= 12)
    return int(text)


def _check_components(k: int) -> None:
    if k > MAX_COMPONENTS:
        raise InputError("scene_components", k=k, limit=MAX_COMPONENTS)


def _groups(text: str) -> int:
    _check_components(_whole(text))
    return int(text)


def _flag(text: str) -> bool:
    return _among(("0", "1"))(text) == "1"


def _columns(text: str) -> tuple[int, ...]:
    columns = sorted({_whole(part) - 1 for part in text.split(",")})
    _require(columns[0] >= 0)
    return tuple(columns)


def _axes(text: str) -> Axes:
    across, up = (_whole(part) - 1 for part in text.split(","))
    _require(across != up and min(across, up) >= 0)
    return across, up


def _numbers_for(model: Model, widths: Sequence[int]) -> Callable[[str], Numbers]:
    def parse(text: str) -> Numbers:
        numbers = tuple(map(float, text.split(",")))
        _require(all(map(isfinite, numbers)))
        for width in widths:
            k, rest = divmod(len(numbers), model.family.form_for(MAX_COMPONENTS).length(1, width))
            # Of several widths, the one that is meant has weights that add up to 1.
            if not rest and (
                len(widths) == 1 or sum(numbers[: k - 1]) < 0.999 < sum(numbers[:k]) + 0.05 < 1.1
            ):
                _check_components(k)
        _require(any(model.components(numbers, width) for width in widths))
        return numbers

    return parse


def _lesson(text: str) -> tuple[str, int]:
    name, _, step = text.partition(":")
    _require(name in LESSONS and 1 <= _whole(step or "1") <= len(LESSONS[name]))
    return name, int(step or "1")
