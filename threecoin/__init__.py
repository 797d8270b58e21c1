"""EM for three coins, and for mixtures of measurements, answers, counts and points. See docs/api.md."""

from typing import TYPE_CHECKING, Any

from threecoin.data.typed import parse_counts, parse_tosses, parse_values
from threecoin.data.typed_answers import parse_responses
from threecoin.data.typed_rows import parse_points
from threecoin.model.engine.stopping import Stop
from threecoin.model.errors import InputError
from threecoin.model.families.categoricals import Categoricals, LatentClasses
from threecoin.model.families.coins import Binomials
from threecoin.model.families.gaussians import Gaussians
from threecoin.model.families.multivariate import MultivariateGaussians
from threecoin.model.families.poissons import Poissons
from threecoin.model.families.two_coins import Coins
from threecoin.model.fitting import fit, fit_many, map_starts
from threecoin.model.inference.doubts import Doubt
from threecoin.model.observations import Counts, Points, Responses, Tosses, Values
from threecoin.report.finding.public import find_groups

if TYPE_CHECKING:
    from threecoin.data.files import read_counts, read_points, read_responses, read_tosses, read_values

__all__ = [
    "Binomials",
    "Categoricals",
    "Coins",
    "Counts",
    "Doubt",
    "Gaussians",
    "InputError",
    "LatentClasses",
    "MultivariateGaussians",
    "Points",
    "Poissons",
    "Responses",
    "Stop",
    "Tosses",
    "Values",
    "find_groups",
    "fit",
    "fit_many",
    "map_starts",
    "parse_counts",
    "parse_points",
    "parse_responses",
    "parse_tosses",
    "parse_values",
    "read_counts",
    "read_points",
    "read_responses",
    "read_tosses",
    "read_values",
]


def __getattr__(name: str) -> Any:
    """Import the file readers on first use: pandas takes longer to load than most fits take to run."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from threecoin.data import files

    return getattr(files, name)
