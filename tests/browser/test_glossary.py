from playwright.sync_api import expect


def test_a_term_is_read_and_followed_by_keys_alone(visit):
    page = visit()
    term, card, keys = (
        page.page.locator("[data-entry=hidden]"),
        page.page.get_by_role("dialog"),
        page.page.keyboard,
    )
    page.button("New to EM? Start here").focus()
    keys.press("Tab")
    keys.press("Space")
    expect(card).to_contain_text("隐变量")
    expect(card).to_contain_text("which coin the observation came from")
    keys.press("Escape")
    expect(card).to_have_count(0)
    expect(term).to_be_focused()
    assert page.fields["i"] == "0"  # Space did not also press Play
    for key in ("Enter", "Tab", "Enter"):
        keys.press(key)
    page.shows("What is hidden, and what is a likelihood? · 1 of 5")
    expect(card).to_have_count(0)


def test_a_tapped_definition_fits_a_phone_and_a_touch_elsewhere_puts_it_away(visit):
    page = visit("example=puzzle&lang=zh", width=390, height=700, has_touch=True)
    card = page.page.get_by_role("dialog")
    for entry, english in (("responsibility", "Responsibility"), ("log-likelihood", "Log-likelihood")):
        page.page.locator(f"[data-entry={entry}]").first.tap()
        expect(card).to_contain_text(english)
        expect(card).to_be_in_viewport(ratio=1)
    page.page.touchscreen.tap(3, 690)
    expect(card).to_have_count(0)
