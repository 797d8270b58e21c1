"""The system's Firefox, driven over WebDriver BiDi. Run as a module, it installs Debian's."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import count

from websockets.exceptions import InvalidHandshake
from websockets.sync.client import connect

from tests.browser.dashboard import IDLE
from tests.chromium import apt_install
from tests.server import free_port

# Every name leads to this computer, so that Firefox's own errands reach nobody.
PREFERENCES = 'user_pref("network.dns.forceResolve", "127.0.0.1");'


def on_path():
    return shutil.which("firefox-esr") or shutil.which("firefox")


class Firefox:
    def __init__(self, socket):
        self.socket, self.serials, self.errors = socket, count(1), []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.tab = self.call("browsingContext.create", type="tab")["context"]
        self.call("browsingContext.setViewport", context=self.tab, viewport={"width": 1280, "height": 720})

    def call(self, method, **params):
        self.socket.send(
            json.dumps({"id": (serial := next(self.serials)), "method": method, "params": params})
        )
        while (reply := json.loads(self.socket.recv(60))).get("id") != serial:
            if reply["params"].get("type") == "javascript" and reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self.call("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def wait_for(self, expression):
        """Its first value that is true."""
        script = {
            "expression": f"JSON.stringify({expression})",
            "target": {"context": self.tab},
            "awaitPromise": False,
        }
        for _ in range(600):
            if value := json.loads(
                self.call("script.evaluate", **script).get("result", {}).get("value", "null")
            ):
                return value
            time.sleep(0.1)
        raise TimeoutError(expression)

    def shows(self, text):
        self.wait_for(f"({IDLE})() && document.body.textContent.includes({json.dumps(text)})")

    def point(self, selector, x=0.5, y=0.5):
        box = self.wait_for(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect()")
        return {"x": round(box["left"] + x * box["width"]), "y": round(box["bottom"] - y * box["height"])}

    def drag(self, *points):
        """With one point, a click."""
        first, *rest = ({"type": "pointerMove", **point} for point in points)
        actions = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        self.call(
            "input.performActions",
            context=self.tab,
            actions=[{"type": "pointer", "id": "mouse", "actions": actions}],
        )


def _connected(port):
    for _ in range(600):
        with suppress(ConnectionError, InvalidHandshake):
            return connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None)
        time.sleep(0.1)
    raise RuntimeError("Firefox did not start")


@contextmanager
def firefox(profile):
    (profile / "user.js").write_text(PREFERENCES)
    port = free_port()
    command = [
        on_path(),
        "--headless",
        "--no-remote",
        "--profile",
        profile,
        f"--remote-debugging-port={port}",
    ]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        with _connected(port) as socket:
            yield Firefox(socket)
    finally:
        process.terminate()
        process.wait()


if __name__ == "__main__" and not on_path():
    apt_install("firefox-esr")
