"""Find a Chromium for the browser tests. Run as a module, it installs one if there is none."""

import os
import shutil
import subprocess
import sys

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Each window would spend half a second on an address bar that nobody sees. This list replaces Playwright's
# own, so it repeats those of its entries that matter here.
UNWANTED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,"
    "AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,LensOverlay,"
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch"
)


def on_path():
    return next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright):
    """Without one on the PATH, Playwright uses the copy that `install` had it download."""
    flags = [*QUIET, f"--disable-features={UNWANTED}", "--enable-unsafe-swiftshader"]
    return playwright.chromium.launch(executable_path=on_path(), args=flags)


def apt_install(*packages):
    if os.path.exists("/etc/debian_version") and (os.geteuid() == 0 or shutil.which("sudo")):
        apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.run([*apt, "update"], check=False)
        subprocess.run([*apt, "install", "-y", *packages], check=False)


def install():
    if on_path():
        return
    apt_install("chromium", "fonts-noto-cjk")
    if not on_path():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    install()
