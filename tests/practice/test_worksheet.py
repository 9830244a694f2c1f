"""Teach's card of problems, the sheet that it opens, and that sheet's key."""

import re

import pytest

from kviz.errors import KvizError
from kviz.experiment import jobs
from kviz.experiment.settings import resolve_strictly
from kviz.lessons.teach import TEACH
from kviz.practice import worksheet
from kviz.practice.kind import different_variants
from kviz.practice.kinds import KINDS, NUMERICAL
from kviz.practice.moodle import build_export
from kviz.stage import markdown
from kviz.stage.node_text import elements, id_of, plain
from kviz.stage.protocol import Event
from tests.helpers import checked_scene, find_button


def settings_of(raw):
    return resolve_strictly(raw, TEACH.settings)


def card(raw):
    return TEACH.build(settings_of(raw), {}).panel("problems").body


def pressed(raw, id):
    button = next(node for node in elements(card(raw)) if id_of(node) == id)
    return TEACH.actions[button["action"]](Event(value=button.get("value")), settings_of(raw), {})


def sheet(**raw):
    """The problems, without the heading."""
    return checked_scene(TEACH, settings_of({"sheet": 1, **raw}), {}).panels[1:]


def read(source):
    return plain(markdown.paragraphs(source, lambda words: [words]))


def test_a_topic_or_a_kind_is_ticked_and_unticked():
    topic = [name for name, kind in NUMERICAL.items() if kind.topic == "thresholds"]
    one = pressed({"kinds": ""}, "kind.precision").settings
    assert one == {"kinds": "precision"}
    assert f"Thresholds and AUC: 1 of {len(topic)}" in plain(card(one))
    whole = pressed(one, "whole.thresholds").settings
    assert whole == {"kinds": ",".join(topic)}
    assert pressed(whole, "whole.thresholds").settings == {"kinds": ""}


def test_the_download_is_the_commands_file():
    patch = pressed({"kinds": "precision", "variants": 4}, "moodle")
    assert patch.download.content == jobs.result(build_export, ["precision"], 4).content


def test_the_card_opens_a_sheet_whose_link_names_every_kind():
    raw, _ = find_button(card({}), "Open a sheet")["patch"].applied_to({"part": "key"}, {})
    settings = settings_of(raw)
    link = {key: settings.by_name[key] for key in TEACH.link_keys(settings)}
    assert link == {"sheet": 1, "kinds": ",".join(NUMERICAL), "variants": 2, "part": "problems"}
    assert len(sheet(**link)) == 2 * len(NUMERICAL)


@pytest.mark.parametrize(
    ("raw", "words", "can_download"),
    [
        ({"kinds": ""}, "at least one kind", False),
        ({"kinds": "precision", "variants": 61}, "at most 60", True),
    ],
)
def test_the_card_and_a_link_say_why_there_is_no_sheet(raw, words, can_download):
    assert words in plain(card(raw))
    assert find_button(card(raw), "Open a sheet")["disabled"]
    assert find_button(card(raw), "Download for Moodle")["disabled"] != can_download
    with pytest.raises(KvizError, match=words):
        sheet(**raw)


def test_a_link_with_an_unknown_kind_gives_no_other_sheet():
    with pytest.raises(KvizError, match="“nonsense” is not a kind"):
        sheet(kinds="precision,nonsense")


def test_the_key_solves_the_sheets_problems_and_the_sheet_holds_nothing_else():
    exercises, solutions = sheet(variants=1), sheet(variants=1, part="key")
    pairs = zip(NUMERICAL.values(), exercises, solutions, strict=True)
    for number, (kind, exercise, solution) in enumerate(pairs, 1):
        problem = kind.variant(100_000)
        asking = f"{number}. {kind.title}{read(problem.text)}{read(problem.question)}"
        assert plain(exercise.body).rstrip("_") == f"{asking}{problem.precision}Answer: "
        assert plain(solution.body).startswith(asking + read(problem.solution))
        about, answer = re.search(
            r"Answer: (about )?(-?[\d.]*\d)", plain(solution.body).replace("−", "-")
        ).groups()
        assert abs(float(answer) - problem.answer) <= (problem.tolerance / 10 if about else 1e-9)
        assert not any(node["formula"].fault for node in elements(solution.body) if node["kind"] == "math")


def test_a_sheets_number_fixes_its_seeds_and_its_problems_differ():
    problems = different_variants(KINDS["precision"], 3, 700_000).values()
    panels = sheet(kinds="precision", variants=3, sheet=7)
    assert [plain(panel.body[1]) for panel in panels] == [read(problem.text) for problem in problems]
    first, last = (
        {plain(panel.body[1:]) for panel in sheet(kinds="precision", variants=60, sheet=number)}
        for number in (1, worksheet.SHEET.high)
    )
    assert len(first) == len(last) == 60
    assert first != last
