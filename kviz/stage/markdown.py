"""Turns a text of format 2 into nodes: Markdown with $…$. No HTML is ever made, so raw HTML stays text."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from kviz.stage.nodes import anchor, bullets, math, numbered, span, stack, strong, text
from kviz.stage.protocol import Node
from kviz.stage.protocol.nodes import Latex

Words = Callable[[str], list[Node]]  # gives the nodes for a run of plain words


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Only a web address becomes a link. Any other stays text."""
        return bool(re.match("https?://", url, re.IGNORECASE))


_PARSER = _Parser("zero", {"maxNesting": 12})
_PARSER.enable(["list", "newline", "escape", "backticks", "emphasis", "link", "autolink"])
# With allow_digits off, "$5 or $10" is text.
_PARSER.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
_PARSER.disable("math_block")  # $$…$$ is found within its paragraph, so that words may follow it on its line
_DISPLAYED = re.compile(r"(?<!\\)\$\$.+?\$\$", re.DOTALL)
_IS_DISPLAYED = {"math_inline": False, "math_inline_double": True}


@lru_cache(maxsize=2048)
def tree(source: str) -> SyntaxTreeNode:
    """A displayed formula is first put on one line, because a line of it that starts with + is no list."""
    return SyntaxTreeNode(_PARSER.parse(_DISPLAYED.sub(lambda found: " ".join(found[0].split()), source)))


def paragraphs(source: str, words: Words) -> list[list[Node]]:
    """The parts of each paragraph. A list is a paragraph of one part."""
    return [_nodes(block, words) for block in tree(source).children]


def line(source: str, words: Words = lambda words: [words]) -> list[Node]:
    """The parts of one line, which is never a list."""
    return _nodes(SyntaxTreeNode(_PARSER.parseInline(source.strip())), words)


def _latex(part: SyntaxTreeNode) -> Latex:
    return Latex(" ".join(part.content.split()), is_displayed=_IS_DISPLAYED[part.type])


def _nodes(part: SyntaxTreeNode, words: Words) -> list[Node]:
    inside = [node for child in part.children for node in _nodes(child, words)]
    match part.type:
        case "text":
            return words(part.content)
        case "softbreak" | "hardbreak":
            return [" "]
        case "math_inline" | "math_inline_double":
            latex = _latex(part)
            return [math(latex.source, displayed=latex.is_displayed)]
        case "code_inline":
            return [span(part.content, tone="typed")]
        case "strong":
            return [strong(*inside)]
        case "em":
            return [span(*inside, tone="emphasis")]
        case "link":
            return [anchor(*inside, href=str(part.attrs["href"]))]
        case "list_item":
            return [stack(*(text(*_nodes(block, words)) for block in part.children))]
        case "bullet_list":
            return [bullets(*inside)]
        case "ordered_list":
            return [numbered(*inside, start=int(part.attrs.get("start", 1)))]
    return inside


def formulas(source: str) -> Iterator[Latex]:
    return (_latex(part) for part in tree(source).walk() if part.type in _IS_DISPLAYED)


def formula_beside_digit(source: str) -> str | None:
    """The first formula that is not read as one, because a digit touches its dollar sign, as in 10$^3$."""
    parts = re.sub(r"`[^`]*`|\\[\\$]", " ", _DISPLAYED.sub(" ", source)).split("$")
    for before, inside, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        is_money = not re.match(r"[\\^_{A-Za-z]", inside) or inside.endswith(" ")
        if not is_money and (before[-1:].isdigit() or after[:1].isdigit()):
            return inside
    return None


def plain_runs(source: str) -> Iterator[str]:
    """The runs of words that may hold placeholders: all but the mathematics and the code."""
    return (part.content for part in tree(source).walk() if part.type == "text")


def escaped(source: str) -> str:
    """A text of format 2 that reads as this text of format 1 does."""
    marked = re.sub(r"[\\$*`\[]|<(?=\S)|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", source)
    return re.sub(r"(?m)^(\s*\d*)((?<=\d)[.)]|(?<!\d)[-+])(?=\s|$)", r"\1\\\2", marked)


def as_typed(source: str) -> str:
    """The text of format 1 that `escaped` turns into this one or, if there is none, this one."""
    typed = re.sub(r"\\(.)", r"\1", source)
    return typed if escaped(typed) == source else source
