"""Pictures are enlarged, and saved as they are on show."""

import io
from itertools import pairwise
from urllib.parse import quote
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from playwright.sync_api import expect

from tests.browser.test_every_screen import FAULTS

SVG = "{http://www.w3.org/2000/svg}"
PICTURE = "[data-enlarged=picture]"


def enlarge(page, name):
    page.page.locator(f"[data-enlarges={name}]").first.click()
    page.settle()


def saved(page, kind):
    with page.page.expect_download() as download:
        page.page.locator(f"[data-saves={kind}]").click()
    return download.value


def texts_of(download):
    svg = ElementTree.parse(download.path()).getroot()
    return ["".join(text.itertext()) for text in svg.iter(SVG + "text")]


def frames_of(download):
    return [frame.convert("RGB") for frame in ImageSequence.Iterator(Image.open(download.path()))]


def unlike(one, other):
    """The share of patches, about 8 pixels wide, whose colours differ."""
    size = (one.width // 8, one.height // 8)
    a, b = (
        np.asarray(image.convert("RGB").resize(size, Image.Resampling.BOX), float) for image in (one, other)
    )
    return (np.abs(a - b).max(axis=2) > 24).mean()


def screenshot(page):
    """Of the enlarged picture, with the margin that its files have, and without what they leave out."""
    picture = page.page.locator(PICTURE)
    box = picture.bounding_box()
    margin = picture.evaluate(
        "(picture) => Math.round(0.75 * parseFloat(getComputedStyle(picture).fontSize))"
    )
    clip = {side: box[side] - margin for side in "xy"} | {
        side: box[side] + 2 * margin for side in ("width", "height")
    }
    style = "[data-enlarged=mover], .tc-grip, .tc-map > header, .tc-pager > :not(span) { opacity: 0 }"
    shot = Image.open(io.BytesIO(page.page.screenshot(style=style))).convert("RGB")
    padded = Image.new("RGB", (shot.width, shot.height + margin), shot.getpixel((0, 0)))
    padded.paste(shot)
    return padded.crop((clip["x"], clip["y"], clip["x"] + clip["width"], clip["y"] + clip["height"]))


def test_the_svg_holds_the_iteration_on_show_and_needs_no_style_sheet(visit):
    page = visit("example=five-rounds")
    enlarge(page, "observations")
    page.click("Step", "Step")
    download = saved(page, "svg")
    assert download.suggested_filename == "threecoin-observations-2.svg"
    texts = texts_of(download)
    on_show = page.page.locator(".tc-value, .tc-share").all_inner_texts()
    assert len(on_show) == 13
    assert [text for text in on_show if text not in texts] == []
    assert not {"Step", "Save SVG"} & set(texts)
    source = download.path().read_text("utf-8")
    needs_more = ("foreignObject", "var(", "class=", "style", "color(", "vector-effect", "NaN", "undefined")
    assert [word for word in needs_more if word in source] == []


@pytest.mark.parametrize(
    ("query", "scheme", "names"),
    [
        ("example=puzzle&i=2", "light", ["observations", "fit", "estimates"]),
        ("example=faithful&i=3&lang=zh", "dark", ["fit"]),
        ("example=quiz&i=3", "light", ["fit"]),
        ("example=two-maxima&view=map&i=2", "dark", ["starts"]),
        ("example=book&view=solid", "light", ["starts"]),
        ("lesson=q:1", "light", ["weights"]),
    ],
)
def test_the_png_looks_like_the_screen(visit, query, scheme, names):
    page = visit(query, color_scheme=scheme, reduced_motion="reduce")
    for name in names:
        enlarge(page, name)
        png, shot = Image.open(saved(page, "png").path()), screenshot(page)
        assert png.width > 2 * shot.width
        assert unlike(shot, png) < unlike(shot, Image.new("RGB", shot.size, shot.getpixel((0, 0)))) / 5, name
        page.page.keyboard.press("Escape")


def test_the_gif_has_a_frame_for_each_iteration_and_ends_as_the_run_does(visit):
    page = visit("example=two-maxima&i=2", width=800, height=500, reduced_motion="reduce")
    enlarge(page, "estimates")
    frames = frames_of(saved(page, "gif"))
    page.shows("Iteration 2 of 6")
    assert 4 <= len(frames) <= 7
    above_caption = [frame.crop((0, 0, frame.width, int(0.88 * frame.height))) for frame in frames]
    assert all(a.tobytes() != b.tobytes() for a, b in pairwise(above_caption))
    page.click("Run to the end")
    png = Image.open(saved(page, "png").path())
    last = frames[-1].crop((0, 0, frames[-1].width, round(frames[-1].width * 0.95 * png.height / png.width)))
    assert unlike(last, png.crop((0, 0, png.width, 0.95 * png.height))) < 0.004


def test_share_animates_the_run_and_comes_back_with_the_same_link(visit):
    page = visit("example=book&view=map")
    page.click("Share")
    link = page.page.locator("#tc-link code").first.inner_text()
    first, last = frames_of(page.download("Animation of the run (GIF)"))
    assert unlike(first, last) > 0.01
    assert first.width <= 1600
    assert first.height <= 900
    page.settle()
    expect(page.page.locator("#tc-link code").first).to_have_text(link)


def test_on_a_phone_by_keyboard_it_stays_enlarged_while_the_run_changes(visit):
    page = visit("example=overlapping", width=390, height=800, reduced_motion="reduce")
    button, keys = page.page.locator("[data-enlarges=fit]"), page.page.keyboard
    button.press("Enter")
    keys.press("ArrowRight")
    page.shows("Iteration 1 of")
    page.page.locator(".tc-grip").first.press("ArrowRight")
    page.shows("Iteration 0 of")
    page.settle()
    assert page.page.locator(PICTURE).bounding_box()["height"] > 550
    assert page.page.evaluate(FAULTS) == []
    keys.press("Escape")
    expect(button).to_be_focused()
    expect(page.page.locator(".tc-sorter")).to_be_visible()


def test_the_table_of_iterations_keeps_its_size_and_its_newest_row_in_sight(visit):
    page = visit("example=overlapping&tables=1")
    enlarge(page, "iterations")
    before = page.page.locator(PICTURE).bounding_box()
    page.click("Run to the end")
    assert page.page.locator(PICTURE).bounding_box() == before
    assert set(page.page.locator(".tc-current td").all_inner_texts()) <= set(texts_of(saved(page, "svg")))


def test_labels_stay_text_and_a_failure_is_told(visit):
    page = visit("model=answers&text=" + quote("<b>&x,]]>\n1,0\n0,1\n1,1\n0,0"))
    enlarge(page, "fit")
    assert {"<b>&x", "]]>"} <= set(texts_of(saved(page, "svg")))
    page.page.evaluate("HTMLCanvasElement.prototype.toBlob = (done) => done?.(null); 0")
    page.click("Save PNG")
    page.shows("nothing was saved", within=".tc-status")
