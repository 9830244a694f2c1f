"""Each usual mistake in a new tab fails either mypy or the check that every test of a view makes."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

from kviz.experiment.setting_types import Setting
from kviz.stage.controls import button, slider
from kviz.stage.frame import figure
from kviz.stage.nodes import value
from kviz.stage.protocol import Panel, Patch, Scene
from kviz.stage.screen import Screen
from kviz.stage.sweep import at
from kviz.stage.traces import markers
from kviz.stage.view import View
from tests.helpers import need, settings_of
from tests.stage.mistakes import mistakes_in

IMPORTS = """\
from kviz.experiment.catalogue import SIGMA
from kviz.experiment.settings import MODEL, resolve
from kviz.stage.controls import slider
from kviz.stage.nodes import span
from kviz.stage.protocol import Node, Panel, Reply
from kviz.stage.sweep import at
from kviz.stage.traces import line, markers
settings = resolve({})[0]
"""
# Each line as it should be, and what a slip of the hand makes of a part of it.
LINES = [
    ('node: Node = {"kind": "divider", "children": []}', "divider", "divder"),
    ('at("recall")', "recall", "recal"),
    ('span("Careful", tone="warn")', "warn", "wrn"),
    ('markers([0], [0], symbol="circle")', "circle", "circel"),
    ('line([0], [0], dash="dash")', "dash=", "dashes="),
    ("settings[SIGMA] + 1", "SIGMA", "MODEL"),
    ("settings[SIGMA]", "SIGMA", '"sigma"'),
    ("slider(SIGMA)", "SIGMA", "MODEL"),
    ('Panel(name="roc", title="ROC")', 'name="roc", title=', '"roc", '),
    ('reply: Reply = {"notices": []}', "notices", "notice"),
]


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.exhaustive
def test_mypy_refuses_each_slip_and_accepts_the_right_line(tmp_path):
    need(importlib.util.find_spec("mypy"), "mypy")
    (tmp_path / "right.py").write_text(IMPORTS + "\n".join(line for line, _, _ in LINES))
    (tmp_path / "wrong.py").write_text(IMPORTS + "\n".join(line.replace(a, b) for line, a, b in LINES))
    command = [sys.executable, "-m", "mypy", tmp_path / "right.py", tmp_path / "wrong.py"]
    output = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True).stdout
    places = {tuple(line.split(":")[:2]) for line in output.splitlines() if ": error:" in line}
    first = IMPORTS.count("\n") + 1
    assert {(Path(name).name, int(line)) for name, line in places} == {
        ("wrong.py", first + offset) for offset in range(len(LINES))
    }


def test_names_that_lead_nowhere_are_found():
    stranger = Setting("trial.width", label="width", default=1.0, low=0, high=2)
    body = [
        button("Go", "gone"),
        button("Set", Patch({"sigam": 1}, goto="margins.sfot")),
        value(at("recall"), ".3x"),
    ]
    picture = figure([markers([0], [0], handle="drgg")], plane="strok")
    scene = Scene(panels=[Panel(name="plot", figure=picture, body=body)], areas=["plto"])
    view = View(
        name="trial",
        title="Trial",
        screens=Screen(build=lambda *_: scene, controls=lambda *_: [slider(stranger)]),
    )
    assert mistakes_in(view, settings_of(), {}, scene) == [
        "action drgg",
        "action gone",
        "action strok",
        "no id for Set",
        "column recall",
        "control of trial.width",
        "setting sigam",
        "view margins.sfot",
        "form .3x",
        "areas",
    ]
