import pytest

import threecoin as tc
from threecoin.scenes import shelf
from threecoin.scenes.registry import COINS
from threecoin.scenes.sources import Example, Simulated, Typed


def test_public_data_are_held_once_and_typed_data_never_shared():
    for source, shared in (
        (Example("saxony"), True),
        (Simulated((0.4, 0.3, 0.8), 50_000), True),
        (Typed("HT"), False),
    ):
        assert (shelf.load(source, COINS) is shelf.load(source, COINS)) == shared


def test_a_full_server_says_so_and_still_serves_small_data_and_replacements(monkeypatch):
    monkeypatch.setattr(shelf, "ROOM", 8 * 2**20)
    monkeypatch.setattr(shelf, "_sizes", type(shelf._sizes)())
    first, second = (Simulated((0.4, 0.3, 0.8), 200_000, 10, seed) for seed in (1, 2))
    held = shelf.load(first, COINS)
    with pytest.raises(tc.InputError, match="no room"):
        shelf.load(second, COINS)
    assert len(shelf.load(Typed("HHT TTH"), COINS).data) == 2
    assert len(shelf.load(second, COINS, replacing=held).data) == 200_000
    del held
    assert len(shelf.load(second, COINS).data) == 200_000
