"""Parses a lesson's text, after a check of its length and its nesting. Nothing else may parse that text first.

The time and the memory that a TOML parser takes grow with the square of the number of parts in a key.
"""

import re
import textwrap
import tomllib
from typing import Any

from kviz.errors import KvizError
from kviz.experiment.cache import cached

MAX_CHARACTERS = 150_000
MAX_DEPTH = 10  # the parts of one key, and the brackets that are open at once
_MAX_REASON = 200  # characters of the parser's message, which may quote a key
# Strings and comments are matched whole, even if they never end, so that the marks in them do not count.
_TOKEN = re.compile(
    r"""
      "{3} (?: [^"\\] | \\. | "(?!"") )*+ "{0,5}
    | '{3} (?: [^'] | '(?!'') )*+ '{0,5}
    | " (?: [^"\\\n] | \\. )*+ "?
    | ' [^'\n]*+ '?
    | \# [^\n]*+
    | (?P<dot> \. ) | (?P<opening> [\[{] ) | (?P<closing> [\]}] ) | (?P<separator> [=,\n] )
    """,
    re.VERBOSE | re.DOTALL,
)
# In double quotes, TOML reads the start of these LaTeX commands as a tab, a new line or another control character.
_EATEN = re.compile(
    r"\\\\|(?P<command>\\(?:[bfrt][a-zA-Z]+|n(?:u|eq?|eg|abla|ot|otin|i|mid|[lg]eq|ewline)(?![a-zA-Z])))"
)
_BACKSLASH_CURE = (
    "Put a text that has a backslash in single quotes, as in text = '$\\tau$', or double each backslash."
)


def check_backslashes(source: str) -> None:
    """Raises if a text in double quotes holds a LaTeX command that TOML has silently changed."""
    for token in _TOKEN.finditer(source):
        for found in _EATEN.finditer(token[0]) if token[0].startswith('"') else ():
            if found["command"]:
                line = source.count("\n", 0, token.start() + found.start()) + 1
                raise KvizError(
                    f"Line {line} has {found[0][:40]} in double quotes, where TOML reads {found[0][:2]} as a "
                    f"control character. {_BACKSLASH_CURE}"
                )


def check_bounds(source: str) -> None:
    if len(source) > MAX_CHARACTERS:
        raise KvizError(f"A lesson may have {MAX_CHARACTERS:,} characters. Split this one in two.")
    parts, brackets = 1, 0
    for token in _TOKEN.finditer(source):
        match token.lastgroup:
            case "dot":
                parts += 1
            case "separator":
                parts = 1
            case "opening":
                brackets += 1
            case "closing":
                brackets -= 1
        if max(parts, brackets) > MAX_DEPTH:
            line = source.count("\n", 0, token.start()) + 1
            raise KvizError(
                f"Line {line} is nested too deeply. A key may have {MAX_DEPTH} parts, "
                f"and {MAX_DEPTH} brackets may be open at once."
            )


@cached
def parse_toml(source: str) -> dict[str, Any]:
    """The table is shared, so copy it before any change."""
    check_bounds(source)
    try:
        return tomllib.loads(source)
    except ValueError as error:
        reason = textwrap.shorten(str(error), _MAX_REASON, placeholder="…")
        cure = f" {_BACKSLASH_CURE}" if re.match("Unescaped|Invalid hex", reason) else ""
        raise KvizError(f"{_place_of(error, source)} is not valid TOML: {reason}.{cure}") from error


def _place_of(error: Exception, source: str) -> str:
    """The step that holds the line which tomllib's message ends with."""
    line = str(error).rpartition("(at line ")[2].partition(",")[0]
    before = source.split("\n")[: int(line) if line.isdecimal() else None]
    number = sum(text.strip().startswith("[[step]]") for text in before)
    return f"Step {number}" if number else "It"
