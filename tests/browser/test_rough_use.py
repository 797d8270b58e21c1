import os
from itertools import cycle

import pytest

from tests.browser.relay import relayed
from tests.browser.rough import rough_up

STARTS = ["", "example=overlapping", "example=two-maxima&view=map"]


@pytest.mark.parametrize("seed", range(int(os.environ.get("ROUGH_SEEDS", len(STARTS)))))
def test_rough_use_raises_nothing_and_leaves_nothing_stale(visit, server, other_server, seed):
    """Every third seed has a slow browser and a slow line. A restart leads to a server that is new to it."""
    slow, ports = seed % 3 == 1, cycle([other_server.port, server.port])
    with relayed(server, delay=0.03 * slow) as relay:
        page = visit(STARTS[(seed + seed // 3) % len(STARTS)], url=relay.url)
        page.slow_down(3 if slow else 1)
        rough_up(page, seed, rounds=2, restart=lambda: relay.lead_to(next(ports)))
    assert page.problems == []
