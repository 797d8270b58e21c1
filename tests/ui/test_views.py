"""Every view of awkward scenes, without a browser: no exception, no NaN, no missing sentence."""

import json
import re

import pytest

from tests.ui.headless import Page
from threecoin.scenes.scene import TABS

GAUSSIANS = "model=gaussians&text="
POINTS = "model=points&text="
SCENES = {
    "bags in Chinese": "model=bags&lang=zh&i=1",
    "simulated": "truth=0,0.8,0.3&size=30&tosses=5&start=0.5,0.1,0.9&i=2&lang=zh",
    "all heads": "text=HHH HHH&i=9",
    "a single toss": "text=0&model=bags&i=9",
    "a start on the edge": "text=1,0,1&start=1,0.5,0",
    "an impossible start": "text=1,0,1&start=0.5,1,1&pins=0.5,0,0",
    "all held": "example=two-maxima&start=0.5,0.2,0.8&hold=pi,p,q&i=1",
    "a coin held at 0": "text=0/5 0/5 3/5&start=0.5,0,0.5&hold=p",
    "a weight held at 0": "example=saddle&start=0,0.2,0.8&hold=pi&i=1",
    "very long trials": "text=1/1000000000 999999999/1000000000 3/7&start=0.5,0.1,0.2",
    "one coin": "example=two-maxima&start=1,0.3&i=1",
    "three coins": "truth=0.3,0.3,0.4,0.1,0.5,0.9&tosses=20&size=40&start=0.2,0.3,0.5,0.7,0.4,0.2&i=99",
    "three bags on one draw": "model=bags&start=0.2,0.3,0.5,0.7,0.4,0.2&hold=weights&lang=zh&i=1",
    "rare events": "text=3/200000 4/200000 38/200000 42/200000&start=0.5,0.00001,0.0003&i=9",
    "one component": f"{GAUSSIANS}1 2 4&start=1,0,1&i=1",
    "a collapse": "example=collapse&i=99&lang=zh",
    "an unused component": f"{GAUSSIANS}1 2 4 5&start=0.5,0.5,3,1e6,1,1&i=1",
    "timestamps": GAUSSIANS + " ".join(str(1_700_000_000 + t) for t in (0, 1, 3, 4, 40, 42, 45)) + "&i=99",
    "tiny values": f"{GAUSSIANS}1e-9 2e-9 3e-9 7e-9 8e-9 9e-9&shared=1&i=99",
    "huge values": f"{GAUSSIANS}1e90 2e90 3e90 7e90 8e90 9e90&i=1",
    "held means": "example=exercise-9-3&hold=means,variances&i=1",
    "bad weights": "model=gaussians&start=0.5,0.9,0,1,1,0",
    "constant values": f"{GAUSSIANS}5 5 5&start=1,5,1",
    "a quiz": "model=answers&i=2",
    "pixel pictures": "example=pixels&hold=chances&axes=25,1&lang=zh&i=2",
    "blank answers": "model=answers&text=<b>, $a$, c\n1?0\n???\n011\n1,,1&i=99",
    "one question": "model=answers&text=1\n0\n1&i=1",
    "an impossible class": "model=answers&text=11 00&start=0.5,0.5,1,1,1,0",
    "Old Faithful": "example=faithful&lang=zh&i=3",
    "a flat ellipse": f"{POINTS}0,0 1,2 2,1 3,3 1,1 50,9 51,10&start=0.5,0.5,1,1,50,9,1,0,0,1,1,0,0,1&i=99",
    "three columns": "model=points&truth=1,0,0,0,1,0,0,0,1,0,0,0,1&columns=3&size=40&shared=1&axes=3,1&i=1",
    "far points": POINTS + " ".join(f"{1.7e9 + t:.0f},{t * t % 7}e-9" for t in range(12)) + "&i=9",
    "Murray's points": "example=murray&i=2",
    "blank cells": f"{POINTS}0,0,1 1,?,2 2,1,? ?,3,3 1,1,0 0,2,2 2,0,4 3,2,1 9,9,8 ?,?,7 8,7,9 7,9,6&i=2",
    "counts": "model=counts&lang=zh&i=2",
    "no events": "model=counts&text=0 0 0&i=9",
    "huge counts": "model=counts&text=5 999999000 1000000000 7&start=0.5,0.5,0,9e8&hold=weights&i=1",
}


@pytest.mark.parametrize("query", SCENES.values(), ids=SCENES)
def test_every_view(query):
    page = Page(query)
    for n, view in enumerate(["watch", *(view for tab in TABS for view in page.scene.views(tab))]):
        page.visit.look(view=view, tables=not n, swarm=int(view == "map"), line=99)
        shown = [page.say("rest").data["page"].partition("</nav>")[2]]
        if "tc-stage" in shown[0]:
            replies = [page.ask("reel", iteration=0), page.ask("more")]
            replies.append(page.ask("glimpse", edit={"place": 1, "value": 0.3, "slid": True}, staged=True))
            shown += map(json.dumps, replies)
            assert replies[0].keys() & {"frames", "notice"}
        assert re.search(r'id="tc-view">\s*<(?!/)', shown[0]), view
        text = re.sub(r"data:image[^\"]*|-?\d\.\d+(e-\d+)?|<code>.*?</code>", "", " ".join(shown), flags=re.S)
        assert not re.search(r"\b(nan|NaN|inf|Infinity)\b|\d{25}", text), view
