"""Computers for the classroom tests: network namespaces that reach only each other.

Run as a module, it installs the programs that they need.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.chromium import QUIET, apt_install, on_path

PATH = os.pathsep.join([os.environ["PATH"], "/usr/sbin", "/sbin"])
PACKAGES = {"ip": "iproute2", "nsenter": "util-linux", "openssl": "openssl"}
NGINX = Path(sys.prefix) / "nginx"  # unpacked here, as installing it would start a server on port 80


def nginx():
    return shutil.which("nginx", path=os.pathsep.join([PATH, str(NGINX / "usr" / "sbin")]))


class Computer:
    def __init__(self, pid):
        self.pid = pid
        self.inside = ["nsenter", f"--target={pid}", "--net", "--user", "--preserve-credentials"]

    def run(self, *command, **options):
        return subprocess.run([*self.inside, *command], capture_output=True, text=True, timeout=60, **options)

    def ip(self, *lines):
        self.run(shutil.which("ip", path=PATH), "-batch", "-", input="\n".join(lines), check=True)

    def wire_to(self, other, name, own_address, other_address):
        self.ip(
            f"link add name {name} type veth peer name eth0 netns {other.pid}",
            f"address add {own_address}/24 dev {name}",
            f"link set {name} up",
        )
        other.ip(f"address add {other_address}/24 dev eth0", "link set eth0 up")

    def accepts(self, address, port):
        """Whether a connection from this computer to that port is taken."""
        probe = f"import socket, sys; sys.exit(socket.socket().connect_ex(({address!r}, {port})) != 0)"
        return self.run(sys.executable, "-S", "-c", probe).returncode == 0

    @contextmanager
    def browser(self, chromium, *flags):
        """Playwright speaks to it through pipes, so only the browser has to be inside."""
        with tempfile.TemporaryDirectory() as folder:
            starter, program = Path(folder) / "chromium", on_path() or chromium.executable_path
            starter.write_text(f'#!/bin/sh\nexec {shlex.join([*self.inside, program])} "$@"\n')
            starter.chmod(0o755)
            with chromium.launch(
                executable_path=starter, args=[*QUIET, "--no-proxy-server", *flags]
            ) as browser:
                yield browser


@contextmanager
def computer(beside=None):
    """With loopback alone. One that is to be wired to another is made `beside` it."""
    unshare = [*beside.inside, "unshare", "--net"] if beside else ["unshare", "--map-root-user", "--net"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [*unshare, "sh", "-c", "echo; exec cat"], **pipes
    ) as holder:  # lasts until its input ends
        assert holder.stdout.readline(), "Network namespaces could not be made. Run these tests as root."
        assert os.readlink(f"/proc/{holder.pid}/ns/net") != os.readlink("/proc/self/ns/net")
        made = Computer(holder.pid)
        made.ip("link set lo up")
        yield made


def install():
    if missing := [package for program, package in PACKAGES.items() if not shutil.which(program, path=PATH)]:
        apt_install(*missing)
    if not nginx() and shutil.which("apt-get"):
        apt_install()  # brings the lists of packages up to date
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["apt-get", "-qq", "download", "nginx"], cwd=folder, check=True)
            subprocess.run(["dpkg", "--extract", *Path(folder).glob("*.deb"), NGINX], check=True)


if __name__ == "__main__":
    install()
