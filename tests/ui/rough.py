"""A seeded user who presses whatever the headless page offers, and checks the page after each move."""

import json
import random
import re
from collections import defaultdict
from dataclasses import replace
from functools import partial
from itertools import islice
from unittest.mock import patch
from urllib.parse import parse_qsl, urlencode

import numpy as np
from bs4 import BeautifulSoup
from pytest import approx

import threecoin as tc
from tests.rough_entries import NONSENSE, NUMBERS, STUDENTS, small_data
from tests.textbook_likelihood import log_likelihood
from tests.ui.headless import Page
from threecoin.hosts.site import pickling
from threecoin.model.engine.progress import unwatched
from threecoin.model.engine.runs import affordable_iterations
from threecoin.report.style import number
from threecoin.scenes.scene import TABS
from threecoin.ui import wire
from threecoin.ui.state.visit import Visit

STARTS = [
    *(f"model={model}" for model in ("coins", "gaussians", "points", "counts", "answers")),
    *("model=bags&hard=1&lang=zh", "view=homework", "lesson=counting:1", "view=practice&homework=7"),
    *("example=murray&view=e-step", "example=diners&hard=1", "example=fabric&view=map", "view=marking"),
]
_TOUR = [
    *("example=book", "example=exercise-9-3&hard=1", "example=murray", "model=counts&text=1/2 0/1 9/1 30/3"),
    *("model=answers&text=110 111 000 001", "model=answers&text=1,2,1%0A2,1,1%0A3,3,2%0A3,3,3"),
]
SITE = {"full_dashboard": "threecoin.whl", "most_cells": 1_000_000}
BROKEN = re.compile(
    r"(?<![A-Za-z])(nan|NaN|inf|Infinity|undefined|np\.float64|None(?! of))(?![A-Za-z])"
    r"|\{[a-z_]{2,}(:[^{}]*)?\}|\[\[[a-z]|\d{25}"
)
_OFTEN = {"type": 3, "hard": 2, "tab": 3, "choose": 2, "lesson-turn": 4}


def to_other_worker(thing):
    with patch.object(
        Visit, "__reduce_ex__", side_effect=AssertionError("What is sent holds the visit"), create=True
    ):
        return pickling.loads(pickling.dumps(thing))


class Worker:
    """Work and results pass through `send`. With a high `luck()`, a job is left until `catch_up`."""

    def __init__(self, send, luck=lambda: 0):
        self.send, self.luck, self.waiting = send, luck, []

    def start(self, task):
        self.waiting.append(task)
        if self.luck() < 0.8:
            self.catch_up()

    def wait(self, task, seconds, first_will_do):
        pass

    def catch_up(self):
        while self.waiting:
            task = self.waiting.pop(0)
            # A job's finer results are slow, so most jobs end with their first.
            task.work = partial(self._results, self.send(task.work), 1 if self.luck() < 0.9 else None)
            task.run(unwatched)
            task.error = self.send(task.error) if isinstance(task.error, tc.InputError) else task.error

    def _results(self, work, most, progress):
        return map(self.send, islice(work(progress), most))


def assert_whole(markup):
    """Returns it parsed. Code, and what the user typed, may say anything."""
    soup = BeautifulSoup(markup, "html.parser")
    prose = (text for text in soup.strings if text.parent.name not in ("code", "textarea"))
    attributes = (
        str(value) for part in soup.find_all() for name, value in part.attrs.items() if name in _DRAWN
    )
    text = " ".join([*prose, *attributes])
    broken = BROKEN.search(text)
    assert not broken, text[max(broken.start() - 80, 0) : broken.end() + 80]
    return soup


_DRAWN = ("title", "aria-label", "placeholder", "style", "d", "min", "max")


def read(text):
    return float(text.replace("−", "-"))


def watched(page):
    """What Watch EM shows at the end of the run: its last frame and its verdict, or why there is no run."""
    reel = page.ask("reel", iteration=0)
    if "frames" not in reel:
        return reel["notice"], None
    return reel["frames"][-1], page.ask("more", seen=reel["seen"])["ending"]["remark"]


def run_of(scene, data):
    """By the public way in, with the page's limit on iterations."""
    form = scene.model.family.form_for(scene.model.components(scene.start, data.vector_size), data)
    start = form.from_numbers(scene.start, data.width)
    options = {"hold": scene.hold, "shared_variance": scene.shared_variance, "hard": scene.hard}
    limit = affordable_iterations(tc.fit(data, start, max_iter=0, **options).family)
    return tc.fit(data, start, max_iter=limit, **options)


def assert_agrees_with_the_engine(page):
    scene, data, (frame, verdict) = page.scene, page.visit.dataset.data, watched(page)
    try:
        run = run_of(scene, data)
    except tc.InputError:
        assert "tc-error" in frame
        return
    end = run.log_likelihood[-1]
    assert (frame["i"], frame["slots"]["log_likelihood"]) == (run.iterations, number(end))
    assert end == approx(log_likelihood(data, run.final, scene.hard), rel=1e-5, abs=1e-5)
    say, said = replace(page.visit.say, hard=scene.hard), assert_whole(verdict).get_text()
    if better := _numbers_in(say, "verdict.better", said, "best", "gap"):
        assert read(better["best"]) - read(better["gap"]) == approx(
            end, rel=1e-3 * (abs(end) > 1e9), abs=2e-4
        )
    if scene.hard and (hard := _numbers_in(say, "verdict.hard", said, "climbed", "ordinary")):
        assert hard["climbed"] == number(end)
        assert read(hard["ordinary"]) == approx(log_likelihood(data, run.final), rel=1e-4, abs=1e-4)
    if better and "better-start" in verdict:
        promised = read(better["best"])
        reached = read(watched(page.say("better-start"))[0]["slots"]["log_likelihood"])
        assert reached >= promised - 2e-4 - 1e-8 * abs(promised)


def _numbers_in(say, key, said, *names):
    """The numbers in one of the verdict's sentences, if it is there."""
    sentence = say(key, **{name: f"@{name}@" for name in names})
    return re.search(
        re.sub(r"@(\w+)@", r"(?P<\1>[−+\\de.]*\\d)", re.escape(sentence.replace(" ", ""))),
        said.replace(" ", ""),
    )


def assert_downloads(page, name, value, send):
    content = send(wire.give_file(page.visit, {"name": name, "value": value}))()
    assert len(content) > 0
    text = re.sub(r"<(script|style).*?</\1>|base64,[^\"]*", "", content.decode(errors="replace"), flags=re.S)
    assert not re.search(r"\b(nan|NaN|inf|Infinity)\b", text), name


def tour_of_the_site():
    """Through every view of every model, with each of its downloads. Returns how many those were."""
    files, worker = 0, Worker(to_other_worker)
    for query in _TOUR:
        page = Page(f"{query}&swarm=1", runner=worker, **SITE).say("homework-class", "s1").say("keep-run")
        page.say("homework-collected", "id,E1\ns1,0.5").say("homework-student", "s1")
        tabs = TABS if query == _TOUR[0] else TABS.keys() - {"lessons"}
        for view in [view for tab in tabs for view in page.scene.views(tab)]:
            page.visit.look(view=view, shares_groups=False)
            markup = page.say("rest").markup
            for button in page.find("[data-download]") if "data-download" in markup else []:
                assert_downloads(page, button["data-download"], json.loads(button["data-value"]), worker.send)
                files += 1
    return files


class RoughUser:
    def __init__(self, seed, on_site=False):
        self.rng, self.moves, self.tried, self.checked = random.Random(seed), [], set(), None
        self.host, self.send = (SITE, to_other_worker) if on_site else ({}, lambda thing: thing)
        self.worker = Worker(self.send, self.rng.random)
        self.page = Page(STARTS[seed % len(STARTS)], runner=self.worker, **self.host)

    def carry_on(self, moves):
        """The page's own random starts and simulations are seeded too."""
        seeded = np.random.default_rng
        with (
            patch(
                "numpy.random.default_rng", lambda seed=None: seeded(self._seed() if seed is None else seed)
            ),
            patch("secrets.randbelow", self.rng.randrange),
        ):
            try:
                for _ in range(moves):
                    self._move(self._look())
                self.worker.catch_up()
                self.page.say("rest")
                self._look()
            except Exception as fault:
                fault.add_note(f"At ?{self.page.data['query']}\nafter {self.moves[-6:]}")
                raise

    def _seed(self):
        return self.rng.randrange(2**32)

    def _look(self):
        """At the page and the player. A patient look waits for all that is pending."""
        page, patient = self.page, self.rng.random() < 0.7
        for _ in range(8):
            markup, busy = page.data["page"], False
            if page.data["stage"] and "tc-stage" in markup:
                reel = page.ask("reel", iteration=page.data["iteration"])
                more = page.ask("more", seen=reel["seen"]) if "frames" in reel else {}
                markup += (reel.get("markup") or reel["notice"]) + more.get("ending", {}).get("remark", "")
                busy = reel.get("busy") or more.get("more") or more.get("stale")
                for frame in reel.get("frames", [])[:: max(reel.get("last", 0), 1)]:
                    assert not BROKEN.search(slots := json.dumps(frame["slots"], ensure_ascii=False)), slots
            if not (patient and (busy or "data-waits" in markup)):
                if not self.worker.waiting:  # visitors share the work on an example
                    self._check()
                return assert_whole(markup)
            self.worker.catch_up()
            page.say("rest")
        raise AssertionError("The page waits for good")

    def _say(self, act, value=None):
        """Now and then twice, as with a double click."""
        self.moves.append((act, value))
        self.page.send(*(self.page.message(act, value) for _ in range(1 + (self.rng.random() < 0.1))))

    def _move(self, soup):
        """A kind of move is drawn first, however many controls make it. One not yet tried is likelier."""
        rng, kinds = self.rng, defaultdict(list)
        for part in soup.find_all():
            marks = part.attrs.keys() & {
                "data-place",
                "data-grip",
                "data-adds",
                "data-download",
                "data-upload",
            }
            if (marks or part.has_attr("data-act")) and not part.has_attr("disabled"):
                kinds[part.get("data-act") or min(marks)].append(part)
        own = {"type": self._type, "reload": self._reload, "player": self._play, "history": self._undo}
        names = sorted(kinds.keys() | own.keys())
        (kind,) = rng.choices(names, [_OFTEN.get(name, 1) + 6 * (name not in self.tried) for name in names])
        self.tried.add(kind)
        if kind in own:
            own[kind]()
        else:
            self._use(rng.choice(kinds[kind]))

    def _type(self):
        model = self.page.scene.model.name
        self._say("type", [model, small_data(self.rng, model)])

    def _undo(self):
        self._say(self.rng.choice(["undo", "undo", "redo"]))

    def _play(self):
        if (stage := self.page.data["stage"]) and stage["halves"]:
            self._say("half-step", self.rng.choice([1, 1, -1]))
        elif stage:
            self.page.data["iteration"] = self.rng.choice([0, 1, 2, 5, 10**6])
            self._say("rest")

    def _reload(self):
        self.moves.append("reload")
        before = self.page.visit
        self.page = self.page.reloaded(runner=self.worker, **self.host)
        assert (self.page.scene.run_identity, self.page.visit.basis) == (
            before.scene.run_identity,
            before.basis,
        )

    def _use(self, control):
        rng, value = self.rng, json.loads(control.get("data-value", "null"))
        if control.has_attr("data-download"):
            self._download(control["data-download"], value)
        elif control.has_attr("data-upload"):
            text = small_data(rng, self.page.scene.model.name).replace(" ", "\n")
            self.moves.append(("upload", text))
            self.page.upload(rng.choice(["a.csv", "a.csv", "a.json"]), text, control["data-upload"])
        elif control.has_attr("data-grip") or control.has_attr("data-place"):
            edit = self._edit(control)
            self.moves.append(("glimpse", edit))
            if edit.get("slid", True):
                self.page.ask("glimpse", edit=edit, staged=True)
            self._say("start", edit)
        elif control.has_attr("data-adds"):
            self._say("add", [rng.random(), rng.random()])
        elif control.name == "button":
            self._say(control["data-act"], value)
        elif control.name == "form":
            fields = {box["name"]: box["value"] for box in control("input")}
            self._say(control["data-act"], fields | {"typed": rng.choice(NUMBERS)})
        else:
            entered = self._entry(control)
            self._say(control["data-act"], [value, entered] if control.has_attr("data-value") else entered)

    def _edit(self, control):
        if control.has_attr("data-place"):
            slid = control["type"] == "range"
            return {"place": int(control["data-place"]), "value": self._entry(control), "slid": slid}
        x, y = (self.rng.uniform(-0.2, 1.2) for _ in "xy")
        return {"grip": control["data-grip"], "x": x, "y": y, "i": self.page.data["iteration"]}

    def _entry(self, control):
        rng, kind = self.rng, control.get("type", control.name)
        if kind == "select":
            options = [each for each in control("option", value=True) if not each.has_attr("disabled")]
            return json.loads(rng.choice(options)["value"])
        if kind == "checkbox":
            return not control.has_attr("checked")
        if kind == "range":
            low, high = float(control["min"]), float(control["max"])
            return rng.choice([low, high, *(round(rng.uniform(low, high), 9) for _ in range(3))])
        if kind == "number":
            return rng.choice([0, 1, 2, -1, 2.5, 10**9])
        if control.get("data-act") in ("homework-class", "homework-collected", "homework-student"):
            return rng.choice(STUDENTS * 3 + NONSENSE)
        if kind == "textarea":
            return small_data(rng, self.page.scene.model.name)
        return rng.choice(NUMBERS)

    def _download(self, name, value):
        self.moves.append(("download", name, value))
        assert_downloads(self.page, name, value, self.send)

    def _check(self):
        """Whenever the run changes, its link opens to the same run, whose numbers are the engine's."""
        visit, fields = self.page.visit, dict(parse_qsl(self.page.data["query"]))
        if (visit.dataset, visit.scene.run_identity) == self.checked:
            return
        self.checked = visit.dataset, visit.scene.run_identity
        twin = self.page.reloaded(**self.host) if "own" in fields else Page(urlencode(fields), **self.host)
        assert (twin.scene.run_identity, twin.visit.basis) == (visit.scene.run_identity, visit.basis)
        twin.visit.look(view="watch", lesson=None, tables=False)
        assert_agrees_with_the_engine(twin.say("rest"))
