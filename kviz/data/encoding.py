"""From bytes to text."""

import codecs
import re
import unicodedata

from kviz.data.wording import named, quoted
from kviz.errors import ChoiceNeeded, KvizError

_CODECS = {
    "UTF-8": "utf-8",
    "UTF-16": "utf-16",
    "Shift-JIS": "cp932",
    "GBK": "gb18030",
    "Big5": "cp950",
    "EUC-KR": "cp949",
    "Windows-1252": "cp1252",
    "Windows-1251": "cp1251",
    "Mac Roman": "mac-roman",
}
ENCODINGS = tuple(_CODECS)

# Each standard keeps its everyday characters and punctuation together, in these ranges of codes.
_EVERYDAY = {
    "Shift-JIS": ((0x8140, 0x83D6), (0x889F, 0x9872)),
    "GBK": ((0xA1A1, 0xA3FE), (0xB0A1, 0xD7F9)),
    "Big5": ((0xA140, 0xA2CE), (0xA440, 0xC67E)),
    "EUC-KR": ((0xA1A1, 0xA3FE), (0xB0A1, 0xC8FE)),
}
# In western text, characters outside ASCII come one or two at a time: as signs, or within a word.
_WESTERN = re.compile(
    r"(?<![^\x00-\x7f])"
    r"(?:(?<=[A-Z])[À-ÿŒœŠšŽž]{1,2}|(?<=[a-z])[ß-ÿœšž×]{1,2}"
    r"|[À-ÞŒŠŽ]?[ß-ÿœšž](?=[A-Za-z])|[À-ÞŒŠŽ](?=[A-Za-z]{2})"
    r"|[à€£°²³µ±×–—‘’“”…\xa0]{1,2})"
    r"(?![^\x00-\x7f])"
)
# Cyrillic letters make whole words, with a capital at most at the start, or in capitals throughout.
_CYRILLIC = re.compile(r"(?<![^\W\d_])(?:[А-ЯЁІЇЄ]?[а-яёіїє]+|[А-ЯЁІЇЄ]+)(?![^\W\d_])|№")
# Syllables with a doubled first consonant or a rare last one. Chinese bytes read as Korean have many.
_RARE_HANGUL = re.compile(
    "[\u1101\u1104\u1108\u110a\u110d\u11a9\u11aa\u11ac-\u11ae\u11b0-\u11b6\u11bb\u11bd-\u11c2]"
)
_LETTERS_ON_A_MAC = re.compile(rb"[\x80-\x9f]")
_FOREIGN = re.compile(r"[^\x00-\x7f]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
_SAMPLE = 50_000  # characters that are judged


def decode(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, with \\n for every line end, and the name of its encoding."""
    name = _guess(content) if encoding is None else _known(encoding)
    try:
        text = content.decode(_utf16_codec(content) if name == "UTF-16" else _CODECS[name])
    except UnicodeError as error:
        raise KvizError(
            f"The file is not valid {name} text. Choose another encoding, or save it again as CSV in UTF-8."
        ) from error
    text = text.replace("\ufeff", "").rstrip("\x00\x1a")
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise KvizError(
            f"Line {line} holds a control character, so the file is damaged or is not {name} text. "
            "Remove it, or save the table again as CSV."
        )
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n"), name


def _known(encoding: str) -> str:
    """The entry of ENCODINGS that is meant, under any of Python's names for it."""
    for name, codec in _CODECS.items():
        try:
            if codecs.lookup(encoding).name.removesuffix("-sig") in (codecs.lookup(name).name, codec):
                return name
        except (LookupError, ValueError):
            break
    raise KvizError(f"The encoding {quoted(encoding)} is not known. Choose from {named(ENCODINGS)}.")


def _utf16_codec(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-16-be" if content[::2].count(0) > content[1::2].count(0) else "utf-16-le"


def _guess(content: bytes) -> str:
    head = content.rstrip(b"\0")[:4096]
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "UTF-16"
    # In UTF-16, every digit and separator has a zero byte, always on the same side.
    if abs(head[::2].count(0) - head[1::2].count(0)) > len(head) / 10:
        return "UTF-16"
    lenient = content.decode("utf-8", errors="replace")
    damaged = lenient.count("\ufffd")
    if not damaged or head.startswith(codecs.BOM_UTF8) or 10 * damaged < len(_FOREIGN.findall(lenient)):
        return "UTF-8"

    scores = {}
    for name in (*_EVERYDAY, "Windows-1252", "Windows-1251", "Mac Roman"):
        try:
            scores[name] = _plausibility(content.decode(_CODECS[name]), name)
        except UnicodeError:
            continue
    could_be_mac = scores["Mac Roman"] == 1 and _LETTERS_ON_A_MAC.search(content)
    if scores.get("Windows-1252") == 1 and not could_be_mac:
        return "Windows-1252"
    highest = max(scores.values())
    best = [name for name, score in scores.items() if score > highest - 0.1 or highest < 0.5]
    # GBK often passes for Big5, but the reverse is true of only a few characters in a row.
    if best == ["GBK", "Big5"] and len(set(_FOREIGN.findall(content.decode(_CODECS["GBK"])))) > 2:
        return "GBK"
    if len(best) > 1:
        raise ChoiceNeeded("Which encoding was the file saved in?", "encoding", best)
    return best[0]


def _plausibility(text: str, name: str) -> float:
    """The share of the characters outside ASCII that writers in this encoding use every day."""
    if _CONTROL.search(text.rstrip("\x00\x1a")):
        raise _not_text()
    sample = "\n".join(dict.fromkeys(line for line in text.split("\n") if not line.isascii()))[:_SAMPLE]
    foreign = _FOREIGN.findall(sample)
    if name not in _EVERYDAY:
        usual = _CYRILLIC if name == "Windows-1251" else _WESTERN
        return sum(map(len, usual.findall(sample))) / max(len(foreign), 1)
    if name == "EUC-KR" and _is_odd_korean(set(foreign)):
        return 0
    codes = [int.from_bytes(character.encode(_CODECS[name], "replace")) for character in foreign]
    everyday = sum(
        any(low <= code <= high for low, high in _EVERYDAY[name])
        and (name not in ("GBK", "EUC-KR") or code % 256 > 0xA0)
        for code in codes
    )
    return everyday / max(len(codes), 1)


def _is_odd_korean(characters: set[str]) -> bool:
    rare = sum(bool(_RARE_HANGUL.search(unicodedata.normalize("NFD", letter))) for letter in characters)
    return len(characters) > 2 and rare > 0.6 * len(characters)


def _not_text() -> KvizError:
    return KvizError(
        "The file is damaged, or is not text, an xlsx workbook, a MATLAB file or a NumPy file. "
        "Save the table as CSV in UTF-8."
    )
