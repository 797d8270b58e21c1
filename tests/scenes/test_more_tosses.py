import numpy as np

from threecoin.scenes.more_tosses import ends_by_design
from threecoin.scenes.sources import Simulated


def test_more_tosses_fix_the_answer_and_more_single_tosses_do_not():
    by_tosses, by_trials = ends_by_design(Simulated((0.4, 0.8, 0.3), 500, 1, 1))
    assert [np.ptp(design.ends[0, 0]) > 0.3 for design in by_tosses] == [True, True, False, False]
    assert np.ptp(by_tosses[-1].ends, axis=-1).max() < 1e-5
    assert all(np.ptp(design.ends[0, 0]) > 0.8 for design in by_trials)
