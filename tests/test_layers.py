"""Imports run down the layers, never up."""

import ast
import subprocess
import sys

import pytest

from tests.server import ROOT

LAYERS = ["ui", "report", "data", "model", "text"]
BARRED = {
    "report": {"streamlit"},
    "data": {"streamlit", "plotly"},
    "model": {"streamlit", "plotly", "pandas", "pyarrow"},
    "text": {"streamlit", "plotly", "pandas", "pyarrow", "numpy"},
}


def imports(layer):
    for file in (ROOT / "threecoin" / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", BARRED)
def test_a_layer_imports_nothing_above_it(layer):
    barred = (*BARRED[layer], *(f"threecoin.{above}" for above in LAYERS[: LAYERS.index(layer)]))
    assert [name for name in imports(layer) if name.startswith(barred)] == []


def test_the_api_loads_neither_streamlit_nor_plotly():
    program = (
        "import sys, threecoin; threecoin.read_tosses; print({'streamlit', 'plotly'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).strip() == "set()"
