"""The story of each family in model/registry.py."""

from threecoin.model.families.base import Family
from threecoin.model.families.coins import CoinFamily
from threecoin.model.families.gaussians import GaussianFamily
from threecoin.model.families.latent_classes import LatentClassFamily
from threecoin.model.families.multivariate import MultivariateFamily
from threecoin.model.families.poissons import PoissonFamily
from threecoin.report.stories.answers import AnswerStory
from threecoin.report.stories.base import Story
from threecoin.report.stories.coins import BagStory, CoinStory
from threecoin.report.stories.counts import CountStory
from threecoin.report.stories.gaussians import GaussianStory
from threecoin.report.stories.points import PointStory
from threecoin.report.stories.ratings import RatingStory
from threecoin.scenes.scene import FIRST_AXES, Axes
from threecoin.scenes.sources import Dataset
from threecoin.text import Words

STORY_OF: dict[type[Family], type[Story]] = {
    CoinFamily: CoinStory,
    GaussianFamily: GaussianStory,
    PoissonFamily: CountStory,
    LatentClassFamily: AnswerStory,
    MultivariateFamily: PointStory,
}
_RETOLD: dict[tuple[type[Family], str], type[Story]] = {(CoinFamily, "bags"): BagStory}


def tell(say: Words, dataset: Dataset, family: Family, axes: Axes = FIRST_AXES) -> Story:
    story = _RETOLD.get((type(family), say.story), STORY_OF[type(family)])
    if isinstance(family, LatentClassFamily) and not family.data.yes_no:
        story = RatingStory
    return story(say, dataset, family, axes)
