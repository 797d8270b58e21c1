"""A real Streamlit server on loopback, for the browser tests and the benchmarks."""

import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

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


def is_healthy(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        direct.open(f"{url}/_stcore/health", timeout=1).close()
    except OSError:
        return False
    return True


@contextmanager
def serve(command=DASHBOARD, folder=ROOT, env=None, port=None, on=None):
    """`on` is a computer of tests/network.py to run it on."""
    port = port or free_port()
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as scratch, open(Path(scratch) / "log", "w") as log:
        flags = ["--server.port", str(port), "--server.headless", "true"]
        process = subprocess.Popen(
            [*(on.inside if on else ()), *command, *flags], cwd=folder, env=env, stdout=log, stderr=log
        )
        try:
            for _ in range(300):
                if on.accepts("127.0.0.1", port) if on else is_healthy(url):
                    break
                time.sleep(0.1)
            else:
                raise RuntimeError(Path(log.name).read_text())
            yield Server(url, port, process.pid, Path(log.name))
        finally:
            process.kill()
            process.wait()


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve_files(folder):
    """A plain file server on loopback, which compresses nothing and sends no special headers."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=folder)) as server:
        server.handle_error = lambda *_: None  # a tab was closed halfway through a file
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield Server(f"http://127.0.0.1:{server.server_port}", server.server_port, os.getpid(), None)
        finally:
            server.shutdown()
