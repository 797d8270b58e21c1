import os
import subprocess
import sys

import psutil

from tests.server import ROOT, serve


def test_the_installed_command_starts_the_same_dashboard_from_any_folder(visit, tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    target = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-deps", "--target", target, wheel], check=True
    )
    command = next(target.glob("bin/threecoin*"))
    with serve([command], tmp_path, os.environ | {"PYTHONPATH": str(target)}) as server:
        page = visit("example=book", url=server.url)
        page.click("Step")
        page.has_values("0.4064")
        assert page.page.evaluate("getComputedStyle(document.documentElement).fontSize") == "15px"
        sockets = psutil.Process(server.pid).net_connections()
        assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}
