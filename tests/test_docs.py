"""The docs' Python runs and gives what they say, and their links lead somewhere."""

import doctest
import re
import tomllib

import pytest

from tests.server import ROOT

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]


def test_the_api_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs" / "api.md").read_text("utf-8").replace("```", "")
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "api.md", None, 0))
    assert outcome.attempted > 12
    assert outcome.failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, section in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not section or section in sections(target)


def sections(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_changelog_begins_with_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert re.search(r"(?m)^## ([\d.]+)$", (ROOT / "CHANGELOG.md").read_text("utf-8"))[1] == version


def test_the_files_that_the_architecture_names_exist():
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    named = re.findall(r"`([\w/]+\.(?:py|js|css|toml|json|md))`", text)
    assert len(named) > 50
    folders = [ROOT / name for name in ("threecoin", "tests", "docs")]
    files = [file.as_posix() for file in (*ROOT.glob("*"), *(f for top in folders for f in top.rglob("*")))]
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []
