"""The one list of the families, each with the check by which its groups are judged.

Each has its story in report/stories/choose.py, which this layer may not import.
"""

from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.families.coins import CoinFamily
from threecoin.model.families.gaussians import GaussianFamily
from threecoin.model.families.latent_classes import LatentClassFamily
from threecoin.model.families.multivariate import MultivariateFamily
from threecoin.model.families.poissons import PoissonFamily
from threecoin.model.inference.checks.base import Check
from threecoin.model.inference.checks.counts import CountsCheck
from threecoin.model.inference.checks.points import PointsCheck
from threecoin.model.inference.checks.responses import ResponsesCheck
from threecoin.model.inference.checks.tosses import TossesCheck
from threecoin.model.inference.checks.values import ValuesCheck
from threecoin.model.observations import Floats, Observations

# Several families may take the same data. A start then says which is meant; without one, the first is.
FAMILIES: dict[type[Family], type[Check]] = {
    CoinFamily: TossesCheck,
    GaussianFamily: ValuesCheck,
    PoissonFamily: CountsCheck,
    LatentClassFamily: ResponsesCheck,
    MultivariateFamily: PointsCheck,
}


def families_for(data: Observations) -> list[type[Family]]:
    suitable = [family for family in FAMILIES if family.observations is type(data)]
    if not suitable:
        kinds = dict.fromkeys(family.observations.__name__ for family in FAMILIES)
        raise InputError("wrong_data", kinds=list(kinds), given=type(data).__name__)
    return suitable


def check_of(family: Family) -> Check:
    """The family's check, on its data."""
    return FAMILIES[type(family)](family.data)


def least_interval(family: Family, theta: Floats, z: float) -> tuple[Floats, Floats]:
    return FAMILIES[type(family)].least_interval(family, theta, z)
