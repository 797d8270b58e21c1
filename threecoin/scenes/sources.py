"""Where observations come from: an example, typed text, a simulation or the user's own file."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from threecoin.model.errors import InputError
from threecoin.model.families.parameters import WEIGHT, Numbers
from threecoin.model.observations import MAX_ROWS, MAX_TOSSES, Floats, Integers, Observations
from threecoin.scenes.registry import ANSWERS, Model
from threecoin.text import Words

if TYPE_CHECKING:
    from threecoin.data.files import Book, Note, Reading

MAX_SEED = 2**32 - 1
_MOST_CELLS = 10_000_000
_CLASSICS = Path(__file__).with_name("classics")
EXAMPLES: dict[str, dict[str, Any]] = tomllib.loads(
    Path(__file__).with_name("examples.toml").read_text("utf-8")
)


class Published(NamedTuple):
    by: str  # names its sentence, under `published` in text/*/verdict.toml
    figures: list[str]  # a start's numbers, to the digits that the source prints
    iteration: int | None = None  # None for the end of the run


@dataclass(frozen=True, eq=False)
class Dataset:
    data: Observations
    text: str | None = None  # as typed, if the rows are exactly what it says
    truth: Floats | None = None  # the theta that a simulation drew from
    hidden: Integers | None = None  # the component that it drew for each row
    published: Published | None = None
    editable: bool = False  # whether a click may turn them into typed text, which goes into the address
    built_in: bool = False  # whether the names of the columns are ours, under `built_in` in the catalogue
    sample: tuple[int, ...] = ()  # the rows that an overview must show, if it may not choose its own

    def names(self, say: Words) -> tuple[str, ...]:
        """Of the columns, if they have any. A user's own are never translated."""
        names = self.data.names or ()
        return tuple(say(f"built_in.{name}") for name in names) if self.built_in else names

    def text_in(self, say: Words) -> str:
        """As typed, with those names."""
        if self.text and self.built_in and self.data.names:
            return "\t".join(self.names(say)) + "\n" + self.text.partition("\n")[2]
        return self.text or ""


@dataclass(frozen=True)
class Typed:
    text: str
    group: int = 0  # tosses per observation, or 0 to keep the observations as typed
    # What a click changed into this text. Its truth still holds, as long as there are as many observations.
    origin: "Example | Simulated | None" = field(default=None, compare=False)
    # The rows that were on show at that click. They stay, so that the next click hits the same one.
    sample: tuple[int, ...] = field(default=(), compare=False)

    def load(self, model: Model) -> Dataset:
        data = (
            model.regroup(self.text, self.group) if self.group and model.regroup else model.parse(self.text)
        )
        dataset = Dataset(data, self.text, editable=True, sample=self.sample)
        if self.origin is None or getattr(self.origin, "size", len(data)) != len(data):
            return dataset
        made = self.origin.load(model)
        alike = (len(made.data), made.data.width) == (len(data), data.width)
        return replace(dataset, truth=made.truth, hidden=made.hidden) if alike else dataset


@dataclass(frozen=True)
class Simulated:
    truth: Numbers
    size: int
    tosses: int = 1
    seed: int = 1
    width: int = 1  # how many questions or measurements a row has

    def components(self, model: Model) -> int:
        return model.components(self.truth, self.width)

    def respaced(self, model: Model, components: int, width: int | None = None) -> "Simulated":
        """With a new truth: that many components, clearly apart, on as many columns as the model allows.

        Whatever sizes the user has left as they were offered follow the number of components.
        """
        before, after = (usual_sizes(model, k) for k in (self.components(model), components))
        sizes = {name: after[name] for name in after if getattr(self, name) == before[name]}
        width = sizes.get("width", self.width) if width is None else width
        sizes["width"] = width = min(max(width, model.widths[0]), model.widths[-1])
        return replace(self, truth=model.numbers(model.family.spaced(components, width)), **sizes)

    def load(self, model: Model) -> Dataset:
        rows = min(MAX_ROWS, _MOST_CELLS // self.width)
        for name, least, most in (("size", 1, rows), ("tosses", 1, MAX_TOSSES), ("seed", 0, MAX_SEED)):
            if not least <= getattr(self, name) <= most:
                raise InputError(f"simulation_{name}", least=least, most=most)
        theta = model.theta(self.truth, self.width)
        # Links keep only the seed, and RandomState is the one stream that NumPy promises never to change.
        random = np.random.RandomState(self.seed)
        hidden = np.searchsorted(theta[WEIGHT, :-1].cumsum(), random.random_sample(self.size), side="right")
        return Dataset(
            model.family.draw(theta, hidden, self.tosses, random), truth=theta, hidden=hidden, editable=True
        )


def usual_simulation(model: Model) -> Simulated:
    """One on which EM has real work to do."""
    return Simulated(**model.simulation)


def usual_sizes(model: Model, components: int) -> dict[str, int]:
    """Enough data for EM to come near the truth of so many evenly spaced components."""
    sizes = {name: size for name, size in model.simulation.items() if name not in ("truth", "seed")}
    if components > 2:
        sizes["size"] *= components
        if "tosses" in sizes:  # chances lie 1 / K apart, which is then about 3.5 standard errors
            sizes["tosses"] = round(3 * components**2, -1)
        if model is ANSWERS:  # as many questions again for each binary digit of a class's number
            sizes["width"] *= (components - 1).bit_length()
    return sizes


@dataclass(frozen=True)
class Example:
    name: str

    def load(self, model: Model) -> Dataset:
        example = EXAMPLES[model.name][self.name]
        if "simulate" in example:
            return Simulated(**example["simulate"]).load(model)
        text = example.get("text") or (_CLASSICS / example["file"]).read_text("utf-8")
        data = model.parse(text)
        if "count" in example:
            columns = (getattr(data, name) for name in data.column_names)
            return Dataset(model.family.observations(*columns, example["count"]))
        truth = model.theta(example["truth"]) if "truth" in example else None
        hidden = np.array(example["hidden"]) if "hidden" in example else None
        published = Published(**example["published"]) if "published" in example else None
        return Dataset(data, text, truth, hidden, published=published, editable=True, built_in=True)


@dataclass(frozen=True, eq=False)
class Uploaded:
    """A file or pasted cells. These never go into a link."""

    data: Observations
    name: str
    heads_name: str = ""  # what the user's file calls heads
    notes: tuple["Note", ...] = ()  # from the reader, on rows left out
    reading: "Reading[Any] | None" = None  # with the user's own table, which a version 1 scene file lacks
    book: "Book | None" = None  # the file itself, to read another way; a scene file does not keep it

    @property
    def cells(self) -> int:
        table = self.reading.columns if self.reading else None
        return table.height * len(table) if table else len(self.data) * self.data.width

    def load(self, model: Model) -> Dataset:
        return Dataset(self.data)


Source = Example | Typed | Simulated | Uploaded


def origin_of(source: Source) -> Example | Simulated | None:
    """The example or simulation that some data are, or that clicks have changed them from."""
    return source.origin if isinstance(source, Typed) else None if isinstance(source, Uploaded) else source
