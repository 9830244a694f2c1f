"""A lesson's length and nesting are checked before any parser reads it, whichever way it comes in."""

import tomllib

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from kviz.errors import KvizError
from kviz.experiment.packed_data import to_fragment
from kviz.experiment.userdata import File
from kviz.lessons import library
from kviz.lessons.bounded_toml import MAX_CHARACTERS, check_bounds, parse_toml
from kviz.lessons.data_contents import describe_contents
from kviz.lessons.draft import Draft
from kviz.lessons.incoming import import_lessons
from kviz.recording.command import find_lessons
from kviz.shell import work_file
from tests.helpers import work_with
from tests.lessons.student import Student

SOUND = 'title = "A"\n[[step]]\nid = "b"\ntitle = "B"\n'
DEEP_KEY = "setup" + ".a" * 10 + " = 1"
DEEP = SOUND + DEEP_KEY
SLOT = library.slot_of("a")
MARKS = st.lists(st.sampled_from([*"\"'\\#\n=,", '"""', "'''", "." * 11, "[" * 11, "{" * 11])).map("".join)


@pytest.mark.parametrize(
    "line",
    [
        DEEP_KEY,
        "a" + " . \"=\".','" * 5 + " = 1",
        "[a" + ".a" * 10 + "]",
        "[[a" + ".a" * 10 + "]]",
        "a = " + "{a = " * 11,
        "a = " + "[ # ]\n" * 11,
        f'a = {{b = """x"""", {DEEP_KEY}}}',
        f"a = {{b = '''x'''', c = '\\', {DEEP_KEY}}}",
    ],
    ids=range(8),
)
def test_each_kind_of_nesting_is_refused(line):
    with pytest.raises(KvizError, match="nested too deeply"):
        parse_toml(SOUND + line)


@given(MARKS, st.booleans())
def test_marks_in_texts_and_comments_do_not_count_and_hide_nothing(words, is_multiline):
    table = {words: words, "numbers": [0.5] * 11}
    source = f"# {words!r}\n" + tomli_w.dumps(table, multiline_strings=is_multiline)
    assert parse_toml(source) == table
    with pytest.raises(KvizError, match="nested too deeply"):
        check_bounds(source + DEEP_KEY)


def test_no_way_in_parses_a_deep_lesson(monkeypatch, tmp_path):
    def guarded(parse):
        return lambda source: pytest.fail("It was parsed.") if DEEP_KEY in source else parse(source)

    monkeypatch.setattr(tomllib, "loads", guarded(tomllib.loads))
    cause = "is nested too deeply"
    assert cause in Student().upload("a.toml", DEEP).notices
    linked = Student().act("fragment", to_fragment({SLOT: DEEP}))
    saved = work_file.write(work_with(), {SLOT: DEEP, library.slot_of("b"): SOUND})
    opened = Student().upload("w.kviz.json", saved, "open")
    for student, names in ((linked, []), (opened, ["b"])):
        assert cause in student.reply["patches"][0]["message"]
        assert library.loaded_names(student.data) == names
    for is_edited in (False, True):
        assert cause in Student({SLOT: DEEP}, lesson="a", edit=is_edited).page
    holder = Student({SLOT: DEEP})
    assert cause in holder.act("lecture.rename", ["a", "New"]).notices
    assert bytes(holder.act("lecture.download", "a").reply["patches"][0]["download"]["content"]).endswith(
        DEEP.encode()
    )
    (tmp_path / "a.toml").write_text(DEEP)
    with pytest.raises(KvizError, match=cause):
        find_lessons([str(tmp_path / "a.toml")])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (SOUND + f"[step.setup.{'a' * 201}]\nb = 1", "limit of 200"),
        (SOUND + "".join(f"setup.a{n} = 1\n" for n in range(301)), "300 settings"),
        ("step = [" + "{}," * 41 + "]", "40 steps"),
        (f"[{'a' * 5000}]\n" * 2, "not valid TOML"),
    ],
    ids=range(4),
)
def test_a_draft_past_a_limit_gets_a_short_message(source, cause):
    with pytest.raises(KvizError, match=cause) as refusal:
        Draft.open("a", {SLOT: source})
    assert len(str(refusal.value)) < 300


@pytest.mark.parametrize(
    ("source", "action", "value", "cause"),
    [
        (SOUND.ljust(MAX_CHARACTERS, "#"), "lecture.rename", ["a", "Longer"], "150,000 characters"),
        (SOUND, "edit.set", ["a", "b", "panels", [[[[[[[[[[[1]]]]]]]]]]]], "nested too deeply"),
        (SOUND, "edit.answer", ["a", "b", 24, "Yes"], "24 answers"),
    ],
    ids=range(3),
)
def test_an_edit_past_a_limit_leaves_the_lecture_as_it_was(source, action, value, cause):
    teacher = Student({SLOT: source}).act(action, value)
    assert cause in teacher.notices
    assert teacher.data == {SLOT: source}


def test_too_many_lessons_or_a_long_name_are_not_imported():
    with pytest.raises(KvizError, match="2,000 lessons"):
        import_lessons({library.slot_of(str(n)): SOUND for n in range(2001)}, {})
    assert import_lessons({library.slot_of("a" * 61): SOUND}, {}).data == {}


def test_a_lesson_in_a_step_s_data_is_not_unpacked():
    inner = f"# {to_fragment({'file': File('inner.csv', b'1')})}"
    outer = f"{SOUND}# {to_fragment({SLOT: inner})}"
    assert describe_contents({SLOT: outer}) == "It holds the lecture “A” and a lecture."
