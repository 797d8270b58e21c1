"""A real Streamlit server on loopback, for the browser tests and the benchmarks."""

import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
DASHBOARD = (sys.executable, "-m", "streamlit", "run", "app.py")


@dataclass
class Server:
    url: str
    port: int
    pid: int
    log: Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(command=DASHBOARD, folder=ROOT, env=None, port=None):
    port = port or free_port()
    url, direct = f"http://127.0.0.1:{port}", urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with tempfile.TemporaryDirectory() as scratch, open(Path(scratch) / "log", "w") as log:
        flags = ["--server.port", str(port), "--server.headless", "true"]
        process = subprocess.Popen([*command, *flags], cwd=folder, env=env, stdout=log, stderr=log)
        try:
            for _ in range(300):
                try:
                    direct.open(f"{url}/_stcore/health", timeout=1).close()
                    break
                except OSError:
                    time.sleep(0.1)
            else:
                raise RuntimeError(Path(log.name).read_text())
            yield Server(url, port, process.pid, Path(log.name))
        finally:
            process.kill()
            process.wait()
