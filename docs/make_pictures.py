"""`python -m docs.make_pictures` draws the READMEs' animations and the guide's picture from the live page."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.dashboard import Dashboard
from tests.chromium import launch
from tests.server import serve
from threecoin.text import Words

HERE = Path(__file__).parent
FRAME_MILLISECONDS = 80
# Stops every animation at a moment, so that frames are evenly spaced however slow the screenshots are.
SEEK = """(time) => document.getAnimations().forEach((each) => {
  if (time >= each.effect.getComputedTiming().endTime) return each.finish();
  each.pause();
  each.currentTime = time;
})"""


def animation(dashboard, file, say):
    frames, durations, page = [], [], dashboard.page

    def keep(duration):
        frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
        durations.append(duration)

    keep(1800)
    for _ in range(4):
        page.evaluate(f"document.querySelector('.tc-step').click(); ({SEEK})(0)")
        page.wait_for_timeout(200)
        for time in range(0, 900, FRAME_MILLISECONDS):
            page.evaluate(SEEK, time)
            keep(FRAME_MILLISECONDS)
        page.evaluate("document.getAnimations().forEach((each) => each.finish())")
        keep(500)
    for key in ("player.run", "watch.reveal"):
        dashboard.click(say(key))
        page.wait_for_timeout(500)
        keep(1800)
    palette = frames[-1].quantize(255)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(HERE / file, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


if __name__ == "__main__":
    with serve() as server, sync_playwright() as playwright:
        browser = launch(playwright)
        for locale, file in (("en-GB", "watch.gif"), ("zh-CN", "watch.zh.gif")):
            animation(Dashboard(browser, server.url, locale=locale), file, Words(locale[:2]))
        plane = Dashboard(browser, server.url, "example=two-maxima&view=map&swarm=1&start=0.5,0.24,0.42&i=1")
        plane.page.wait_for_timeout(500)
        plane.page.screenshot(path=HERE / "map.png")
