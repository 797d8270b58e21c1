from tests.ui.headless import Page


def box(page):
    return page.find("#tc-typed")[0].get_text().strip()


def test_bags_are_typed_as_red_and_white():
    page = Page("model=bags&example=two-tosses").click("Type")
    assert box(page) == "WW WW WW RW WR RR RR RR"
    page.say("type", ["coins", box(page) + " RRWW"])
    assert "9 observations of 2 to 4 draws, 10 red balls" in page.text("#tc-sidebar")
    assert box(page.say("story", "coins")) == "TT TT TT HT TH HH HH HH HHTT"
    assert box(Page("v=2&model=bags&text=HHT+TTH")) == "RRW WWR"


def test_built_in_columns_are_named_in_chinese_and_a_users_own_are_not():
    for view in ("watch", "fit"):
        page = Page(f"example=faithful&lang=zh&view={view}")
        assert "喷发时长" in page.text()
        assert page.text().count("eruptions") == page.text("code").count("eruptions")  # the Python keeps them
    own = Page("model=points&lang=zh&text=eruptions,waiting%0A1,2%0A2,5%0A4,3%0A5,9%0A7,1%0A8,8")
    assert "喷发时长" not in own.text()
