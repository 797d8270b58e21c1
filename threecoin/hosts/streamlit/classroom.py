"""Letting a class in: this computer's addresses, and the flags that serve on them."""

import re
import socket
from ipaddress import ip_address

import psutil
import segno

from threecoin.text import Words

# Containers, virtual machines and VPNs have addresses too, which no student's phone can reach.
_VIRTUAL = re.compile(
    "docker|br-|veth|virbr|vmnet|vmware|vbox|virtualbox|bridge|tun|tap|wg|tailscale|zt|ppp", re.IGNORECASE
)


def addresses() -> list[str]:
    """The IPv4 addresses of the interfaces that are up, the likeliest first. Nothing is sent anywhere."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name, ip_address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    found.sort(key=lambda one: (one[1].is_link_local, bool(_VIRTUAL.search(one[0]))))
    return list(dict.fromkeys(str(address) for _, address in found if not address.is_loopback))


def flags(hosts: list[str]) -> list[str]:
    """Streamlit's flags for serving on every interface, with `hosts[0]` as the address to hand out."""
    name = socket.gethostname().lower()
    known = dict.fromkeys([*hosts, name, name.partition(".")[0] + ".local", "localhost", "127.0.0.1"])
    allowed = [f"--server.allowedHosts={host}" for host in known]
    return ["--server.address=0.0.0.0", f"--browser.serverAddress={hosts[0]}", *allowed]


def announce(say: Words, url: str, others: list[str]) -> None:
    print(f"\n  {say('classroom.open')}\n\n  {url}\n")
    segno.make_qr(url).terminal(compact=True, border=2)
    if others:
        print(f"\n  {say('classroom.others', addresses=others)}")
    print(f"\n  {say('classroom.no_login')}\n", flush=True)
