import socket
from types import SimpleNamespace

import psutil
import pytest

from threecoin.hosts.streamlit import classroom
from threecoin.hosts.streamlit.launch import streamlit_flags

INTERFACES = {
    "lo": "127.0.0.1",
    "Ethernet 2": "169.254.7.7",
    "vEthernet (WSL)": "198.51.100.1",
    "utun3": "198.51.100.9",
    "unplugged": "203.0.113.5",
    "Wi-Fi": "192.0.2.1",
}


@pytest.fixture(autouse=True)
def laptop(monkeypatch):
    ipv6 = SimpleNamespace(family=socket.AF_INET6, address="fe80::1")
    entries = {
        name: [ipv6, SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in INTERFACES.items()
    }
    states = {name: SimpleNamespace(isup=name != "unplugged") for name in INTERFACES}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)


def test_the_real_network_comes_before_virtual_ones():
    assert classroom.addresses() == ["192.0.2.1", "198.51.100.1", "198.51.100.9", "169.254.7.7"]


def test_without_the_flag_nothing_is_opened():
    assert streamlit_flags(["--server.port", "8600"]) == ["--server.port", "8600"]


def test_a_named_address_is_handed_out_and_the_others_still_work():
    flags = streamlit_flags(["--classroom", "em.example.edu", "--server.port", "8600"])
    assert "--browser.serverAddress=em.example.edu" in flags
    assert {f"--server.allowedHosts={host}" for host in ("em.example.edu", "192.0.2.1", "localhost")} <= {
        *flags
    }
    assert flags[-2:] == ["--server.port", "8600"]


def test_a_whole_url_is_refused(capsys):
    with pytest.raises(SystemExit):
        streamlit_flags(["--classroom", "http://em.example.edu:80"])
    assert "--server.port" in capsys.readouterr().err
