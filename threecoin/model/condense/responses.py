"""A stand-in for many patterns of answers."""

import numpy as np

from threecoin.model.condense.base import MOST_UNSAMPLED, SAMPLE, remembered, weighted_sample
from threecoin.model.observations import BLANK, Responses

_MOST_CHOICES = 1_000_000  # rows × answers: a long survey of ratings gets a smaller sample


@remembered
def condense_responses(data: Responses) -> Responses | None:
    patterns, count = data.tally
    sample = min(SAMPLE, _MOST_CHOICES // sum(data.sizes))
    if len(count) <= MOST_UNSAMPLED * sample / SAMPLE:
        return None
    chosen, stands_for = weighted_sample(count, count, sample)
    codes = patterns[:, chosen].T
    return Responses(np.where(codes == BLANK, np.nan, codes), stands_for, **data.description)
