"""Changes some keys of a lesson's TOML. The other lines stay as their author wrote them, and so do comments.

It runs at every key that a teacher types. tomlkit, which also keeps comments, can take seconds over a lecture.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import tomli_w

_MARK = re.compile(
    r"""
      "{3} (?: [^\\] | \\. )*? "{3,5} | '{3} .*? '{3,5} | " (?: [^"\\] | \\. )*+ " | ' [^']*+ '
    | (?P<comment> \# [^\n]*+ ) | (?P<opening> [\[{] ) | (?P<closing> [\]}] ) | (?P<end> \n )
    """,
    re.VERBOSE | re.DOTALL,
)
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f]")  # all but the end of a line
_LINE_FOR_EACH_ITEM = ("goal", "watch")


class Statement(NamedTuple):
    text: str
    key: str | None = None  # the key of the lesson or the step that it belongs to. A comment has none
    is_in_table: bool = False  # it is a line such as [step.setup], or stands under one


Section = list[Statement]  # the top of the file, or one step
NEW_STEP: Section = [Statement("\n[[step]]\n", key="")]


def _statements(source: str) -> Iterator[str]:
    start = depth = 0
    for mark in _MARK.finditer(source):
        depth += (mark.lastgroup == "opening") - (mark.lastgroup == "closing")
        if mark.lastgroup == "end" and not depth:
            yield source[start : mark.end()]
            start = mark.end()


def sections(source: str) -> list[Section]:
    """The top of a valid file, and then each [[step]] with the comments above it."""
    found: list[Section] = [[]]
    section, table = found[0], None
    for text in _statements(source.replace("\r\n", "\n").removesuffix("\n") + "\n" if source else ""):
        key, value = next(iter(tomllib.loads(text).items()), (None, None))
        if text.lstrip().startswith("["):
            if key != "step":
                section, table = found[0], key
            elif isinstance(value, dict):
                section, table = found[-1], next(iter(value), None)
            else:
                section, table, key = _taken_comments(section), None, ""
                found.append(section)
        section.append(Statement(text) if key is None else Statement(text, table or key, bool(table)))
    return found


def _taken_comments(section: Section) -> Section:
    """Takes out the comments at its end, except those that an empty line sets apart from what follows."""
    start = max((n + 1 for n, statement in enumerate(section) if statement.key is not None), default=0)
    start = next((n for n in range(start, len(section)) if not section[n].text.strip()), start)
    taken, section[start:] = section[start:], []
    return taken


def revised(section: Section, before: dict[str, Any], after: dict[str, Any], order: Sequence[str]) -> str:
    """The text of a section that held `before`, once it holds `after`. A new key takes its place in `order`."""
    kept = list(section)
    for key in {**before, **after}:
        if repr(before.get(key)) == repr(after.get(key)):
            continue
        own = [statement for statement in kept if statement.key == key]
        place = kept.index(own[0]) if own and not own[0].is_in_table else _place_for(key, kept, order)
        marks = (mark for statement in own for mark in _MARK.finditer(statement.text))
        comments = "".join(f"{mark['comment']}\n" for mark in marks if mark["comment"])
        new = Statement(comments + (_assignment(key, after[key]) if key in after else ""), key)
        kept = [*kept[:place], new, *(statement for statement in kept[place:] if statement.key != key)]
    return "".join(statement.text for statement in kept)


def _place_for(key: str, section: Section, order: Sequence[str]) -> int:
    """After the keys that come earlier. That is above any table, which would otherwise take the key in."""
    earlier = {"", *(order[: order.index(key)] if key in order else order)}
    after = [n + 1 for n, one in enumerate(section) if one.key in earlier and not one.is_in_table]
    first = next((n for n, one in enumerate(section) if one.key is not None), len(section))
    return max(after, default=first)


def _assignment(key: str, value: Any) -> str:
    if key in _LINE_FOR_EACH_ITEM and isinstance(value, dict) and value:
        return "".join(f"{key}.{_key(name)} = {_value(item)}\n" for name, item in value.items())
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return f"{_key(key)} = [\n" + "".join(f"  {_value(item)},\n" for item in value) + "]\n"
    return f"{_key(key)} = {_value(value)}\n"


def _value(value: Any) -> str:
    if isinstance(value, str):
        return _string(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(name)} = {_value(item)}" for name, item in value.items()) + " }"
    return tomli_w.dumps({"x": value}).removeprefix("x = ").strip()


def _key(name: str) -> str:
    if _BARE_KEY.fullmatch(name):
        return name
    is_plain = _wants_single_quotes(name) and not set(name) & set("'\n")
    return f"'{name}'" if is_plain else '"' + _escaped(name).replace("\n", r"\u000a") + '"'


def _string(text: str) -> str:
    """Single quotes let a formula keep its backslashes as they were typed."""
    new_line = "\n" if "\n" in text else ""
    if _wants_single_quotes(text) and "'''" not in text:
        quotes = "'''" if new_line or "'" in text else "'"
    else:
        quotes, text = '"""' if new_line else '"', _escaped(text)
    return quotes + new_line + text + quotes


def _wants_single_quotes(text: str) -> bool:
    return bool(set(text) & set('\\"')) and not _CONTROL.search(text)


def _escaped(text: str) -> str:
    r"""It never writes \t or \n, which format 2 would take for the start of \tau or \nu."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", re.sub(r'[\\"]', r"\\\g<0>", text))
