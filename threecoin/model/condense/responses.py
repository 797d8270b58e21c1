"""A stand-in for many patterns of answers."""

import numpy as np

from threecoin.model.condense.base import MOST_UNSAMPLED, SAMPLE, remembered, weighted_sample
from threecoin.model.observations import BLANK, Responses


@remembered
def condense_responses(data: Responses) -> Responses | None:
    patterns, count = data.tally
    if len(count) <= MOST_UNSAMPLED:
        return None
    chosen, stands_for = weighted_sample(count, count, SAMPLE)
    codes = patterns[:, chosen].T
    return Responses(np.where(codes == BLANK, np.nan, codes), stands_for, **data.description)
