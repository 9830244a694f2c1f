"""The Moodle file, read and marked by the rules of Moodle's importer and of its numerical question."""

import errno
import html
import os
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers import expat

import pytest

from kviz import cli
from kviz.experiment import jobs
from kviz.practice import moodle
from kviz.practice.kind import different_variants
from kviz.practice.kinds import KINDS, NUMERICAL
from kviz.practice.moodle import as_html, build_export
from kviz.practice.problem import Slip
from kviz.stage.markdown import formulas


def imported(content):
    """The questions. Like Moodle's parser, this one drops each run of characters that is only blanks."""
    builder, parser = ElementTree.TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = lambda run: run.strip() and builder.data(run)
    parser.Parse(content, True)
    return builder.close().findall("question")


def marked(question, typed):
    """Moodle's percentage and feedback for a typed number: those of the first answer that it matches."""
    for answer in question.findall("answer"):
        number, tolerance = answer.findtext("text"), float(answer.findtext("tolerance"))
        if number != "*":
            assert re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", number)
            reach = tolerance + 1e-14 * max(tolerance, abs(float(number)), 1e-14)
        if number == "*" or float(number) - reach <= float(typed) <= float(number) + reach:
            return answer.get("fraction"), answer.findtext("feedback/text")
    return None


def exported(*names, count):
    return imported(jobs.result(build_export, names, count).content)


@pytest.fixture
def export_of(monkeypatch):
    """Exports a kind that has a single problem: a usual one, with these changes."""

    def export(count=1, title="Odd", **changes):
        problem = replace(KINDS["precision"].variant(1), **changes)
        kind = replace(KINDS["precision"], title=title, draw=lambda random: {}, solve=lambda: problem)
        monkeypatch.setitem(NUMERICAL, "odd", kind)
        return list(build_export(["odd"], count))[-1][1]

    return export


@pytest.mark.parametrize("name", NUMERICAL)
def test_moodle_marks_the_answer_each_slip_and_any_other_number(name):
    category, *questions = exported(name, count=8)
    assert category.get("type") == "category"
    assert category.findtext("category/text").startswith("$course$/top/kviz/")
    assert len({question.findtext("questiontext/text") for question in questions}) == 8
    for question in questions:
        problem = KINDS[name].variant(int(re.search(r"seed (\d+)", question.findtext("name/text"))[1]))
        assert question.get("type") == "numerical"
        assert not problem.choices
        asked, solution = (question.findtext(f"{tag}/text") for tag in ("questiontext", "generalfeedback"))
        assert asked.startswith(as_html(problem.text) + as_html(problem.question))
        assert problem.precision in asked
        assert "Do not type a fraction" in asked
        assert solution == as_html(problem.solution)
        for share in (-0.99, 0, 0.99):
            assert marked(question, f"{problem.answer + share * problem.tolerance:.8f}")[0] == "100"
        assert marked(question, problem.answer + 1.01 * problem.tolerance + 1e-6)[0] == "0"
        for slip in problem.slips:
            assert marked(question, f"{slip.value:.8f}") == ("0", as_html(slip.why))
        assert marked(question, 987654321) == ("0", "<p>That is not right.</p>")


@pytest.mark.parametrize("name", NUMERICAL)
def test_moodles_filter_finds_every_formula_and_harms_no_tag(name):
    for problem in different_variants(KINDS[name], 4).values():
        for source in (problem.text, problem.question, problem.solution, *(one.why for one in problem.slips)):
            page = as_html(source)
            found = [a or b for a, b in re.findall(r"\\\((.+?)\\\)|\\\[(.+?)\\\]", page, re.DOTALL)]
            assert [" ".join(html.unescape(one).split()) for one in found] == [
                latex.source for latex in formulas(source)
            ]
            assert "$" not in page
            assert not re.search(r"\{[^}]*[<>][^}]*\}", page)  # the filter would escape that tag
            assert "_____" not in page  # Moodle would put the box for the answer there


def test_the_categories_differ_and_their_names_survive_the_import():
    categories = [one.findtext("category/text") for one in exported(*NUMERICAL, count=1)[::2]]
    assert len(set(categories)) == len(NUMERICAL)
    assert not re.search("[<>]", "".join(categories))  # Moodle strips from a name what looks like a tag


def test_markup_and_special_characters_survive_the_import(export_of):
    source = "**a** *b* <i> & ]]> τ $x_1 < y_1 * z_2 * 3$\n\n- $$a & b \\\\ c$$"
    category, question = imported(export_of(text=source, title="TP/FP").content)
    assert category.findtext("category/text").endswith("/TP//FP")
    assert question.findtext("questiontext/text").startswith(
        r"<p><strong>a</strong> <em>b</em> &lt;i&gt; &amp; ]]&gt; τ \(x_1 &lt; y_1 * z_2 * 3\)</p>"
        r" <ul> <li>\[a &amp; b \\ c\]</li> </ul>"
    )


@pytest.mark.parametrize(
    ("answer", "tolerance", "typed"),
    [
        (0.1 + 0.2 - 0.3, 0, "0"),
        (-1e-17, 0, "0"),
        (-1.5, 0, "-1.5"),
        (2e-5, 0, "0.00002"),
        (0.125, 0.005, "0.13"),
    ],
)
def test_a_float_is_written_so_that_the_number_on_paper_is_right(export_of, answer, tolerance, typed):
    _, question = imported(export_of(answer=answer, tolerance=tolerance, slips=[Slip(7, "No.")]).content)
    assert marked(question, typed)[0] == "100"


def test_a_kind_with_too_few_variants_repeats_none_and_says_so(export_of):
    export = export_of(count=3)
    assert len(imported(export.content)) == 2
    assert "only 1 different variant of “Odd”" in export.description


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(line):
    cli.main(["practice", *line.split()])


def failure(line, capsys):
    with pytest.raises(SystemExit) as stopped:
        run(line)
    assert stopped.value.code
    return f"{stopped.value.code} {capsys.readouterr().err}"


def test_the_command_writes_every_kind_and_replaces_its_own_file(folder, capsys):
    run("a.xml --variants 1")
    assert len(imported(Path("a.xml").read_bytes())) == 2 * len(NUMERICAL)
    Path("a.xml").chmod(0o600)
    Path("link.xml").symlink_to("a.xml")
    run("link.xml precision --variants 3 precision")
    assert Path("a.xml").read_bytes() == jobs.result(build_export, ["precision"], 3).content
    assert Path("a.xml").stat().st_mode & 0o777 == 0o600
    assert "3 questions of 1 kind" in capsys.readouterr().out
    assert sorted(os.listdir()) == ["a.xml", "link.xml"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("precision", "end its name with .xml"),
        (
            "a.xml nonsense",
            f"“nonsense” is not a kind of problem. Choose from these kinds: {', '.join(NUMERICAL)}.",
        ),
        ("a.xml looks", "“looks” is solved by eye"),
        ("a.xml --variants 0", "from 1 to 100"),
        ("a.xml --variants 101", "from 1 to 100"),
        ("a.xml --variants many", "invalid int value"),
        ("missing/a.xml precision", "Cannot write missing/a.xml"),
        ("folder.xml precision", "is not a file"),
        ("theirs.xml precision", "kviz did not write it"),
    ],
)
def test_bad_arguments_get_a_message_and_change_nothing(folder, capsys, monkeypatch, line, words):
    monkeypatch.setitem(moodle.KINDS, "looks", replace(KINDS["precision"], inputs=()))
    Path("folder.xml").mkdir()
    Path("theirs.xml").write_text("<quiz/>")
    assert words in failure(line, capsys)
    assert sorted(os.listdir()) == ["folder.xml", "theirs.xml"]
    assert Path("theirs.xml").read_text() == "<quiz/>"


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (OSError(errno.ENOSPC, "No space left"), "Cannot write a.xml: No space left"),
        (KeyboardInterrupt, "Stopped"),
    ],
)
def test_a_failure_leaves_the_earlier_file_whole(folder, capsys, monkeypatch, error, words):
    def fail(descriptor):
        raise error

    run("a.xml precision --variants 1")
    earlier = Path("a.xml").read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    assert words in failure("a.xml precision --variants 2", capsys)
    assert (os.listdir(), Path("a.xml").read_bytes()) == (["a.xml"], earlier)
