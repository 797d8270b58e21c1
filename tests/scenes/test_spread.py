import numpy as np

from threecoin.scenes.sources import Simulated
from threecoin.scenes.spread import spreads


def test_more_tosses_fix_the_answer_and_more_single_tosses_do_not():
    by_tosses, by_trials = spreads(Simulated((0.4, 0.8, 0.3), 500, 1, 1))
    assert [np.ptp(spread.ends[0, 0]) > 0.3 for spread in by_tosses] == [True, True, False, False]
    assert np.ptp(by_tosses[-1].ends, axis=-1).max() < 1e-5
    assert all(np.ptp(spread.ends[0, 0]) > 0.8 for spread in by_trials)
