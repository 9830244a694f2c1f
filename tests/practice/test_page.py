"""The Practice page: its links, the results that it keeps, and Mixed practice."""

import pytest

from kviz.errors import KvizError
from kviz.experiment.userdata import File
from kviz.lessons.screens import screens
from kviz.practice import results
from kviz.practice.inputs import Input
from kviz.practice.kinds import KINDS
from kviz.practice.places import practice_menu
from kviz.practice.results import Result
from kviz.shell import work_file
from kviz.shell.saved_work import open_work
from kviz.stage.node_text import elements, plain
from kviz.topics.registry import VIEWS
from tests.helpers import ask, work_with


def words_of(reply):
    scene = reply["scene"]
    return plain([reply["controls"], scene["status"], [panel["body"] for panel in scene["panels"]]])


def after(*moves, kind="auc", seed=1, data=()):
    data = dict(data)
    for move in moves:
        is_right = {"right": True, "wrong": False}.get(move)
        if is_right is None:
            data = results.after_solution(kind, seed, data) | data
        else:
            data = results.after_answer(kind, seed, data, is_right=is_right) | data
    return data


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_link_opens_a_problem_and_the_answer_comes_only_with_the_solution(kind):
    link = {"kind": kind, "seed": "7"}
    opened, solved = ask("practice", link), ask("practice", link, events=[{"action": "solution"}])
    assert (opened["notices"], opened["link"]["keys"]) == ([], ["kind", "seed"])
    assert "The answer is" not in words_of(opened)
    assert "The answer is" in words_of(solved)
    assert "problem" not in [panel["name"] for panel in solved["scene"]["panels"]]


@pytest.mark.parametrize(
    ("link", "words"),
    [({"kind": "nope"}, "no kind of problem called “nope”"), ({"kind": "auc", "seed": "x"}, "seed")],
)
def test_a_link_to_nowhere_gives_the_list_and_the_reason(link, words):
    page = words_of(ask("practice", link))
    assert words in page
    assert all(kind.title in page for kind in KINDS.values())


@pytest.mark.parametrize(
    ("moves", "result"),
    [
        (["right"], Result.FIRST_TIME),
        (["right", "wrong", "solution"], Result.FIRST_TIME),
        (["wrong"], Result.WRONG),
        (["wrong", "wrong", "right"], Result.CORRECTED),
        (["solution", "right"], Result.SHOWN),
        (["wrong", "solution", "right"], Result.SHOWN),
    ],
)
def test_a_result_says_how_it_first_went(moves, result):
    assert results.results_of("auc", after(*moves)) == {1: result}


def test_only_the_latest_results_are_kept_and_damaged_ones_count_as_none():
    data = {}
    for seed in range(30):
        kept = {
            slot: value for slot, value in data.items() if slot not in results.forgetting_oldest("auc", data)
        }
        data = after("right", seed=seed, data=kept)
    assert list(results.results_of("auc", data)) == list(range(10, 30))
    for damaged in ("x", [1], [1, "nope"], {}):
        assert results.results_of("auc", dict.fromkeys(data, damaged)) == {}


def test_saved_work_adds_its_results_and_replaces_no_first_try():
    held = after("right", seed=2, data=after("wrong"))
    saved = after("solution", seed=3, data=after("wrong", seed=2, data=after("right")))
    file = File("work.kviz.json", work_file.write(work_with(), saved))
    merged = held | open_work(file, held).data
    assert results.results_of("auc", merged) == {1: Result.CORRECTED, 2: Result.FIRST_TIME, 3: Result.SHOWN}
    assert open_work(file, merged).data == {}


def test_mixed_practice_returns_to_what_was_missed_and_otherwise_goes_through_every_kind():
    kinds = ["auc", "f1", "ppv"]
    data = after("right", kind="f1", data=after("wrong", "right"))
    assert results.candidates(kinds, data, current="f1") == ["auc"]
    assert results.candidates(kinds, data, current="auc") == ["ppv"]
    assert results.candidates(kinds, after("right", seed=2, data=data), current="f1") == ["ppv"]


def test_every_topic_links_to_problems_and_every_kind_is_linked():
    assert {view for kind in KINDS.values() for view in kind.screens} <= VIEWS.keys()
    linked = {screen.page: set() for screen in screens().values()}
    for screen in screens().values():
        linked[screen.page] |= {node.get("value") for node in elements(practice_menu(screen.view.name))} - {
            None
        }
    assert set().union(*linked.values()) == set(KINDS)
    assert [
        page for page, kinds in linked.items() if not kinds and page not in ("data", "playground", "compare")
    ] == []


def test_own_numbers_are_read_as_students_write_them():
    scores = Input("scores", "scores", count=(1, 5))
    assert scores.read("[0.5, 1/4; −2  0,75 0.7%]") == [0.5, 0.25, -2, 0.75, 0.007]
    for typed, words in {
        "": "needs 1 to 5 numbers",
        "1/0": "not a number",
        "1e9": "not a number",
        "2000": "to 1000",
    }.items():
        with pytest.raises(KvizError, match=words):
            scores.read(typed)
