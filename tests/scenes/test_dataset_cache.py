import pytest

import threecoin as tc
from threecoin.scenes import dataset_cache
from threecoin.scenes.registry import COINS
from threecoin.scenes.sources import Example, Simulated, Typed


def test_public_data_are_held_once_and_typed_data_never_shared():
    for source, shared in (
        (Example("saxony"), True),
        (Simulated((0.4, 0.3, 0.8), 50_000), True),
        (Typed("HT"), False),
    ):
        assert (dataset_cache.load(source, COINS) is dataset_cache.load(source, COINS)) == shared


def test_a_full_server_says_so_and_still_serves_small_data_and_replacements(monkeypatch):
    monkeypatch.setattr(dataset_cache, "ROOM", 8 * 2**20)
    monkeypatch.setattr(dataset_cache, "_sizes", type(dataset_cache._sizes)())
    first, second = (Simulated((0.4, 0.3, 0.8), 200_000, 10, seed) for seed in (1, 2))
    held = dataset_cache.load(first, COINS)
    with pytest.raises(tc.InputError, match="no room"):
        dataset_cache.load(second, COINS)
    assert len(dataset_cache.load(Typed("HHT TTH"), COINS).data) == 2
    assert len(dataset_cache.load(second, COINS, replacing=held).data) == 200_000
    del held
    assert len(dataset_cache.load(second, COINS).data) == 200_000
