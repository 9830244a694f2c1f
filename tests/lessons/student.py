"""Does the browser's part for the Learn page: keeps the state, applies patches and presses buttons."""

import numpy as np

from kviz.data.spreadsheet import csv_cells
from kviz.experiment.userdata import File
from kviz.server.budget import FILES
from kviz.stage.node_text import elements, plain
from kviz.stage.protocol import Patch
from tests.helpers import ask, find_button


class Student:
    view = "lessons"

    def __init__(self, data=None, events=(), **settings):
        self.settings, self.data = settings, data or {}
        self.ask(*events)

    def ask(self, *events):
        self.reply = ask(self.view, self.settings, self.data, events=list(events))
        for patch in filter(None, [*self.reply["patches"], self.reply.get("migration")]):
            self.apply(patch)
        assert "problem" not in self.reply, plain(self.reply["problem"])
        self.settings |= self.reply["settings"]
        self.notices = " ".join(self.reply["notices"])
        return self

    def apply(self, patch):
        self.settings, self.data = Patch(**patch).applied_to(self.settings, self.data)

    def set(self, **settings):
        self.settings |= settings
        return self.ask()

    def act(self, action, value=None):
        return self.ask({"action": action, "value": value})

    def press(self, label):
        panels = [panel["body"] for panel in self.reply["scene"]["panels"]]
        button = find_button([self.reply["controls"], self.reply["tools"], panels], label)
        if "patch" not in button:
            return self.act(button["action"], button.get("value"))
        self.apply(button["patch"])
        return self.ask()

    def upload(self, name, content, action="load_lesson"):
        token = "lesson".ljust(32, "0")
        FILES.put(token, File(name, content.encode() if isinstance(content, str) else content, token))
        return self.ask({"action": action, "file": {"$file": token, "name": name}})

    def answers_file(self, name="", browser="b1"):
        """The file from Download my answers."""
        (patch,) = Student(self.data).press("Download my answers").reply["patches"]
        known = {"name": name, "date": "2026-03-04", "browser": browser}

        def filled(node):
            if isinstance(node, list):
                return "".join(map(filled, node))
            if isinstance(node, dict) and node["kind"] == "cell":
                words = known.get(node["holds"], self.data.get(node["slot"]))
                return csv_cells(words) if words else ""
            return plain(node, data=self.data)

        return filled(patch["text_file"]["text"]).encode()

    def type_answer(self, typed):
        """Checks a decimal number in the answer box."""
        box = next(node for node in elements(self.reply["controls"]) if node["kind"] == "answer")
        patch = next(one["patch"] for one in box["outcomes"] if one["low"] <= float(typed) <= one["high"])
        first = patch["first"] | ({box["first_slot"]: typed} if box["first_slot"] else {})
        self.apply(patch | {"first": first, "data": patch["data"] | {box["slot"]: typed}})
        return self.ask()

    def row_at(self, tau):
        sweep, row = self.reply["scene"]["sweep"], {"tau": tau, "tau_shown": tau}
        if sweep:
            index = np.count_nonzero(sweep["thresholds"] >= tau)
            row |= {name: column[index] for name, column in sweep["columns"].items()}
        return row

    def card_at(self, tau):
        """The rail's words while τ is being dragged, when the server is not asked."""
        return "\n".join(plain(node, self.row_at(tau)) for node in self.reply["controls"])

    @property
    def card(self):
        return self.card_at(self.settings["tau"])

    @property
    def page(self):
        scene = self.reply["scene"]
        panels = [[panel["headline"], panel["body"]] for panel in scene["panels"]]
        return plain([scene["status"], panels], self.row_at(self.settings["tau"]))
