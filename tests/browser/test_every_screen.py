"""At any size nothing overlaps, no number is cut, no control is covered and nothing scrolls sideways."""

from pathlib import Path

import pytest

FAULTS = Path(__file__).with_name("layout.js").read_text("utf-8")
SIZES = [
    *((340, 640), (390, 844), (520, 700), (700, 900), (768, 1024), (844, 390), (860, 600), (960, 720)),
    *((1024, 768), (1100, 390), (1280, 720), (1440, 900), (1920, 1080)),
]
TEN = ",".join(map(str, [*[0.1] * 10, *range(0, 40, 4), *[1] * 10]))
SCENES = [
    "",
    "present=1&example=saxony&i=9999",
    "lesson=sort:5&embed=true",
    "lesson=answers:3&lang=zh",
    "lesson=gaussians:1&present=1",
    "example=collapse&i=99",
    f"model=gaussians&truth={TEN}&start={TEN}",
    "model=bags&truth=0.3,0.3,0.4,0.1,0.5,0.9&tosses=12&size=40&start=0.2,0.3,0.5,0.7,0.4,0.2&i=2",
    "example=three-clouds&i=3&lang=zh",
    "example=quiz&i=3&present=1",
    "tables=1&example=overlapping&i=30",
    "example=two-maxima&view=map&pins=0.5,0.4,0.9",
    "example=five-rounds&view=m-step&line=1",
    "example=exercise-9-3&view=derivation&line=9&present=1",
    "example=overlapping&view=fit",
    "view=lessons",
    "view=share",
]


def faults_at_each_size(page):
    found = {}
    for width, height in SIZES:
        page.page.set_viewport_size({"width": width, "height": height})
        page.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        if faults := page.page.evaluate(FAULTS):
            found[width, height] = faults[:4]
    return found


@pytest.mark.parametrize("query", SCENES, ids=lambda query: query[:40] or "first screen")
def test_every_size(visit, query):
    assert faults_at_each_size(visit(query, reduced_motion="reduce")) == {}


def test_the_check_sees_each_kind_of_fault(visit):
    page = visit()
    page.page.add_style_tag(
        content=".tc-headline h2 { translate: 0 1.5rem } .tc-share { width: 1rem; overflow: hidden }"
        ".tc-play { translate: -5rem } .tc-remark { width: 200vw }"
    )
    faults = " ".join(page.page.evaluate(FAULTS))
    assert [kind for kind in ("overlaps", "is cut", "covered", "sideways") if kind not in faults] == []
