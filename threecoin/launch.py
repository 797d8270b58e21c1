"""The `threecoin` command: `streamlit run` on the packaged script, with any flags passed on."""

import runpy
import sys
from pathlib import Path


def main() -> None:
    package = Path(__file__).parent
    installed = package / "dashboard" / "app.py"
    script = installed if installed.exists() else package.parent / "app.py"  # an editable install
    sys.argv = ["streamlit", "run", str(script), *sys.argv[1:]]
    runpy.run_module("streamlit", run_name="__main__")
