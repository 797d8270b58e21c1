"""The Story of a family: the class in the file here that bears its model's name."""

from importlib import import_module

from threecoin.model.families.base import Family
from threecoin.report.stories.base import Story
from threecoin.scenes.registry import MODELS
from threecoin.scenes.scene import FIRST_AXES, Axes
from threecoin.scenes.sources import Dataset
from threecoin.text import Words


def tell(say: Words, dataset: Dataset, family: Family, axes: Axes = FIRST_AXES) -> Story:
    model = next(model for model in MODELS if isinstance(family, model.family))
    return import_module(f"{__package__}.{model.name}").tell(say, dataset, family, axes)
