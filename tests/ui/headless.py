"""The page without a browser or a host."""

import json

from bs4 import BeautifulSoup

from threecoin.hosts.site.first_screen import AtOnce
from threecoin.ui import wire
from threecoin.ui.host import Host
from threecoin.ui.state.visit import Visit


def _raise(fault):
    raise fault


class Page:
    """Speaks to a visit as wire.js does, and finds controls in its markup as a user would."""

    def __init__(self, query="", memory=None, address="http://localhost:8501/", runner=None, **host):
        self.visit, self.count = Visit(Host(runner or AtOnce(), report_fault=_raise, **host)), 0
        hello = {"query": query, "language": "en-GB", "address": address, "memory": memory or {}}
        self.data = self.ask("say", messages=[], hello=hello)

    def ask(self, what, **details):
        """The answer as it arrives."""
        return json.loads(json.dumps(wire.answer(self.visit, {"what": what, **details}), allow_nan=False))

    def message(self, act, value=None):
        self.count += 1
        stamp = {"basis": self.data["basis"], "cue": self.data["cue"], "i": self.data["iteration"]}
        return {"n": self.count, "act": act, "value": value, **stamp}

    def send(self, *messages):
        self.data = self.ask("say", messages=list(messages))
        return self

    def say(self, act, value=None):
        return self.send(self.message(act, value))

    def reloaded(self, **host):
        kept = self.data["kept"]
        own = {name: self.ask("own", name=name)["file"] for name in kept["own"]}
        memory = {
            "kept": kept,
            "own": own,
            "iteration": self.data["iteration"],
            "here": True,
            "reloaded": True,
        }
        return Page(self.data["query"], memory, **host)

    @property
    def scene(self):
        return self.visit.scene

    @property
    def markup(self):
        """With the player's, at the iteration on show."""
        markup = self.data["page"]
        if self.data["stage"] and "tc-stage" in markup:
            reel = self.ask("reel", iteration=self.data["iteration"])
            markup += reel.get("markup") or reel["notice"]
            if "frames" in reel and self.data["iteration"] >= reel["last"]:
                markup += self.ask("more", seen=reel["seen"]).get("ending", {}).get("remark", "")
        return markup

    def find(self, selector):
        return BeautifulSoup(self.markup, "html.parser").select(selector)

    def text(self, within=None):
        parts = self.find(within) if within else [BeautifulSoup(self.markup, "html.parser")]
        return " ".join(" ".join(part.get_text() for part in parts).split())

    def control(self, name, among="button, input, select, textarea"):
        def names(control):
            label = control.find_parent("label") or (
                control.get("id") and control.parent.find("label", {"for": control["id"]})
            )
            return control.get("aria-label"), control.get_text().strip(), label and label.get_text().strip()

        found = [control for control in self.find(among) if name in names(control)]
        assert found, f"There is no control named {name!r}"
        assert not found[0].has_attr("disabled"), name
        return found[0]

    def click(self, *names):
        for name in names:
            button = self.control(name, "button[data-act]")
            self.say(button["data-act"], json.loads(button.get("data-value", "null")))
        return self

    def enter(self, name, entered):
        """Text into a box, the label of a menu's option, or True or False for a tick."""
        control = self.control(name, "input, select, textarea")
        if control.name == "select":
            entered = json.loads(control.find("option", string=entered, value=True)["value"])
        if control.has_attr("data-place"):
            return self.say("start", {"place": int(control["data-place"]), "value": entered, "slid": False})
        named = control.has_attr("data-value")
        return self.say(
            control["data-act"], [json.loads(control["data-value"]), entered] if named else entered
        )

    def upload(self, name, content, box="table"):
        wire.take_file(self.visit, box, name, content.encode() if isinstance(content, str) else content)
        return self.say("rest")

    def download(self, name):
        button = self.control(name, "[data-download]")
        asked = {"name": button["data-download"], "value": json.loads(button["data-value"])}
        return wire.give_file(self.visit, asked)()
