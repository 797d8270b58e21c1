"""Imports run down the layers, never up. The rules are in pyproject.toml."""

import subprocess
import sys

from importlinter.cli import lint_imports

from tests.server import ROOT


def test_the_import_rules_hold(monkeypatch):
    monkeypatch.chdir(ROOT)
    assert lint_imports(no_cache=True) == 0


def loaded_by(program):
    program = f"import sys, threecoin as tc; {program}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split())


def test_libraries_are_loaded_only_when_needed():
    assert not loaded_by("tc.fit(tc.Tosses([1, 9, 8], 10))") & {"scipy", "pandas", "jinja2"}
    assert not loaded_by("tc.read_tosses") & {"streamlit", "plotly"}
