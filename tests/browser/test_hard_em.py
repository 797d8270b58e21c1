"""Hard EM, its two lessons, and a simulation's truth."""

from playwright.sync_api import expect
from pytest import approx


def shares(page):
    return page.page.locator(".tc-share").all_inner_texts()


def test_the_switch_snaps_the_observations_and_one_click_draws_em_beside_it(visit):
    page = visit("example=five-rounds", reduced_motion="reduce")
    assert shares(page)[:2] == ["0.4491", "0.5509"]
    page.tick("More options")
    page.click("Hard EM")
    assert shares(page)[:4] == ["0.0000", "1.0000", "1.0000", "0.0000"]
    page.click("Step")
    page.has_values("p = 0.8000", "q = 0.4500", "Classification log-likelihood −32.1399", "Hard EM estimates")
    assert page.drawn("past", chart=1) == approx([-32.139907], abs=1e-4)
    page.click("Compare with EM")
    page.has_values("Hard EM", "0.4500", "−31.6690", "0.5139", "−31.5687")
    assert (page.fields["hard"], page.fields["pins"]) == ("1", "0.5,0.6,0.5")


def test_the_offline_report_plays_hard_em(visit, browser, tmp_path):
    report = tmp_path / "report.html"
    visit("example=five-rounds&hard=1&view=share").download("Offline report (HTML)").save_as(report)
    with browser.new_context(offline=True, reduced_motion="reduce") as offline:
        page = offline.new_page()
        page.goto(report.as_uri())
        page.get_by_role("button", name="Run to the end").click()
        expect(page.locator("main:visible .tc-climb")).to_contain_text(
            "Classification log-likelihood −32.1399"
        )
        expect(page.locator("main:visible .tc-remark")).to_contain_text("Hard EM estimates")


def test_k_means_by_hand_and_hard_em_find_the_same_centres(visit):
    page = visit("lesson=kmeans:1", reduced_motion="reduce")
    page.click("At the centres of k-means")
    page.click(*["Give each point to the nearest centre", "Move each centre to its mean"] * 3)
    page.click("Give each point to the nearest centre")
    page.shows("k-means has finished", "4.2979", "54.7500", within=".tc-board")
    assert page.page.locator(".tc-speck.tc-square").count() == 100
    page.click("Next", "Run to the end")
    page.shows("4.2979", "80.2849", "2.0943", "54.7500", within=".tc-figures")


def test_em_slows_as_the_coins_are_moved_together(visit):
    page = visit("lesson=slow:2")
    readings, dots = page.page.locator(".tc-readings b"), page.page.locator(".tc-speck")
    expect(readings).to_have_text(["0.3352", "0.3352", "7"])
    lowest = dots.last.bounding_box()["y"]
    page.page.get_by_role("slider").press("Home")
    expect(readings.nth(0)).to_have_text("0.9956")
    expect(readings.nth(1)).to_have_text("0.9956")
    assert (dots.count(), dots.last.bounding_box()["y"] < lowest - 100) == (61, True)


def test_the_true_values_of_three_coins_wait_for_reveal(visit):
    page = visit("truth=0.3,0.3,0.4,0.17,0.5,0.83&start=0.5,0.3,0.7&size=60&tosses=10")
    truth = page.page.get_by_text("The truth has 3 coins")
    expect(truth).to_be_hidden()
    page.click("Reveal the truth")
    expect(truth).to_be_visible()
    expect(truth).to_contain_text("p₃ = 0.83")
