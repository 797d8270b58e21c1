from playwright.sync_api import expect


def test_the_verdict_offers_the_better_start(visit):
    page = visit("example=two-maxima")
    page.click("Run")
    page.shows("another start does better", "higher by 2.2440")
    page.click("Use the better start", "Run")
    page.has_values("−41.0185")


def test_the_ridge_gives_the_third_parameter(visit):
    page = visit("view=map")
    page.shows("No single answer")
    page.click("See the ridge")
    page.shows("q = 0.8000 fits")
    page.fill("p", 0.1)
    page.shows("None fits: q would have to be 1.1000")


def test_pins_and_random_starts(visit):
    page = visit("example=two-maxima&view=compare")
    page.click("Pin this start")
    page.fill("Start p", 0.9)
    page.click("Throw in 50 random starts")
    page.shows("Pin 1", "−43.2626", "Your run", "−41.0185", within=".tc-table")
    assert page.charts("chart.data[1].x.length") == [50, 50]


def test_a_slow_map_shows_progress_and_gives_way(visit):
    page = visit("example=saxony")
    page.page.get_by_role("tab", name="Starting points").click()
    expect(page.page.get_by_role("progressbar")).to_be_visible()
    page.shows("21 × 21")
    page.click("Watch EM", "Step")
    page.shows("Iteration 1 of")


def test_gaussian_solutions_map_and_choice_of_k(visit):
    page = visit("example=lesser-maximum&view=many")
    page.shows("different maxima", "−491.6663")
    page.click("Find the best fit", "Choosing K")
    page.shows("Suggested: 3 groups")
