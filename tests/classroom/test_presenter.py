"""The projector during a class: counts, spreads, dots, the invitation and the file of votes."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_score, recall_score

from kviz.classroom.codes import ALPHABET, CODE_LENGTH, code_of
from kviz.classroom.dots import LEGEND, with_dots
from kviz.classroom.votes_file import download_votes
from kviz.errors import KvizError
from kviz.experiment.fit import run
from kviz.experiment.packed_data import to_fragment
from kviz.experiment.userdata import File
from kviz.lessons import library
from kviz.lessons.attempt import Attempt
from kviz.shell.live_class import invitation
from kviz.shell.sharing import ClassAddress
from kviz.stage.node_text import elements, plain
from kviz.stage.protocol import Event
from tests.classroom.members import (
    EXAMPLE,
    LETTER,
    NAME,
    NUMBER,
    PROBLEM,
    VALUE,
    ballot_id,
    data_of,
    phone_reply,
    slide,
)
from tests.helpers import ask, find_button, first_view


def panel_of(reply, name):
    return next(panel for panel in reply["scene"]["panels"] if panel["name"] == name)


def bars_of(reply):
    traces = panel_of(reply, "votes")["figure"]["data"]
    return [name.strip() for name in traces[-1]["text"]], [list(t["x"]) for t in traces if t["type"] == "bar"]


def after_key(reply, key):
    buttons = [
        node for node in elements(reply["scene"]["presenting"]["tools"]) if key in node.get("keys", ())
    ]
    return next((phase for node in buttons for phase in node["patch"]["to_class"]["phases"].values()), None)


@pytest.mark.parametrize("step", [LETTER, NUMBER, PROBLEM])
def test_while_a_vote_is_open_the_slide_does_not_depend_on_the_votes(step):
    for earlier in ([], [[(0, 5)]]):
        first, second = (slide(step, rounds=[*earlier, tally]) for tally in ([(0, 9)], [(1, 9)]))
        np.testing.assert_equal(first, second)
        assert first["scene"]["presenting"]["round"] == f"{ballot_id(step)}/{len(earlier) + 1}"


def test_the_clicker_goes_from_the_count_to_the_spread_to_the_answer():
    count, spread, answer = (slide(LETTER, shows=shows) for shows in ("count", "spread", "answer"))
    assert after_key(count, "PageDown") == {"round": 1, "shows": "spread"}
    assert after_key(spread, "PageDown") == after_key(count, "r") == {"round": 1, "shows": "answer"}
    assert after_key(spread, "PageUp") == after_key(count, "b") == {"round": 2, "shows": "count"}
    assert after_key(answer, "PageDown") is after_key(count, "PageUp") is None
    assert after_key(slide(LETTER, shows="spread", rounds=[[], []]), "PageUp") == {
        "round": 2,
        "shows": "count",
    }
    assert "✓" not in plain(spread["controls"])


def test_a_second_round_is_drawn_beside_the_first_and_reveal_counts_the_right_votes():
    rounds = [[(0, 1), (1, 3)], [(0, 4), (1, 1)]]
    assert bars_of(slide(LETTER, shows="spread", rounds=rounds)) == (
        ["(A)", "(B)"],
        [[0.25, 0.75], [0.8, 0.2]],
    )
    tools = slide(LETTER, shows="answer", rounds=rounds)["scene"]["presenting"]["tools"]
    assert plain(tools) == "Right: 1 of 4, then 4 of 5"


def test_typed_numbers_that_agree_share_a_bar_and_rare_ones_share_the_last():
    tally = [
        (5 / 6, 2),
        (0.83, 3),
        (0.6, 4),
        (0.603, 1),
        (12.344, 2),
        (-1, 2),
        (0.001, 2),
        (1e300, 2),
        (7, 1),
        (8, 1),
    ]
    names, (shares,) = bars_of(slide(NUMBER, shows="spread", rounds=[tally]))
    assert names == ["−1", "0.001", "0.6", "0.83", "12.34", "1e300", "others"]
    assert [round(20 * share) for share in shares] == [2, 2, 5, 5, 2, 2, 2]
    tools = slide(NUMBER, shows="answer", rounds=[tally])["scene"]["presenting"]["tools"]
    assert plain(tools) == "Right: 5 of 20"


@pytest.mark.parametrize("step", [LETTER, NUMBER])
def test_a_spread_without_votes_can_be_shown(step):
    assert plain(panel_of(slide(step, shows="spread"), "votes")["headline"]) == "0 votes"


def test_each_students_tau_is_a_dot_at_its_own_recall_and_precision():
    tally = [(-0.5, 1), (0.1, 4), (0.45, 1)]
    dots = panel_of(slide(VALUE, rounds=[tally], suffix=".tau"), "pr")["figure"]["data"][-1]
    attempt = Attempt.fresh(library.find_lesson(NAME, data_of(EXAMPLE)).steps[VALUE - 1])
    ranking = run(attempt.settings, {}).rankings[attempt.settings.by_name["split"]]
    for measure, places in ((recall_score, dots["x"]), (precision_score, dots["y"])):
        assert list(places) == pytest.approx(
            [measure(ranking.positive, ranking.scores >= tau) for tau, _ in tally]
        )
    assert dots["name"] == LEGEND
    assert list(dots["marker"]["size"] / dots["marker"]["size"][0]) == [1, 2, 1]


def test_each_students_sigma_is_a_dot_on_the_curve_of_test_errors():
    scene = first_view("overfitting.fit").scene()
    (panel,) = [p for p in scene.panels if p.figure and any("setting" in t["meta"] for t in p.figure["data"])]
    curve = next(trace for trace in panel.figure["data"] if "setting" in trace["meta"])
    x, y = curve["x"], curve["y"]
    tally = [(x[0], 1), (np.sqrt(x[3] * x[4]), 1), (10 * max(x), 1)]
    dots = with_dots(scene, "sigma", tally).panel(panel.name).figure["data"][-1]
    assert "test" in curve["name"]
    np.testing.assert_allclose(dots["y"], [y[0], (y[3] + y[4]) / 2, np.nan])


def test_votes_stay_with_a_question_until_that_question_changes():
    first, second, *_ = steps = EXAMPLE.split("[[step]]")[1:]
    head, asked = EXAMPLE.partition("[[step]]")[0], ballot_id(LETTER)

    def lecture(*parts):
        return "[[step]]".join([head, *parts])

    assert ballot_id(2, lecture(second, first.replace('title = "Lower', 'id = "a"\ntitle = "Drop'))) == asked
    assert ballot_id(1, lecture(first, first)) == asked != ballot_id(2, lecture(first, first))
    drawn = f'\ndata = "{to_fragment({"scores.typed": "1,1"})}"'
    for changed in (first.replace("It falls.", "It stays."), drawn + first):
        assert ballot_id(1, lecture(changed, *steps)) != asked


def test_the_slider_that_is_asked_for_does_not_follow_anyones_settings():
    source = 'title = "T"\n[[step]]\ntitle = "S"\ncontrols = ["noise", "kernel", "sigma|degree"]\n'
    for kernel in ("gaussian", "polynomial"):
        controls = phone_reply(1, source, settings={"kernel": kernel})["controls"]
        assert [node["label"] for node in elements(controls) if node["kind"] == "vote"] == ["σ"]


def start(source, value=None):
    events = [{"action": "start-class", "value": value}]
    return ask("lessons", {"lesson": NAME, "step": 1, "present": True}, data_of(source), events=events)[
        "patches"
    ][0]


def test_each_class_has_a_new_code_that_follows_from_its_key():
    first, second = (start(EXAMPLE)["to_class"]["starts"] for _ in range(2))
    assert code_of(first["key"]) == first["code"] != second["code"]
    assert code_of("0" * 32) == "GFZZ7BDE"  # a class must go on after an upgrade
    assert len(ALPHABET) ** CODE_LENGTH > 6e11


def test_a_lecture_that_holds_an_upload_says_so_before_the_class_starts():
    packed = to_fragment({"file": File("pupils.csv", b"x,y,label\n1,2,1\n")})
    source = f'{EXAMPLE}\n[[step]]\ntitle = "Ours"\ndata = "{packed}"\n'
    asked = start(source)
    assert asked["to_class"] is None
    assert "It holds pupils.csv." in plain(asked["dialog"])
    assert start(source, find_button(asked["dialog"], "Start the class")["value"])["to_class"]["starts"]


@pytest.mark.parametrize(
    ("page", "address", "typed"),
    [
        ("http://localhost:8501/lessons", ClassAddress("http://10.0.0.5:8501/", False), "10.0.0.5:8501/join"),
        ("https://example.org/kviz/lessons", None, "example.org/kviz/join"),
        ("http://10.0.0.5/lessons", ClassAddress("https://example.org/k/", True), "example.org/k/join"),
    ],
)
def test_the_invitation_has_the_address_that_phones_can_reach(page, address, typed):
    made = invitation("ABCD2345", page, address)
    assert made["address"] == typed
    assert made["card"][0]["alt"].endswith(f"://{typed}?code=ABCD2345")


def test_a_private_server_says_how_to_open_it_to_phones():
    made = invitation("ABCD2345", "http://127.0.0.1:8501/lessons", None)
    assert made["address"] == ""
    assert "kviz --host 0.0.0.0" in plain(made["card"])


def test_the_file_of_votes_has_each_answer_of_each_round():
    source = EXAMPLE.replace("It falls.", "=1+1")
    ballots = [slide(step, source)["scene"]["presenting"]["ballot"] for step in (NUMBER, VALUE, LETTER)]
    number, value, letter = (ballot["id"] for ballot in ballots)
    tallies = {
        f"{letter}/1": [[1, 3]],
        f"{letter}/2": [[0, 2]],
        f"{value}/1": [[-0.5, 1]],
        f"{number}/1": [[0.6, 2], [0.75, 1]],
    }
    results = {
        "code": "ABCD2345",
        "title": "Week 1",
        "date": "2026-03-02",
        "ballots": ballots,
        "tallies": tallies,
    }
    file = download_votes(Event(value=results), None, {}).download
    table = pd.read_csv(io.BytesIO(file.content), dtype=str, keep_default_na=False)
    assert table[["step", "round", "answer", "answer in words", "right", "votes"]].values.tolist() == [
        ["1", "1", "A", "It rises.", "yes", "0"],
        ["1", "1", "B", "'=1+1", "no", "3"],
        ["1", "2", "A", "It rises.", "yes", "2"],
        ["1", "2", "B", "'=1+1", "no", "0"],
        ["2", "1", "-0.5", "", "", "1"],
        ["3", "1", "0.6", "", "yes", "2"],
        ["3", "1", "0.75", "", "no", "1"],
    ]
    assert table["question"].iloc[-1] == "What is the recall at τ = 0.5?"
    with pytest.raises(KvizError, match="no votes"):
        download_votes(Event(value=results | {"tallies": {}}), None, {})
