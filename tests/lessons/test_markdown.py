"""Lesson files of format 2, and steps with no picture."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kviz.errors import KvizError
from kviz.lessons.attempt import Attempt
from kviz.lessons.checks import check_step
from kviz.lessons.lesson_file import read_lesson
from kviz.lessons.open_step import OpenStep, Showing
from kviz.lessons.placeholders import paragraphs
from kviz.stage import markdown
from kviz.stage.node_text import elements, plain


def lesson_with(keys, head="format = 2"):
    return read_lesson("mine", f'{head}\ntitle = "T"\n[[step]]\ntitle = "S"\nsetup = {{ n = 80 }}\n{keys}')


def shown(source, head="format = 2"):
    [step] = lesson_with(f"text = {json.dumps(source)}", head).steps
    check_step(step)
    return paragraphs(step.text, Attempt.fresh(step))


def of_kind(kind, nodes):
    return [node for node in elements(nodes) if node["kind"] == kind]


def test_braces_are_placeholders_only_outside_mathematics():
    nodes = shown(r"$x^{n} + \mathbf{w}$ with {n} points")
    assert plain(nodes) == r"x^{n} + \mathbf{w} with 80 points"
    assert [node["formula"].is_displayed for node in of_kind("math", nodes)] == [False]


@pytest.mark.parametrize("source", ["$$a + b$$", "So\n$$\na\n+ b\n$$\nhere.", "- So $$a + b$$ here."])
def test_two_dollar_signs_display_a_formula(source):
    [node] = of_kind("math", shown(source))
    assert (node["formula"].source, node["formula"].is_displayed) == ("a + b", True)


def test_bold_lists_and_web_links():
    nodes = shown("**Key** idea\n\n- one\n- [two](https://example.org/a_b)\n\n1. first")
    assert [plain(node) for node in of_kind("span", nodes)] == ["Key"]
    assert [plain(node) for node in of_kind("bullets", nodes) + of_kind("numbered", nodes)] == [
        "one\ntwo",
        "first",
    ]
    assert [node["href"] for node in of_kind("anchor", nodes)] == ["https://example.org/a_b"]


@pytest.mark.parametrize(
    "source",
    ["<b>x</b> <img src=x onerror=y>", "[x](javascript:alert(1))", "<file:///a>", "$5 or $10", "&amp;"],
)
def test_html_other_links_and_prices_stay_text(source):
    assert shown(source) == [[source]]


def test_an_older_file_reads_as_it_was_typed():
    assert plain(shown("**a** $x^{n}$\n- b\tau", head="")) == "**a** $x^80$ - b au"


@settings(derandomize=True, max_examples=300)
@given(st.text("ab1 .)-+*_`$\\[]()<>:/!#&\n", max_size=20))
def test_an_escaped_text_reads_as_the_plain_one(source):
    read = markdown.paragraphs(markdown.escaped(source), lambda words: [words])
    assert " ".join(map(plain, read)).split() == source.split()


@pytest.mark.parametrize("command", ["tau", "frac12", "beta", "rho", "nu", "sigma", "upsilon"])
def test_a_backslash_that_toml_would_eat_gets_the_cure(command):
    with pytest.raises(KvizError, match=r"single quotes.*double each backslash"):
        lesson_with(f'text = "$\\{command}$"')
    for text in (f"'$\\{command}$'", f'"$\\\\{command}$"'):
        assert lesson_with(f"text = {text}").steps[0].formulas[0].source == f"\\{command}"


def test_a_new_line_is_no_eaten_backslash():
    assert lesson_with(r'text = "One.\n\nnew $$\nx\n$$"').steps[0].formulas[0].source == "x"


def test_a_formula_that_cannot_be_set_is_found_in_any_text():
    answers = r"""answer = [{ say = "a", right = true }, { say = "b", why = '$\frac{a$' }]"""
    with pytest.raises(KvizError, match="cannot be set"):
        check_step(lesson_with(f'question = "Q"\n{answers}').steps[0])


@pytest.mark.parametrize("head", ["format = 3", 'format = "2"', "format = true"])
def test_an_unknown_format_is_refused(head):
    with pytest.raises(KvizError, match="“format” must be 1 or 2"):
        lesson_with("", head)


def test_a_step_may_have_no_picture():
    source = 'title = "T"\nview = "thresholds.build"\nsetup.scores.source = "five"\n'
    source += '[[step]]\ntitle = "Summary"\nview = "none"\ntext = "Done."'
    lesson = read_lesson("mine", source)
    check_step(lesson.steps[0])
    scene = OpenStep(lesson, 1).scene(Attempt.fresh(lesson.steps[0]), Showing(is_presented=True))
    assert (list(scene.panels), plain(scene.controls)) == ([], "Done.")
    with pytest.raises(KvizError, match="no picture, so it cannot use “controls”"):
        read_lesson("mine", f'{source}\ncontrols = ["tau"]')


def test_an_answer_is_never_a_list():
    lesson = lesson_with('question = "How many?"\nanswer = [{ say = "0.", right = true }, { say = "- {n}" }]')
    scene = OpenStep(lesson, 1).scene(Attempt.fresh(lesson.steps[0]), Showing())
    assert [plain(node) for node in of_kind("button", scene.controls)] == ["(A) 0.", "(B) - 80"]


def test_a_simple_step_can_quote_a_number_that_is_under_more():
    step = 'view = "features.lift"\ntext = "{test_accuracy}"\nsimple = '
    [simple], [full] = (lesson_with(step + form, head="").steps for form in ("true", "false"))
    check_step(simple)
    assert "test_accuracy" not in Attempt.fresh(simple).readouts
    assert Attempt.fresh(simple).now("test_accuracy") == Attempt.fresh(full).now("test_accuracy") > 0


@pytest.mark.parametrize(
    ("source", "cure"),
    [
        (r"$\text{recall} = 95% \pm 3%$", r"Write \\% for a percent sign"),
        (r"A 2$\times$2 table has $n$ cells.", "Put the digits inside the formula"),
        (r"$\mathrm{AUC} = {auc:.2f}$", "Write it after the closing"),
    ],
)
def test_a_formula_that_would_be_garbled_gets_its_cure(source, cure):
    with pytest.raises(KvizError, match=cure):
        shown(source)


def test_a_numbered_list_goes_on_after_a_displayed_formula():
    assert [node["start"] for node in of_kind("numbered", shown("1. a\n\n$$x$$\n\n2. b"))] == [1, 2]


def test_a_question_keeps_its_id_when_its_lesson_changes_to_format_2():
    typed = r"1. The score lies in [0, 1], costs $5 and is *not* \tau."
    [old] = lesson_with(f"text = {json.dumps(typed)}", head="").steps
    [new] = lesson_with(f"text = '{markdown.escaped(typed)}'").steps
    assert new.text != old.text
    assert new.question_id == old.question_id


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("Take 10$^{-3}$ and then $C$", "^{-3}"),
        (r"σ=2$\sigma$", r"\sigma"),
        ("$n$2", "n"),
        (r"and so on ...$\alpha$", None),
        (r"`2$\times$2`", None),
        ("$5 or $10, or 5$ or 10$", None),
        ("$x^2$ and $2y$", None),
    ],
)
def test_a_digit_beside_a_formula_is_told_from_money(source, found):
    assert markdown.formula_beside_digit(source) == found
