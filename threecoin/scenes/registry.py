"""The one list of the models on offer. The page, links and downloads know a model only through it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from threecoin.data.typed import parse_counts, parse_tosses, parse_values, regroup
from threecoin.data.typed_answers import parse_responses
from threecoin.data.typed_rows import parse_points
from threecoin.model.families.base import Family
from threecoin.model.families.coins import CoinFamily
from threecoin.model.families.gaussians import GaussianFamily
from threecoin.model.families.latent_classes import LatentClassFamily
from threecoin.model.families.multivariate import MultivariateFamily
from threecoin.model.families.parameters import MAX_COMPONENTS, Form, Numbers
from threecoin.model.families.poissons import PoissonFamily
from threecoin.model.observations import MAX_ANSWERS, MAX_COLUMNS, MAX_QUESTIONS, Floats, Observations


@dataclass(frozen=True)
class Model:
    name: str  # also of its examples and its own sentences
    family: type[Family]
    parse: Callable[[str], Observations]
    simulation: dict[str, Any]  # the fields of `Simulated` that apply, as they are first offered
    wordings: tuple[str, ...] = ()  # other stories that tell the same numbers
    regroup: Callable[[str, int], Observations] | None = None  # cuts typed text into rows of a given length
    views: tuple[str, ...] = ()  # those that only this model has
    widths: range = range(1, 2)  # how many questions or measurements a row may have
    vector_sizes: range | None = None  # how many numbers a start may have for them, if not one each

    @property
    def reader(self) -> str:
        """Its files are read by `read_<reader>`."""
        return self.family.observations.__name__.lower()

    def components(self, numbers: Numbers, width: int = 1) -> int:
        """The K of a start, or 0 if no start has that many numbers."""
        sizes = range(1, MAX_COMPONENTS + 1)
        return next((k for k in sizes if self.family.form_for(k).length(k, width) == len(numbers)), 0)

    def form(self, numbers: Numbers, width: int = 1) -> Form:
        return self.family.form_for(self.components(numbers, width))

    def parameters(self, numbers: Numbers, width: int = 1) -> Any:
        return self.form(numbers, width).from_numbers(numbers, width)

    def theta(self, numbers: Numbers, width: int = 1) -> Floats:
        return self.form(numbers, width).pack(self.parameters(numbers, width))[..., 0]

    def numbers(self, theta: Floats) -> Numbers:
        return self.family.form_for(theta.shape[1]).numbers(theta)


COINS = Model(
    "coins",
    CoinFamily,
    parse_tosses,
    {"truth": (0.4, 0.3, 0.8), "size": 100, "tosses": 10, "seed": 1},
    wordings=("bags",),
    regroup=regroup,
    views=("solid", "tosses"),
)
GAUSSIANS = Model(
    "gaussians",
    GaussianFamily,
    parse_values,
    {"truth": (0.4, 0.6, 0.0, 4.0, 1.0, 2.0), "size": 300, "seed": 1},
)
COUNTS = Model("counts", PoissonFamily, parse_counts, {"truth": (0.6, 0.4, 2.0, 8.0), "size": 300, "seed": 1})
ANSWERS = Model(
    "answers",
    LatentClassFamily,
    parse_responses,
    {"truth": (0.5, 0.5, *(0.8,) * 3, *(0.2,) * 6, *(0.8,) * 3), "size": 100, "width": 6, "seed": 1},
    widths=range(1, MAX_QUESTIONS + 1),
    vector_sizes=range(1, MAX_QUESTIONS * MAX_ANSWERS + 1),
)
POINTS = Model(
    "points",
    MultivariateFamily,
    parse_points,
    {"truth": (0.5, 0.5, 0, 0, 3, 2, 1, 0.6, 0.6, 1, 1, -0.5, -0.5, 1), "size": 200, "width": 2, "seed": 1},
    widths=range(2, MAX_COLUMNS + 1),
)

MODELS = (COINS, GAUSSIANS, ANSWERS, COUNTS, POINTS)
# A story is a way of telling a model: the same engine and numbers in other words and pictures.
STORIES = {story: model for model in MODELS for story in (model.name, *model.wordings)}
