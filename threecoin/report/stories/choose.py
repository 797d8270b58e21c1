"""The Story for each name in `data.models.STORIES`, and for "groups": coins in everyday words."""

from threecoin.model.families.base import Family
from threecoin.report.stories.base import Story
from threecoin.report.stories.coins import BagStory, CoinStory
from threecoin.report.stories.gaussians import GaussianStory
from threecoin.scenes.sources import Dataset
from threecoin.text import Words

_STORIES: dict[str, type[Story]] = {
    "coins": CoinStory,
    "groups": CoinStory,
    "bags": BagStory,
    "gaussians": GaussianStory,
}


def tell(say: Words, dataset: Dataset, family: Family) -> Story:
    return _STORIES[say.story](say, dataset, family)
