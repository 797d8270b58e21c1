"""Hasty hands, slow browsers, reloads and lost servers."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from pytest import approx

from tests import textbook
from tests.browser.relay import relayed
from tests.known import FIVE_ROUNDS

LONG = "\n".join(["HHHHHHHHTT", "TTTTTTTHHT"] * 90)
UPLOAD = Path(__file__).parent.parent / "data" / "inputs" / "counts.csv"


@pytest.fixture
def slow(visit, server):
    """A page on a throttled browser, a tenth of a second from its server."""
    with relayed(server, delay=0.05) as relay:

        def open_page(query):
            page = visit(query, url=relay.url)
            page.slow_down()
            return page

        yield open_page


def test_a_start_typed_without_enter_is_the_one_that_steps_and_runs(slow):
    page = slow("example=five-rounds")
    page.box("Initial p").fill("0.9")
    page.button("Step").click()
    assert page.drawn("past") == approx(textbook.coin_step(FIVE_ROUNDS.heads, 10, 0.5, 0.9, 0.5))
    assert (page.fields["start"], page.fields["i"]) == ("0.5,0.9,0.5", "1")
    page.box("Initial p").fill("0.5001")  # a far longer run
    page.button("Run to the end").click()
    assert page.drawn("past")[1:] == approx([0.793368, 0.513917], abs=1e-6)
    assert page.fields["i"] == page.slider("Iteration").get_attribute("max")
    assert int(page.fields["i"]) > 65


def test_tosses_typed_without_enter_are_the_ones_that_step(slow):
    page = slow("example=book")
    page.click("Type")
    page.page.locator("textarea").fill("HHH TTT HHH TTT")
    page.button("Step").click()
    assert page.drawn("past") == approx(textbook.coin_step([3, 0, 3, 0], 3, 0.4, 0.6, 0.7))


def test_the_arrow_key_works_straight_after_choosing_an_example(slow):
    page = slow("")
    menu = page.page.get_by_role("combobox", name="Example")
    menu.focus()
    menu.select_option(label="Five rounds of ten")
    page.page.keyboard.press("ArrowRight")
    page.shows("p = 0.7130", "Iteration 1 of")


def test_an_untouched_page_outlives_its_server(visit, server, other_server):
    with relayed(server) as relay:
        page = visit("example=five-rounds", url=relay.url)
        relay.lead_to(None)
        page.button("Step").click()
        page.shows("p = 0.7130")
        expect(page.page.locator(".tc-status")).to_contain_text("cannot be reached")
        page.page.wait_for_selector("[data-testid=stDialog]", state="attached")
        page.button("Step").click()
        page.shows("Iteration 2 of")
        relay.lead_to(other_server.port)
        page.page.wait_for_selector("[data-test-connection-state=CONNECTED]")
        page.click("Step")
        page.shows("Iteration 3 of")
        expect(page.page.locator(".tc-status")).to_be_empty()
        page.fill("Initial p", 0.8)
        page.shows("p = 0.8000")


@pytest.mark.parametrize("text", ["HHT TTH HHH", LONG], ids=["in the address", "too long for it"])
def test_typed_work_outlives_its_server(visit, server, other_server, text):
    with relayed(server) as relay:
        page = visit("example=five-rounds", url=relay.url)
        page.click("Type")
        page.type_data(text)
        page.fill("Initial q", 0.31)
        page.click("Step", "Step")
        before = page.page.url, page.page.locator(".tc-stage").inner_text()
        relay.lead_to(None)
        page.page.wait_for_selector("[data-test-connection-state=CONNECTED]", state="detached")
        relay.lead_to(other_server.port)
        page.settle()
        assert (page.page.url, page.page.locator(".tc-stage").inner_text()) == before
        expect(page.page.locator("textarea")).to_have_value(text)
        expect(page.box("Initial q")).to_have_value("0.31")
        page.click("Undo", "Undo")
        page.has_field("example", "five-rounds")


def test_undo_brings_back_an_upload_after_a_reload_without_the_address_knowing(visit):
    page = visit("example=book")
    page.click("File")
    page.upload(UPLOAD)
    page.click("Step")
    shown = page.page.locator(".tc-cast").inner_text()
    page.page.reload()
    page.shows("Iteration 1 of")
    page.click("The working", "Watch EM", "Example")
    page.choose("Example", "Two maxima")
    page.page.reload()
    page.settle()
    page.click("Undo")
    expect(page.page.locator(".tc-cast")).to_have_text(shown, use_inner_text=True)
    assert page.fields.keys() == {"v", "model", "view", "lang", "own"}
    visit(page.page.url.partition("?")[2]).shows("the address does not hold them")


def test_more_tosses_keep_the_users_coins_and_can_be_undone(visit):
    page = visit("truth=0.2,0.1,0.9&size=70&tosses=1&seed=5&start=0.5,0.3,0.6&i=1")
    page.click("Try 10 tosses per observation")
    kept = {"truth": "0.2,0.1,0.9", "size": "70", "seed": "5", "start": "0.5,0.3,0.6", "tosses": "10"}
    assert kept.items() <= page.fields.items()
    page.page.keyboard.press("Control+z")
    page.has_field("tosses", "1")


def test_a_typos_message_stays_for_as_long_as_the_typo(visit):
    page = visit("text=HHT+TTH")
    page.shows("Read as 2 observations")
    page.type_data("1,1,2,0")
    page.fill("Initial p", 0.2)
    for _ in range(2):
        page.shows("▶2◀", "still shows the earlier data", "p = 0.2000")
        expect(page.page.locator("textarea")).to_have_value("1,1,2,0")
        expect(page.page.get_by_text("Read as")).to_have_count(0)
        page.page.reload()
    page.settle()
    page.type_data("HHHTTTHHHTTT")
    page.fill("Tosses per observation", 3)
    page.shows("Read as 4 observations of 3 tosses, 6 heads")
    expect(page.page.locator(".tc-face")).to_have_count(12)


def test_a_bad_start_is_explained_where_a_phone_can_see_it(visit):
    page = visit("model=bags", width=390, height=740)
    page.click("Show the data and initial values")
    page.fill("Initial w", 1.5)
    message = page.page.locator("#tc-sidebar").get_by_role("alert")
    expect(message).to_have_text("w is 1.5. It is a chance, so it must be from 0 to 1.")
    expect(message).to_be_in_viewport()
    expect(page.page.locator(".tc-chart")).to_have_count(0)
    for name, value in (("w", 0.5), ("p", 1), ("q", 1)):
        page.fill(f"Initial {name}", value)
    expect(message).to_contain_text("make observation 3 impossible")
    page.fill("Initial q", 0.5)
    assert page.drawn("past") == [0.5, 1, 0.5]
