"""The `threecoin` command: `streamlit run` on the packaged script, with any flags passed on."""

import runpy
import sys
from argparse import ArgumentParser
from pathlib import Path

from threecoin.hosts.streamlit import classroom
from threecoin.text import Words


def streamlit_flags(arguments: list[str]) -> list[str]:
    parser = ArgumentParser(
        "threecoin",
        description="Start the dashboard. Any other flags go to `streamlit run`, such as --server.port 8600.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--classroom",
        nargs="?",
        const="",
        metavar="ADDRESS",
        help="let the local network in, and show a QR code for ADDRESS (by default, this computer's own)",
    )
    ours, theirs = parser.parse_known_args(arguments)
    if ours.classroom is None:
        return theirs
    if set(ours.classroom) & set(":/ "):
        parser.error(Words()("classroom.bare_address", given=ours.classroom))
    hosts = list(filter(None, [ours.classroom, *classroom.addresses()]))
    if not hosts:
        sys.exit(Words()("classroom.no_network"))
    return [*classroom.flags(hosts), *theirs]


def main() -> None:
    package = Path(__file__).parents[2]
    installed = package / "dashboard" / "app.py"
    script = installed if installed.exists() else package.parent / "app.py"  # an editable install
    sys.argv = ["streamlit", "run", str(script), *streamlit_flags(sys.argv[1:])]
    runpy.run_module("streamlit", run_name="__main__")


if __name__ == "__main__":
    main()
