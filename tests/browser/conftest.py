import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.dashboard import Dashboard
from tests.chromium import launch
from tests.server import ROOT, serve, serve_files

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def server():
    with serve() as running:
        yield running


@pytest.fixture(scope="package")
def other_server():
    """It has never seen the visitor, like one that was restarted or has let the session lapse."""
    with serve() as running:
        yield running
        assert "Traceback" not in running.log.read_text(), running.log.read_text()


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """The address of the static site, under a sub-path of a plain file server."""
    assert (ROOT / "site" / "index.html").exists(), "Run `make site` first."
    folder = tmp_path_factory.mktemp("files")
    shutil.copytree(ROOT / "site", folder / "course" / "em")
    with serve_files(folder) as running:
        yield f"{running.url}/course/em"


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(server, browser):
    """Opens the page. Afterwards no visit may have raised, here or there, or called another host."""
    opened, logged = [], len(server.log.read_text())

    def open_page(query="", url=server.url, **context):
        opened.append(Dashboard(browser, url, query, **context))
        return opened[-1]

    yield open_page
    for dashboard in opened:
        dashboard.page.context.close()
    assert [problem for dashboard in opened for problem in dashboard.problems] == []
    assert "Traceback" not in server.log.read_text()[logged:], server.log.read_text()[logged:]
