"""What a second visit fetches, and what is left when a visitor has gone."""

import time

from tests.browser.test_nothing_lost import UPLOAD
from tests.server import DASHBOARD, serve

FETCHED = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"


def test_a_second_load_fetches_next_to_nothing(visit):
    page = visit()
    assert page.page.evaluate(FETCHED) > 1_000_000
    page.open("example=book")
    assert page.page.evaluate(FETCHED) < 100_000


def test_a_closed_tabs_visit_and_upload_are_dropped_with_nobody_else_arriving(visit, browser):
    with (
        serve([*DASHBOARD, "--server.disconnectedSessionTTL", "2"]) as server,
        browser.new_context() as other,
    ):
        page = visit("example=book", url=server.url)
        page.click("File")
        page.upload(UPLOAD)
        headers = {"X-Threecoin-Session": page.page.evaluate("threecoinHost.token")}
        name = page.page.evaluate("JSON.parse(sessionStorage.threecoin).kept.own[0]")
        asked = {"ask": {"what": "own", "name": name}, "download": {"name": "spreadsheet", "value": "rows"}}

        def statuses(headers=headers):
            url = f"{server.url}/_threecoin"
            return {other.request.post(f"{url}/{to}", data=asked[to], headers=headers).status for to in asked}

        assert (statuses(), statuses({})) == ({200}, {410})
        page.page.wait_for_timeout(2500)  # an open tab keeps its visit, however idle
        assert statuses() == {200}
        page.page.close()
        assert any(time.sleep(0.5) or statuses() == {410} for _ in range(60))


def test_a_download_holds_its_own_visitors_rows_and_has_no_address(visit, tmp_path):
    for label in "Alder", "Birch":  # long files that are alike but for one label
        rows = (f"{label if n == 21_000 else 'Cedar'}{n},{n % 11},10\n" for n in range(60_000))
        (tmp_path / "class.csv").write_text("name,heads,tosses\n" + "".join(rows))
        page = visit("example=book")
        page.click("File")
        page.upload(tmp_path / "class.csv")
        page.click("Share")
        download = page.download("Responsibilities (CSV)")
        assert f"{label}21000" in download.path().read_text("utf-8-sig")
        assert download.url.startswith("blob:")
