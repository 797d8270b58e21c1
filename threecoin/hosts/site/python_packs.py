"""The Python that the site bundles: Pyodide's standard library, and our packages with NumPy, as bytecode."""

import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from importlib.metadata import distribution, version
from importlib.resources import files
from pathlib import Path

_HERE = Path(__file__).parent
ROOT = _HERE.parents[2]
PYODIDE = ROOT / "node_modules" / "pyodide"
NUMPY = "numpy==2.6.0"
_FOR_PYODIDE = ["--only-binary=:all:", "--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]
LIBRARIES = ("jinja2", "markupsafe", "segno", "latex2mathml", "cloudpickle")

_ALWAYS = ("__pycache__", "*.pyi", "py.typed")
_OF_NUMPY = (
    "tests",
    "testing",
    "f2py",
    "include",
    "_examples",
    "_pyinstaller",
    "fft",
    "*.a",
    "*.pxd",
    "*_tests.*",
)
_OF_OURS = ("streamlit", "licences", "files")
# Of these, only what the page imports is kept.
_SELDOM_NEEDED = re.compile(
    r"(_pyrepl|_pyio|_pydatetime|_pydecimal|argparse|configparser|dbm|doctest|email|http|imaplib|logging|mailbox"
    r"|multiprocessing|optparse|pdb|pickletools|pydoc|smtplib|sqlite3|tarfile|unittest|wsgiref|xml"
    r"|encodings/(?!utf|ascii|latin_1|idna|punycode|unicode_escape|raw_unicode_escape|cp437)).*\.py"
)


def numpy_wheel() -> Path:
    """NumPy's own build for Pyodide, downloaded once."""
    folder = Path(sys.prefix) / "pyodide-wheels" / NUMPY
    if not any(folder.glob("*.whl")):
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", str(folder)]
        subprocess.run([*pip, *_FOR_PYODIDE, NUMPY], check=True)
    return next(folder.glob("*.whl"))


def _copy(source: object, target: Path, *leaving_out: str) -> None:
    shutil.copytree(str(source), target, ignore=shutil.ignore_patterns(*_ALWAYS, *leaving_out))


def lay_out(scratch: Path) -> subprocess.Popen[bytes]:
    """Begins to compile scratch/packages and scratch/standard."""
    packages, standard = scratch / "packages", scratch / "standard"
    shutil.unpack_archive(numpy_wheel(), scratch / "wheel", "zip")
    _copy(scratch / "wheel" / "numpy", packages / "numpy", *_OF_NUMPY)
    _copy(ROOT / "threecoin", packages / "threecoin", *_OF_OURS)
    for name in LIBRARIES:
        _copy(files(name), packages / name, "*.so", "*.pyd", "*.c")
        (packages / f"{name}-0.dist-info").mkdir()  # some ask for their own version
        (packages / f"{name}-0.dist-info" / "METADATA").write_text(
            f"Name: {name}\nVersion: {version(name)}\n"
        )
    (packages / "plotly").mkdir()  # worker.js puts plotly.js there, for the offline report
    (packages / "plotly" / "__init__.py").touch()
    standard.mkdir()
    return subprocess.Popen(["node", _HERE / "precompile.mjs", PYODIDE, packages, standard])


def _contents(folder: Path) -> Iterator[tuple[str, bytes]]:
    for file in sorted(folder.rglob("*")):
        if file.is_file():
            yield file.relative_to(folder).as_posix(), file.read_bytes()


def packages(scratch: Path, more: dict[str, bytes]) -> bytes:
    """A line of JSON with each file's name and length, and then the files. worker.js unpacks it."""
    contents = dict(_contents(scratch / "packages")) | more
    index = json.dumps([(name, len(content)) for name, content in contents.items()])
    return b"".join([index.encode(), b"\n", *contents.values()])


def standard_library(scratch: Path) -> bytes:
    """A zip file that is not compressed: the browser does that far faster than Python."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in _contents(scratch / "standard"):
            if not _SELDOM_NEEDED.fullmatch(name):
                archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()


def licences(scratch: Path) -> Iterator[tuple[str, str]]:
    """Each bundled work's name, and its licence."""
    yield "Pyodide, unchanged. Its source is at https://github.com/pyodide/pyodide", _own("pyodide")
    yield "Python, as part of Pyodide", _own("python")
    for file in sorted((scratch / "wheel").glob("*.dist-info/licenses/**/*")):
        if file.is_file():
            yield f"NumPy: {file.as_posix().partition('/licenses/')[2]}", file.read_text("utf-8", "replace")
    for name in (*LIBRARIES, "plotly"):
        texts = [path.read_text("utf-8") for path in distribution(name).files or () if "LICEN" in path.name]
        yield name, "\n".join(texts) or distribution(name).metadata["License-Expression"]


def _own(name: str) -> str:
    return (_HERE / "licences" / f"{name}.txt").read_text("utf-8")
