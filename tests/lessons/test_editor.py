"""The editor changes what the teacher touches and nothing else, and an unfinished step hides nothing."""

import tomllib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kviz.errors import KvizError
from kviz.lessons import library
from kviz.lessons.attempt import Attempt
from kviz.lessons.draft import Draft
from kviz.lessons.lesson_file import MAX_TEXT, read_lesson
from kviz.lessons.placeholders import filled, paragraphs, short_text
from kviz.lessons.step_pictures import add_step, update_step
from kviz.lessons.worked_step import problem_of
from kviz.practice.kinds import KINDS
from kviz.recording.command import find_lessons
from kviz.server.answer import build_answer
from kviz.stage.node_text import elements, plain
from kviz.stage.nodes import present
from kviz.stage.protocol import Patch
from kviz.stage.wire import pack
from tests.helpers import ask, find_button, request_for, unpack
from tests.lessons.student import Student
from tests.lessons.teacher import Teacher

BY_HAND = r'''# Week 3.
format = 2
title = "Mine"
group = "Autumn"
view = "playground"
setup = { n = 20, kernel = "linear" }

# Go slowly here.
[[step]]
id = "one"
title = "First"  # the same as on the board
panels = ["roc", "surface"]
controls = ["tau", "kernel"]
text = """
A text that is \
wrapped, with # and [[step]] in it."""
question = 'Is $\tau$ low?'
task = "Lower it."
goal."all found" = "fn < 1"
goal."some wrong" = "fp > 0"
watch.missed = "fn"
solution = { tau = -50 }
explain = "Yes."
checks = ["recall == 1"]

[step.setup]
sigma = 7

[[step.answer]]
say = "Yes"
right = true
why = "Well seen."

[[step.answer]]
say = "No"  # most choose this
why = "Look again."

# The summary.
[[step]]
id = "two"
title = "Last"
view = "none"
'''
RULES = "Rules for the last page (optional)"
SHIPPED = [*library.built_in(), *library.lectures()]
MARKS = [*"\"'\\\n\r\t#=[{$*_`<\x00σ -+", "'''", '"""', "nu", "tau", "1. ", "\n\n", "[a](http://b)"]
WORDS = st.lists(st.sampled_from(MARKS)).map("".join)


def draft_of(source):
    return Draft.open("a", {"kept.lesson.a": source})


def steps_of(teacher):
    return read_lesson("a", teacher.source).steps


@pytest.mark.parametrize(
    ("label", "old", "new"),
    [
        ("Title of the lecture", 'title = "Mine"', 'title = "New"'),
        ("Summary (optional)", 'title = "Mine"\n', 'title = "Mine"\nsummary = "New"\n'),
        (RULES, 'title = "Mine"\n', 'title = "Mine"\nrules = "New"\n'),
        ("What the class is asked", r"'Is $\tau$ low?'", '"New"'),
        ("What the student should do", '"Lower it."', '"New"'),
        ("What is shown at the end", '"Yes."', '"New"'),
        ("The words for the goal fn < 1", '"all found"', "New"),
        ("The words for fn", "watch.missed", "watch.New"),
    ],
)
def test_a_box_changes_one_line_of_the_file(label, old, new):
    assert Teacher.editing(BY_HAND).write(label, "New").source == BY_HAND.replace(old, new)


def test_a_rewritten_key_keeps_its_comments_and_its_other_values():
    teacher = Teacher.editing(BY_HAND).write("Title of the step", "New")
    teacher.write("Why (B) is not correct (optional)", "No!").write("(A)", "").write("(A)", "Sure")
    teacher.write("(B)", "").write("(B)", "Never")
    wanted = BY_HAND.replace('"First"', '"New"').replace("Look again.", "No!")
    wanted = wanted.replace('say = "Yes"', 'say = "Sure"').replace('say = "No"', 'say = "Never"')
    assert tomllib.loads(teacher.source) == tomllib.loads(wanted)
    assert "# the same as on the board\n" in teacher.source
    assert "# most choose this\n" in teacher.source


def test_a_step_moves_with_its_comments():
    source = Teacher.editing(BY_HAND).edit("move", 2, 1).source
    assert sorted(source.splitlines()) == sorted(BY_HAND.splitlines())
    assert source.index('# The summary.\n[[step]]\nid = "two"') < source.index("# Go slowly here.\n[[step]]")


@pytest.mark.parametrize(
    "source",
    [
        'title = "T"\nstep = [{ title = "A", setup.n = 20 }, { title = "B" }]',
        'title = "T"\r\n[[ step ]]\r\ntitle = "A"\r\n[setup]\r\nn = 20\r\n[[step]]\r\ntitle = "B"',
    ],
    ids=["inline", "set-up between the steps"],
)
def test_a_file_of_an_unusual_shape_can_be_edited(source):
    draft, (first, second) = draft_of(source), read_lesson("a", source).steps
    draft.step(1)["text"] = draft.head["summary"] = "New"
    lesson = read_lesson("a", draft.text())
    assert (lesson.summary, lesson.steps) == ("New", [replace(first, text="New"), second])


@given(WORDS)
def test_any_words_read_back_the_same(words):
    draft = draft_of(BY_HAND)
    changes = {"text": words, "answer": [{"say": words}], "watch": {words: "fn"}}
    draft.step(1).update(changes)
    assert draft_of(draft.kept()["kept.lesson.a"]).steps == draft.steps


def test_a_formula_is_written_as_it_was_typed():
    teacher = Teacher.editing(BY_HAND, step=2).write("Text", "Let's see.\n\n$$\\frac{1}{\\nu}$$")
    assert teacher.source.endswith("text = '''\nLet's see.\n\n$$\\frac{1}{\\nu}$$'''\n")


def test_two_labels_that_become_equal_are_both_kept():
    teacher = Teacher.editing(BY_HAND).write("The words for the goal fn < 1", "some wrong")
    goals = [(words.strip(), str(goal)) for words, goal in steps_of(teacher)[0].goals.items()]
    assert goals == [("some wrong", "fn < 1"), ("some wrong", "fp > 0")]


@pytest.mark.parametrize("name", SHIPPED)
def test_a_copy_of_a_built_in_lesson_has_all_of_it(name):
    data = Patch(**ask("teach", {}, events=[{"action": "lecture.edit", "value": name}])["patches"][0]).data
    original, copy = library.find_lesson(name, {}), Draft.current(data)
    assert read_lesson(name, copy.source) == replace(original, title=f"{original.title} (my copy)")
    lines = set(library.source_of(name, {}).splitlines())
    assert lines - set(copy.source.splitlines()) <= {f'title = "{original.title}"'}


def test_a_new_lecture_takes_formulas_and_shows_kviz_s_own_words_as_they_are():
    draft, title = Draft.new({}), "Is a*b*c $x$?"
    add_step(draft, title, {"view": "playground"})
    [step] = read_lesson("a", draft.text()).steps
    assert step.is_markdown
    assert short_text(step.title, step) == [title]


def reading(step):
    attempt = Attempt.fresh(step)
    short = [short_text(words, step) for words in (step.title, *step.goals, *step.watch)]
    running = [filled(words, attempt) for words in (step.question, *(answer.say for answer in step.answers))]
    parts = [*short, *running, *paragraphs(step.text, attempt)]
    return [plain(one).split() for one in parts], list(elements(parts))


@given(WORDS.filter(lambda words: "\x00" not in words and "\r" not in words))
def test_allowing_formulas_leaves_every_text_reading_the_same(words):
    draft = draft_of('title = "T"\n[[step]]\nview = "none"\ntask = "A\\tb\\nnot"')
    words = f"x{words}"
    answers = [{"say": words, "right": True}, {"say": "b"}]
    draft.step(1).update(title=words, text=words, question=words, answer=answers)
    draft = draft_of(draft.text())
    [before] = read_lesson("a", draft.text()).steps
    draft.allow_formulas()
    [after] = read_lesson("a", draft.text()).steps
    assert (before.is_markdown, after.is_markdown) == (False, True)
    assert (reading(after), after.task) == (reading(before), before.task)


def test_an_older_lecture_stays_as_typed_until_formulas_are_allowed():
    teacher = Teacher.editing(BY_HAND.replace("format = 2\n", "").replace("all found", "*all*"))
    assert not steps_of(teacher.write("Text", "$a$ and $b$"))[0].is_markdown
    [step, _] = steps_of(teacher.press("Allow formulas").act("edit.formulas", ["a"]))
    assert (step.is_markdown, step.text, next(iter(step.goals))) == (True, r"\$a\$ and \$b\$", r"\*all\*")
    assert teacher.source.startswith("# Week 3.\nformat = 2\n")


def test_formulas_are_not_allowed_if_a_text_would_become_too_long():
    source = f'title = "T"\n[[step]]\ntitle = "S"\nview = "none"\ntext = "{"*" * MAX_TEXT}"'
    teacher = Teacher.editing(source).press("Allow formulas")
    assert ("would be too long" in teacher.notices, teacher.source) == (True, source)


def test_optional_parts_appear_when_wanted_and_stay_when_emptied():
    teacher = Teacher.editing(BY_HAND, step=2)
    assert list(teacher.boxes) == [
        "Title of the step",
        "Text",
        "Title of the lecture",
        "Summary (optional)",
        RULES,
    ]
    teacher.press("+ Task").write("What the student should do", "Go.").write("What the student should do", "")
    assert "What the student should do" in teacher.boxes
    assert teacher.press("Remove").source == BY_HAND


def test_an_answer_is_deleted_once():
    teacher = Teacher.editing(BY_HAND).write("(C)", "Maybe")
    teacher.edit("delete_answer", 1, 1, 3).edit("delete_answer", 1, 1, 3)
    assert [answer.say for answer in steps_of(teacher)[0].answers] == ["Yes", "Maybe"]


def test_the_checklists_choose_what_a_step_shows():
    teacher = Teacher.editing(BY_HAND)
    quick = [find_button(teacher.reply["controls"], words) for words in ("☐ Scores", "☑ ROC")]
    teacher.ask(*({"action": one["action"], "value": one["value"]} for one in quick))
    teacher.press("☐ The sentence").press("☑ kernel").press("☐ recall").press("☑ fn")
    [before] = [
        node for node in elements(teacher.reply["controls"]) if node.get("id") == "choose.first_panels"
    ]
    step = steps_of(teacher.act("edit.tick", find_button(before, "☑ Scores")["value"]))[0]
    assert (step.panels, step.first_panels, step.controls) == (["surface", "scores"], ["surface"], ["tau"])
    assert (step.status, step.watch) == (True, {"recall": "recall"})


def test_add_and_duplicate_put_one_step_after_the_open_one():
    teacher = Teacher.editing(BY_HAND)
    for label in ("Duplicate", "Add"):
        pressed = find_button(teacher.reply["scene"]["panels"][0]["body"], label)
        teacher.act(pressed["action"], pressed["value"]).act(pressed["action"], pressed["value"])
    first, twin, added, last = steps_of(teacher)
    assert (twin, added.has_picture, last.title, teacher.settings["step"]) == (first, False, "Last", 3)
    assert steps_of(teacher.edit("set", 2, "text", "Other"))[0] == first


def updated(teacher, **changes):
    """Opens the step's picture on its tab, changes that, and updates the step."""
    opening = teacher.act("edit.picture").reply["patches"][0]
    tab = {name: value for name, value in opening["settings"].items() if value is not None} | changes
    event = {"action": "lecture.keep", "value": {"name": "a", "step": opening["from_step"]["step_id"]}}
    patch = ask(opening["goto"], tab, teacher.data, events=[event])["patches"][0]
    return read_lesson("a", patch["data"]["kept.lesson.a"]).steps


def test_updating_a_picture_changes_only_what_was_changed_on_the_tab():
    first, last = read_lesson("a", BY_HAND).steps
    assert updated(Teacher.editing(BY_HAND)) == [first, last]
    assert updated(Teacher.editing(BY_HAND), lam=5) == [replace(first, setup={**first.setup, "lam": 5}), last]


def test_a_new_picture_is_spared_the_set_up_that_the_other_steps_share():
    first, last = updated(Teacher.editing(BY_HAND, step=2))
    assert first == read_lesson("a", BY_HAND).steps[0]
    assert (last.title, last.view, "kernel" in last.setup) == ("Last", "playground", False)


@pytest.mark.parametrize(
    ("old", "new", "lack", "has_picture"),
    [
        ("right = true", "", "marked as correct", True),
        ('task = "Lower it."', "", "needs a “task”", True),
        ("wrapped", "x" * MAX_TEXT, "1,000 characters", False),
        ("sigma = 7", "sigma = -7", "sigma must be", False),
        ('id = "one"', 'id = "one"\nview = "gone"', "no view called", False),
        ('explain = "Yes."', "explain = 3", "must be text", False),
    ],
    ids=range(6),
)
def test_an_unfinished_step_says_what_it_lacks_and_hides_nothing(old, new, lack, has_picture, tmp_path):
    teacher = Teacher.editing(BY_HAND.replace(old, new))
    assert lack in teacher.page
    assert teacher.boxes["(B)"]["text"] == "No"
    link = {"action": "fragment", "value": teacher.reply["link"]["fragment"]}
    lecturer = Student(events=[link], lesson="a", present=True)
    assert "This step is unfinished." in lecturer.card
    assert lack in lecturer.card
    assert "Well seen" not in lecturer.card
    assert bool(lecturer.reply["scene"]["panels"]) == has_picture
    assert plain(lecturer.press("Next").reply["tools"]).startswith("Last")
    (tmp_path / "a.toml").write_text(teacher.source, encoding="utf-8")
    with pytest.raises(KvizError, match=f"Step 1, “First”: .*{lack}"):
        find_lessons([str(tmp_path / "a.toml")])


def test_the_preview_is_what_presenting_shows_at_each_moment():
    teacher = Teacher.editing(BY_HAND)
    lecturer = Student(teacher.data, lesson="a", step=1, present=True)
    assert list(teacher.moments) == ["At the start", "After Reveal", "After Show me"]
    for shown, press in zip(teacher.moments.values(), ("Reveal", "Show me", "Exit"), strict=True):
        assert shown["settings"] | {"lesson": "a"} == lecturer.reply["settings"]
        for part in ("controls", "tools"):
            assert pack(present(shown[part])) == pack(present(lecturer.reply[part]))
        figures = ([panel["figure"] for panel in one["scene"]["panels"]] for one in (shown, lecturer.reply))
        assert len(set(map(pack, figures))) == 1
        lecturer.press(press)
    assert "On a projector" in lecturer.press("Edit this step").reply["scene"]["panels"][1]["title"]


def test_the_form_is_there_while_a_slow_picture_is_computed():
    data = {"kept.lesson.a": BY_HAND.replace("n = 20", "n = 4321").replace('"linear"', '"gaussian"')}
    answer = build_answer(request_for("lessons", {"lesson": "a", "edit": True}, data), {}, None)
    reply = unpack(answer.parts.to_bytes())
    assert "progress" in reply
    assert "being computed" in plain(reply["scene"]["panels"][1]["body"])
    assert "Lower it." in [node.get("text") for node in elements(reply["controls"])]


def test_a_lecture_whose_steps_all_ask_can_be_presented():
    source = BY_HAND.partition("# The summary.")[0]
    panels = ask("teach", {}, {"kept.lesson.a": source})["scene"]["panels"]
    assert "present.a" in [node.get("id") for node in elements([panel["body"] for panel in panels])]


def test_an_answer_that_was_written_as_one_table_can_be_edited():
    source = 'title = "T"\n[[step]]\ntitle = "S"\nquestion = "Q"\n[step.answer]\nsay = "One"\n'
    teacher = Student({library.slot_of("a"): source}, lesson="a", edit=True)
    assert "“answer”" in teacher.act("edit.formulas", ["a"]).notices
    step_id = Draft.open("a", teacher.data).steps[0]["id"]
    edited = teacher.act("edit.answer", ["a", step_id, 1, "Two"]).data
    assert Draft.open("a", edited).steps[0]["answer"] == [{"say": "One"}, {"say": "Two"}]


WORKED = """title = "Worked"
rules = "- 2*a*b\\u000a$5 or $6"
view = "thresholds.build"
setup = { scores.source = "twelve", tau = 0.4 }

[[step]]
id = "number"
title = "A number"
simple = true
panels = ["list", "roc"]
first_panels = ["list"]
controls = ["tau"]
question = "What is the recall?"
number = 0.6
tolerance = 0.01
slip = [
  { number = 0, why = "Not *none*." },
]
explain = "Three of five."

[[step]]
id = "problem"
title = "A problem"
problem = "auc"
explain = "Three of five."

[[step]]
id = "words"
title = "Words"
view = "none"
"""
TOLERANCE = "Tolerance (0.005 if empty, 0 for the exact number)"


def problem_in(teacher, number=1):
    return problem_of(Attempt.fresh(steps_of(teacher)[number - 1]))


@pytest.mark.parametrize(
    ("label", "shown", "typed", "old", "new"),
    [
        ("Number", "0.6", "5/6", "number = 0.6", 'number = "5 / 6"'),
        (TOLERANCE, "0.01", "0,02", "0.01", '"0.02"'),
        ("Slip 1", "0", "0,75", "number = 0,", 'number = "0.75",'),
        ("Why slip 1 is wrong", "Not *none*.", "", "Not *none*.", ""),
    ],
)
def test_a_box_of_a_number_changes_only_its_own_value(label, shown, typed, old, new):
    teacher = Teacher.editing(WORKED)
    assert teacher.boxes[label]["text"] == shown
    assert teacher.write(label, typed).source == WORKED.replace(old, new)


@pytest.mark.parametrize(
    ("typed", "number"), [("0,8", 0.8), ("−1,5/ 12", -0.125), ("80 %", 0.8), ("tp/12", 0.25), ("1e-3", 0.001)]
)
def test_a_number_can_be_typed_key_by_key_as_on_paper(typed, number):
    teacher = Teacher.editing(WORKED).write("Number", "")
    for key in typed:
        teacher.write("Number", teacher.boxes["Number"]["text"] + key)
    assert problem_in(teacher).answer == pytest.approx(number)


def test_numbers_are_chosen_from_the_picture_and_follow_it():
    teacher = Teacher.editing(WORKED).choose("edit.number", "recall = 0.6")
    teacher.choose("edit.slip.1", "precision = 0.75").write("Why slip 2 is wrong", "That is the precision.")
    teacher.edit("delete_slip", 1, 0, 2).edit("delete_slip", 1, 0, 2)
    assert problem_in(teacher).slips == [(0.75, "That is the precision.")]
    before, after = steps_of(teacher)[0], updated(teacher, tau=0.85)[0]
    assert after == replace(before, setup={**before.setup, "tau": 0.85})
    assert problem_of(Attempt.fresh(after)).answer < problem_in(teacher).answer == 0.6


def test_the_form_warns_while_a_panel_shows_the_number_before_the_answer():
    teacher = Teacher.editing(BY_HAND).edit("remove_part", 1, "question").edit("remove_part", 1, "goal")
    teacher.press("+ Number").choose("edit.number", "auc = ")
    assert "shows this number before the answer" in teacher.card
    assert "shows this number" not in teacher.choose("first_panels", "☑ ROC").card


@pytest.mark.parametrize(
    ("source", "step", "offers"),
    [
        (WORKED, 1, {"Task"}),
        (WORKED, 2, set()),
        (WORKED, 3, {"Question", "Number", "Problem", "Task", "Explanation", "Add a picture"}),
        (WORKED.replace('view = "none"', ""), 3, {"Question", "Number", "Task", "Explanation"}),
        (WORKED + 'question = ""', 3, {"Task", "Explanation", "Add a picture"}),
        (WORKED + "goal.a = 'tp > 1'", 3, {"Question", "Task", "Explanation", "Add a picture"}),
    ],
    ids=range(6),
)
def test_the_form_offers_only_what_can_be_combined(source, step, offers):
    assert Teacher.editing(source, step).offers == offers


@pytest.mark.parametrize("kind", ["recall", "match"])
def test_a_problem_is_chosen_by_its_title_and_removed(kind):
    teacher = Teacher.editing(WORKED, step=3).choose("problem", KINDS[kind].title)
    assert teacher.source == f'{WORKED}problem = "{kind}"\n'
    assert "unfinished" not in teacher.page
    assert teacher.press("Remove").source == WORKED


def test_remove_takes_its_own_keys_only():
    teacher = Teacher.editing(WORKED).edit("remove_part", 1, "number").edit("remove_part", 2, "problem")
    number, problem, _ = Draft.current(teacher.data).steps
    assert set(number) == {"id", "title", "simple", "panels", "controls", "explain"}
    assert (problem["explain"], steps_of(teacher)[1].has_picture) == ("Three of five.", False)


@pytest.mark.parametrize("part", ["question", "number"])
def test_a_step_with_both_answers_and_a_number_keeps_its_question_for_the_other(part):
    both = WORKED.replace("slip =", 'answer = [{ say = "A", right = true }, { say = "B" }]\nslip =')
    step = steps_of(Teacher.editing(both).edit("remove_part", 1, part).edit("remove_part", 1, part))[0]
    assert (step.question, step.first_panels) == ("What is the recall?", ["list"])
    assert (bool(step.number), bool(step.answers)) == (part == "question", part == "number")


def test_a_new_picture_leaves_numbers_and_problems_as_they_are():
    teacher = Teacher.editing(WORKED, step=3).press("+ Number").write("Number", "2")
    *others, last = steps_of(teacher.write("What the class is asked", "1 + 1?"))
    *others_after, last_after = updated(teacher)
    assert (others_after, last_after.number, last_after.view) == (others, last.number, "playground")
    with pytest.raises(KvizError, match="brings its own picture"):
        update_step(draft_of(WORKED), "problem", {"view": "playground"}, None, [])


def test_allowing_formulas_leaves_rules_and_slips_reading_the_same():
    def read(teacher):
        rules = Student(teacher.data, lesson="a", step=4).reply["scene"]["panels"][0]["body"]
        step = steps_of(teacher)[0]
        return [*map(plain, rules), plain(filled(step.slips[0].why, Attempt.fresh(step))), step.question_id]

    teacher = Teacher.editing(WORKED)
    before = read(teacher)
    assert before[:3] == ["- 2*a*b", "$5 or $6", "Not *none*."]
    assert read(teacher.press("Allow formulas")) == before
    assert steps_of(teacher)[0].is_markdown


@pytest.mark.parametrize(
    ("changes", "lack"),
    [
        ({"Number": ""}, "Give the “number”"),
        (
            {
                "Why slip 1 is wrong": "",
                "Slip 1": "",
                TOLERANCE: "",
                "What the class is asked": "",
                "Number": "",
            },
            "Give the “number”",
        ),
        ({"Number": "about 0.6"}, "must be written like"),
        ({"What the class is asked": ""}, "needs a question"),
        ({TOLERANCE: "1/100"}, "such as 0.005"),
        ({"Slip 2": "1 - 0.6"}, "Slip 2 needs words"),
        ({"Slip 1": "1-0.6"}, "The number of slip 1"),
    ],
    ids=range(7),
)
def test_an_unfinished_number_says_what_it_lacks_and_keeps_its_answer(changes, lack):
    teacher = Teacher.editing(WORKED)
    for label, words in changes.items():
        teacher.write(label, words)
    lecturer = Student(teacher.data, lesson="a", present=True)
    assert lack in teacher.page
    assert lack in lecturer.card
    assert not any(secret in lecturer.card for secret in ("0.6", "Three of five", "none"))
    assert [panel["name"] for panel in lecturer.reply["scene"]["panels"]] == ["list"]
    assert "threshold" not in [node["kind"] for node in elements(lecturer.reply["controls"])]
    assert "Reveal" in lecturer.press("Next").card


def test_a_problem_of_an_unknown_kind_has_no_picture_until_one_is_chosen():
    teacher = Teacher.editing(WORKED.replace('"auc"', '"gone"'), step=2)
    lecturer = Student(teacher.data, lesson="a", step=2, present=True)
    assert ("unfinished" in lecturer.card, lecturer.reply["scene"]["panels"]) == (True, [])
    assert teacher.choose("problem", "AUC by pairs").source == WORKED


@pytest.mark.parametrize("step", [1, 2])
def test_the_preview_of_a_duplicate_has_its_answer_only_after_reveal(step):
    teacher = Teacher.editing(WORKED, step).press("Duplicate")
    assert replace(steps_of(teacher)[step], title="") == replace(steps_of(teacher)[step - 1], title="")
    has_own_result = steps_of(teacher)[step].question_id != steps_of(teacher)[step - 1].question_id
    assert has_own_result == bool(steps_of(teacher)[step].problem)

    def has_answer(reply):
        bodies = [panel["body"] for panel in reply["scene"]["panels"]]
        return "answer" in [node.get("metric") for node in elements([reply["controls"], bodies])]

    shown = {label: has_answer(reply) for label, reply in teacher.moments.items()}
    assert shown == {"At the start": False, "After Reveal": True}
