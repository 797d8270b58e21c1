"""Imports run down the layers, never up. The rules are in pyproject.toml."""

import re
import subprocess
import sys
from graphlib import TopologicalSorter

import grimp
from importlinter.cli import lint_imports

from tests.server import ROOT


def test_the_import_rules_hold(monkeypatch):
    monkeypatch.chdir(ROOT)
    assert lint_imports(no_cache=True) == 0


def test_no_modules_of_the_page_import_one_another_in_a_circle():
    graph = grimp.build_graph("threecoin", cache_dir=None)
    page = graph.find_descendants("threecoin.ui")
    assert len(page) > 30
    TopologicalSorter({module: graph.find_modules_directly_imported_by(module) for module in page}).prepare()


def test_few_modules_import_streamlit():
    graph = grimp.build_graph("threecoin", include_external_packages=True, cache_dir=None)
    importers = graph.find_modules_that_directly_import("streamlit")
    assert 0 < len(importers) <= 6
    assert [name for name in importers if not name.startswith("threecoin.hosts.streamlit")] == []


def test_only_its_host_names_parts_of_streamlits_dom_and_few_of_them():
    """Its theme's `--st-` variables are public, and the static site sets them too."""
    part = re.compile(r"\bst[A-Z]\w+|\.st-[\w-]+|data-stale|data-test-[\w-]+|data-baseweb")
    named = {
        (file.parent.name, name)
        for file in (ROOT / "threecoin").rglob("*")
        if file.suffix in (".py", ".js", ".css", ".html")
        for name in part.findall(file.read_text("utf-8"))
    }
    assert {folder for folder, _ in named} == {"streamlit"}
    assert len(named) <= 5


def loaded_by(program):
    program = f"import sys, threecoin as tc; {program}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split())


def test_libraries_are_loaded_only_when_needed():
    assert not loaded_by("tc.fit(tc.Tosses([1, 9, 8], 10))") & {"scipy", "pandas", "jinja2"}
    assert not loaded_by("tc.read_tosses") & {"streamlit", "plotly"}
