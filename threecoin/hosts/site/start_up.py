"""What makes Python start quickly in the browser. `precompile` runs in Pyodide when the site is built."""

import gc
import json
import py_compile
import sys
import zipfile
from importlib import import_module
from pathlib import Path

PACKAGES = Path(__file__).parents[3]
_IMPORTED_LATER = (
    "segno",
    "statistics",
    "fractions",
    "csv",
    "decimal",
    "latex2mathml.converter",
    "numpy.random",
    "numpy.ma",
)


def use_compiled_templates() -> None:
    """Before the page is imported."""
    from jinja2 import FileSystemBytecodeCache

    from threecoin.report.markup import templates

    templates.bytecode_cache = FileSystemBytecodeCache(str(PACKAGES / "compiled_templates"))


def started() -> None:
    """Nothing that start-up makes is garbage, so the collector has been off until now."""
    gc.freeze()
    gc.enable()


def precompile(standard_library: str) -> None:
    """Turns the packages into bytecode, and as much of the standard library as the page imports."""
    (PACKAGES / "compiled_templates").mkdir()
    use_compiled_templates()
    from threecoin.hosts.site.first_screen import first_screen
    from threecoin.ui.markup import templates

    for name in (f"{__package__}.page_worker", f"{__package__}.job_worker", *_IMPORTED_LATER):
        import_module(name)
    json.dumps(first_screen("zh"))
    for name in templates.list_templates():
        templates.get_template(name)
    used = {getattr(module, "__file__", None) for module in sys.modules.values()}
    with zipfile.ZipFile(archive := next(path for path in sys.path if path.endswith(".zip"))) as library:
        library.extractall(standard_library)
        sources = [Path(standard_library, name) for name in library.namelist() if f"{archive}/{name}" in used]
    for source in [*sources, *PACKAGES.rglob("*.py")]:
        # Without docstrings and assertions, and in place of the source.
        shown = str(source).replace(standard_library, archive)
        py_compile.compile(str(source), f"{source}c", shown, doraise=True, optimize=2)
        source.unlink()
