import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from threecoin.scenes.scene import TABS


def test_the_address_restores_the_scene_in_either_language(visit):
    page = visit()
    page.tick("More options")
    page.click("Type")
    page.type_data("正正正 反反反\n正正正 反反反")
    page.tick("Fix π")
    page.click("Step", "Step", "The working", "Why it climbs")
    fields = page.fields
    other = visit(page.page.url.partition("?")[2].replace("lang=en", "lang=zh"))
    other.shows("第 2 次迭代", "下界")
    assert other.fields == fields | {"lang": "zh"}


@pytest.mark.parametrize(
    ("query", "message"),
    [("start=a,b", "damaged"), ("v=99", "newer"), ("text=" + "1" * 9000, "longer than"), ("text=1,2", "▶2◀")],
    ids=["damaged", "newer", "oversized", "bad data"],
)
def test_a_bad_link_gets_a_message_and_a_working_page(visit, query, message):
    page = visit(query)
    page.shows(message)
    page.click("Step")
    page.shows("Iteration 1 of 15")


def test_presenting_with_a_clicker(visit):
    page = visit("example=five-rounds")
    page.click("Present")
    expect(page.page.locator("#tc-sidebar")).to_be_hidden()
    expect(page.button("Exit")).to_be_focused()
    for key, iteration in (("PageDown", 1), ("PageDown", 2), ("PageUp", 1)):
        page.page.keyboard.press(key)
        page.shows(f"Iteration {iteration} of")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_any_view(visit, scheme):
    page, found = visit(color_scheme=scheme), []
    for view in (view for views in TABS.values() for view in views):
        gaussian = scheme == "dark" and view not in ("solid", "tosses")
        data = (
            "model=gaussians&truth=0.5,0.5,0,9,1,1&size=30"
            if gaussian
            else "truth=0.4,0.9,0.1&size=20&tosses=8"
        )
        page.open(f"{'' if view == 'solid' else data}&view={view}&i={99 * (view == 'watch')}")
        found += violations(page, view)
    assert found == []


def test_axe_finds_nothing_in_the_tables_the_lessons_and_the_other_models(visit):
    page, found = visit(), []
    for query in (
        "tables=1",
        "lesson=q:4",
        "lesson=sort:1",
        "example=diners",
        "example=murray",
        "model=counts",
    ):
        page.open(query)
        found += violations(page, query)
    assert found == []


def violations(page, place):
    return [
        (place, violation["id"], node["html"][:150])
        for violation in Axe().run(page.page).response["violations"]
        for node in violation["nodes"]
    ]
