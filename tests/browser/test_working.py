from playwright.sync_api import expect


def shares(page):
    return page.page.locator(".tc-slate .tc-share:nth-child(2)").all_inner_texts()


def test_step_and_back_go_through_the_working(visit):
    page = visit("example=five-rounds&view=e-step")
    page.click("Step")
    assert shares(page) == ["0.4491", "0.8050", "?", "?", "?"]  # the primer's 0.45 and 0.80
    page.click("Work out observation 5", "Step", "Step", "Step", "Step")
    page.shows("Iteration 1 of", "p\u00a0=\u00a00.7130")
    page.click("Back")
    page.open(page.page.url.partition("?")[2])
    page.shows("q = 0.5813", within=".tc-chips")


def test_a_student_tries_it_first(visit):
    page = visit("example=book&view=e-step")
    page.tick("Try it first")
    for typed, verdict in [("0.24", "too low"), ("7/11", "another coin"), ("4/11", "That is right.")]:
        expect(page.page.locator("#tc-main")).not_to_contain_text("0.3636")
        page.fill("Coin B’s responsibility for observation 1:", typed)
        page.shows(verdict)
    assert shares(page)[0] == "0.3636"
    page.click("M-step")
    expect(page.page.locator(".tc-attempt [name=typed]")).to_have_value("")
    expect(page.page.locator("#tc-main")).not_to_contain_text("0.4064")
    page.click("Show me")
    page.shows("π = 0.4064")


def test_the_newest_line_the_key_and_step_stay_in_view_on_a_phone(visit):
    page = visit("example=five-rounds&view=derivation&line=5", width=390, height=700)
    page.click("Step")
    parts = page.button("Step"), *map(page.page.locator, ("[data-in-sight]", ".tc-symbols"))
    step, line, key = (part.bounding_box() for part in parts)
    assert 0 <= step["y"] < step["y"] + step["height"] <= line["y"]
    assert line["y"] + line["height"] <= key["y"] <= 700 - key["height"]
    expect(parts[1].locator("math mfrac")).to_have_count(2)


def test_the_formulas_are_copied_as_latex(visit):
    page = visit("example=book&view=m-step", permissions=["clipboard-read"])
    page.click("Copy as LaTeX")
    assert r"\frac{4.0642}{10} = \mathbf{0.4064}" in page.page.evaluate("navigator.clipboard.readText()")
