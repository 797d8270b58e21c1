"""A simulation's true values, where Watch EM has no room for them beside the estimates."""

import numpy as np

from threecoin.report.stories.base import Story
from threecoin.report.stories.choose import tell
from threecoin.scenes.sources import Dataset

_MOST_BESIDE = 6  # components whose table has a second line for the truth
_ROWS_EACH, _TOSSES = 50, 10


def true_values(story: Story) -> str:
    """Empty if there is no truth, or it stands beside the estimates."""
    truth, family = story.dataset.truth, story.family
    if truth is None:
        return ""
    k = truth.shape[1]
    if k != family.components:
        # The data on show may be too few for so many components, and only their names are needed.
        data = family.draw(truth, np.arange(k).repeat(_ROWS_EACH), _TOSSES, np.random.RandomState(0))
        story = tell(story.say, Dataset(data), family.like(data, k), story.axes)
    elif story.cast() or (story.picture_leads and k <= _MOST_BESIDE):
        return ""
    each = (
        ", ".join(
            f"{q.symbol}\u00a0=\u00a0{q.of(truth):.4g}".replace("-", "−")
            for q in story.featured
            if q.component == component
        )
        for component in range(k)
    )
    return story.say("truth.values", k=k, values="; ".join(each))
