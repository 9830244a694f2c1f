"""Sets LaTeX as outlines with ziamath, so that a browser needs no font and no script for mathematics."""

import re
import threading
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from xml.etree import ElementTree

import ziamath
from ziamath.tex import tex2mml
from ziamath.zmath import loadedfonts

from kviz.data.wording import quoted
from kviz.errors import KvizError
from kviz.stage.protocol.nodes import Latex, Outlines

UNITS = 250  # to one em. web/formulas.js has the same number
MAX_CHARACTERS = 600
MAX_WORK = 4000  # ziamath lays out each row twice, so its time doubles with every level of nesting
MAX_TOGETHER, MAX_WORK_TOGETHER = 60, 10_000  # on one screen. That is about a second of work
MAX_LENGTH = 100  # of a space or a rule, in any unit
MAX_WIDTH, MAX_HEIGHT = 60, 30  # em
_DEFINITION = re.compile(r"\\((re)?new(command|environment)|[egx]?def|let|DeclareMathOperator)(?![a-zA-Z])")
_DECIMAL = re.compile(r"\d+\.\d+")
_ROWS = ("mrow", "mtd", "msqrt", "menclose", "mpadded", "mphantom")
_OPENING = set("([{⟨,=<>≤≥≈×⋅")  # a sign that follows one of these belongs to its number
_LINE_FORMS = {
    "mfrac": "({}/{})",
    "msup": "{}^{}",
    "msub": "{}_{} ",
    "munder": "{}_{} ",
    "msubsup": "{}_{}^{} ",
    "munderover": "{}_{}^{} ",
}
_SPLIT = "Split it into several smaller formulas."
_CHECK = "Check that each {, \\left and \\begin has its partner, and that no argument is missing."
_FONT_FILE = threading.Lock()  # ziamath reads its font through one open file

ziamath.config.svg2 = False  # it then writes every glyph as a path, in its place
ziamath.config.precision = 1


@lru_cache(maxsize=1024)
def typeset(latex: Latex) -> Outlines:
    """A formula that cannot be set has a `fault` that says how to mend it, and no outlines."""
    try:
        with _FONT_FILE:
            return _formula(latex, ziamath.Math(_checked_mathml(latex), size=UNITS).svgxml())
    except KvizError as error:
        reason = str(error)
    except Exception:  # the parser and the layout raise many kinds, all for malformed input
        reason = _CHECK
    fault = f"The formula {quoted(latex.source)} cannot be set. {reason}"
    return Outlines(source=latex.source, is_displayed=latex.is_displayed, fault=fault)


def check_amount(formulas: Sequence[Latex]) -> None:
    """Raises if setting all of these would hold up the server, as anyone's link could ask it to."""
    if len(formulas) > MAX_TOGETHER or sum(map(_work_for, formulas)) > MAX_WORK_TOGETHER:
        raise KvizError(
            f"It has too much mathematics: more than {MAX_TOGETHER} formulas, or many that are nested deeply. "
            "Split it in two."
        )


@lru_cache(maxsize=1024)
def _work_for(latex: Latex) -> int:
    try:
        return _work(_checked_mathml(latex))
    except Exception:  # it will not be set
        return 0


def _checked_mathml(latex: Latex) -> ElementTree.Element:
    source = latex.source
    if len(source) > MAX_CHARACTERS:
        raise KvizError(f"It is too large: a formula may have {MAX_CHARACTERS} characters. {_SPLIT}")
    if _DEFINITION.search(source):
        raise KvizError("A formula cannot define a command. Write the command's meaning in its place.")
    unescaped = re.sub(r"\\.", "", source)
    if unescaped.count("{") != unescaped.count("}"):
        raise KvizError(_CHECK)
    if "%" in unescaped:
        raise KvizError(r"Write \% for a percent sign. A formula cannot hold a comment.")
    mathml = tex2mml(source, inline=not latex.is_displayed)
    if "<mi>&</mi>" in mathml:
        raise KvizError(r"Use & only between \begin{aligned} and \end{aligned}, or in a matrix.")
    tree = ElementTree.fromstring(mathml)
    _mend_operators(tree)
    _check_symbols(tree)
    if _work(tree) > MAX_WORK:
        raise KvizError(f"It is too large, or nested too deeply. {_SPLIT}")
    lengths = (text for part in tree.iter() for name, text in part.items() if not name.startswith("math"))
    if any(float(number) > MAX_LENGTH for text in lengths for number in re.findall(r"\d+\.?\d*", text)):
        raise KvizError(f"A space or a rule in it is too large. Use a length below {MAX_LENGTH}.")
    return tree


def _mend_operators(tree: ElementTree.Element) -> None:
    r"""The converter leaves the delimiter in \Big\| as it was typed, and spaces the sign of -1 as a subtraction."""
    for parent in tree.iter():
        for before, part in pairwise([None, *parent]):
            if part is None or _tag(part) != "mo" or not part.text:
                continue
            if part.text.startswith("\\") and len(part.text) > 1:
                part.text = "".join(ElementTree.fromstring(tex2mml(part.text)).itertext())
            follows_operator = before is not None and _tag(before) == "mo" and before.text in _OPENING
            if part.text in ("+", "−", "±") and follows_operator:
                part.set("form", "prefix")


def _tag(part: ElementTree.Element) -> str:
    return part.tag.rpartition("}")[2]


def as_text(latex: Latex) -> str:
    """The formula on one line of ordinary characters, for a place that cannot show outlines."""
    return _one_line(_checked_mathml(latex)).replace("^′", "′")


def _one_line(part: ElementTree.Element) -> str:
    inside, form = [_one_line(child) for child in part], _LINE_FORMS.get(_tag(part))
    if form:
        return form.format(*(one if re.fullmatch(r"[\d.]+|[^\W_]+|.", one) else f"({one})" for one in inside))
    words = (part.text or "") + ("; " if _tag(part) == "mtable" else "").join(inside)
    if _tag(part) == "msqrt":
        return f"√({words})"
    return f" {words} " if _tag(part) == "mspace" or (_tag(part) == "mo" and words in "=≥≤≈+") else words


def _check_symbols(tree: ElementTree.Element) -> None:
    """Without this, an unknown command is printed as typed, and a letter that the font lacks as a box."""
    for words in tree.itertext():
        if unknown := re.search(r"\\[a-zA-Z]+", words):
            raise KvizError(f"{unknown[0]} is not a known command. Check its spelling.")
        for letter in "".join(words.split()):
            if not loadedfonts["default"].glyphindex(letter):
                raise KvizError(
                    f"The font for formulas has no {quoted(letter)}. Write it outside the dollar signs."
                )


def _work(part: ElementTree.Element) -> int:
    return 1 + sum(map(_work, part)) * (2 if part.tag.endswith(_ROWS) else 1)


def _formula(latex: Latex, svg: ElementTree.Element) -> Outlines:
    left, top, width, height = map(float, svg.attrib["viewBox"].split())
    if width > MAX_WIDTH * UNITS or height > MAX_HEIGHT * UNITS:
        raise KvizError(rf"It is too large for a screen. {_SPLIT}")
    shapes = [shape for shape in svg.iter() if shape.tag in ("path", "rect")]
    filled = [shape for shape in shapes if "stroke" not in shape.attrib]
    return Outlines(
        source=latex.source,
        is_displayed=latex.is_displayed,
        box=(left, top, width, height),
        glyphs=_outline([shape for shape in filled if shape.tag == "path"]),
        bars=_outline([shape for shape in filled if shape.tag == "rect" and shape.get("fill") == "black"]),
        lines=_outline([shape for shape in shapes if "stroke" in shape.attrib]),
    )


def _outline(shapes: list[ElementTree.Element]) -> str:
    """One SVG path for them all, in whole units."""
    path = "".join(
        shape.get("d") or "M {x} {y} h {width} v {height} h -{width} Z".format_map(shape.attrib)
        for shape in shapes
        if shape.tag == "rect" or shape.get("d")
    )
    return re.sub(r" ?([A-Za-z]) ?", r"\1", _DECIMAL.sub(lambda found: str(round(float(found[0]))), path))
