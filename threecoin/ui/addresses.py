"""The address at which others reach this page."""

from functools import lru_cache
from urllib.parse import urlsplit

from threecoin.ui.state.visit import Visit

THIS_COMPUTER = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def is_private(url: str) -> bool:
    return urlsplit(url).hostname in THIS_COMPUTER


def page_url(visit: Visit) -> str:
    """Without a query. A teacher may be at localhost, where no student can follow."""
    return (is_private(visit.address) and visit.host.class_address) or visit.address


@lru_cache(maxsize=16)
def qr_code(url: str) -> str:
    """As a data: URI. Black on white in either theme, as some cameras read nothing else."""
    import segno  # which is slow to load

    return segno.make_qr(url).svg_data_uri(light="white", omitsize=True)
