"""ROUGH_SEEDS=100 tries more. The cheap moves are made without a browser, in tests/ui/test_rough_use.py."""

import os
from itertools import cycle

import pytest

from tests.browser.relay import relayed
from tests.browser.rough import rough_up

STARTS = [
    *(
        "example=two-maxima&view=map",
        "example=overlapping",
        "example=murray&hard=1",
        "view=practice&homework=7",
    ),
    *("example=diners&lang=zh", "model=bags&hard=1&view=e-step", "example=fabric&tables=1", "view=homework"),
]
SIZES = [(1280, 720), (1013, 587), (377, 811), (1711, 433), (851, 1103)]
SEEDS = range(int(os.environ.get("ROUGH_SEEDS", len(STARTS))))
ON_SITE = [seed for seed in SEEDS if seed % 3 == 2 or seed == 3]


def opened(visit, seed, url):
    width, height = SIZES[seed % len(SIZES)]
    return visit(STARTS[seed % len(STARTS)], url=url, width=width, height=height)


@pytest.mark.parametrize("seed", [seed for seed in SEEDS if seed not in ON_SITE])
def test_rough_use_raises_nothing_and_leaves_nothing_stale(visit, server, other_server, seed):
    """Some have a slow browser and a slow line. A restart leads to a server that is new to the visitor."""
    slow, ports = seed % 6 == 1, cycle([other_server.port, server.port])
    with relayed(server, delay=0.03 * slow) as relay:
        page = opened(visit, seed, relay.url)
        page.slow_down(3 if slow else 1)
        rough_up(page, seed, rounds=1, restart=lambda: relay.lead_to(next(ports)))
    assert page.problems == []


@pytest.mark.parametrize("seed", ON_SITE)
def test_the_same_on_the_static_site(visit, site, seed):
    page = opened(visit, seed, site)
    rough_up(page, seed, rounds=1, restart=lambda: None)
    assert page.problems == []
