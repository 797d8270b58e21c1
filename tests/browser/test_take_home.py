import re

from playwright.sync_api import expect

from tests.report.test_exports import report_of
from tests.report.told import told


def test_the_offline_report_plays_any_of_its_starts_in_either_language_on_a_phone(visit, browser, tmp_path):
    visit("example=two-maxima&view=share").download("Offline report (HTML)").save_as(tmp_path / "report.html")
    with browser.new_context(offline=True, viewport={"width": 390, "height": 740}, has_touch=True) as offline:
        report, problems = offline.new_page(), []
        report.on("pageerror", lambda error: problems.append(str(error)))
        report.goto((tmp_path / "report.html").as_uri())
        shown = report.locator("main:visible")
        expect(shown).to_contain_text(
            re.compile(
                "This is only a local maximum.*4 in 10 random initial values end at a lower", re.DOTALL
            )
        )
        report.get_by_role("button", name=re.compile(r"p\s=\s0.3700, q\s=\s0.9400")).tap()
        expect(shown.locator(".tc-remark")).to_contain_text("the best fit found")
        report.get_by_role("button", name="中文").tap()
        expect(shown.locator(".tc-remark")).to_contain_text("最佳拟合")
        expect(shown.locator(".tc-cast")).to_contain_text("p = 0.3202")
        assert (report.evaluate("document.documentElement.scrollWidth"), problems) == (390, [])


def test_the_handout_of_ten_components_offers_starts_in_both_languages_in_under_8_mb():
    ten = ",".join(map(str, [*[0.1] * 10, *range(0, 40, 4), *[1] * 10]))
    page, reels = report_of(*told(f"model=gaussians&size=60&truth={ten}&start={ten}&shared=1"))
    assert len(page.encode()) < 8_000_000
    assert len(reels[0]) == len(reels[1]) > 8
