"""From bytes to text."""

import codecs
import re

from kviz.data.wording import named, quoted
from kviz.errors import KvizError

# Each name on screen, with Python's codec. UTF-16 has one for each order of its bytes.
_CODECS = {
    "UTF-8": ("utf-8", "utf-8-sig", "ascii"),
    "UTF-16": ("utf-16", "utf-16-le", "utf-16-be"),
    "Shift-JIS": ("cp932",),
    "GBK": ("gb18030",),
    "Big5": ("cp950", "big5hkscs"),
    "EUC-KR": ("cp949",),
    "Windows-1250": ("cp1250",),  # Central European
    "Windows-1251": ("cp1251",),  # Cyrillic
    "Windows-1252": ("cp1252",),  # Western European
    "Windows-1253": ("cp1253",),  # Greek
    "Windows-1254": ("cp1254",),  # Turkish
    "Windows-1255": ("cp1255",),  # Hebrew
    "Windows-1256": ("cp1256",),  # Arabic
    "Windows-1257": ("cp1257",),  # Baltic
    "Mac Roman": ("mac-roman",),
}
ENCODINGS = tuple(_CODECS)
_NAMES = {codec: name for name, family in _CODECS.items() for codec in family}

# Such lines read alike in all these encodings, and rows of digits would drown the few words of a header.
_ASCII_LINES = re.compile(rb"(?<![^\r\n])[^\0\r\n\x80-\xff]*+(?:[\r\n]++|\Z)")
# Where every line has English sentences, these would drown a name in the same way.
ASCII_WORDS = re.compile(rb"(?<![^\r\n\t ,;])[^\0\r\n\t ,;\x80-\xff]*+(?:[\r\n\t ,;]++|\Z)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")


def decode(
    content: bytes, encoding: str | None = None, *, ignoring: re.Pattern[bytes] = _ASCII_LINES
) -> tuple[str, str]:
    """The text, with \\n for every line end, and the name of its encoding. `ignoring` is no evidence of that."""
    name = None if encoding is None else _known(encoding)
    codec = _detect(ignoring.sub(b"", content), name) if name in (None, "UTF-16") else _CODECS[name][0]
    name = _NAMES[codec]
    try:
        text = content.decode(codec if name == "UTF-16" else _CODECS[name][0])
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


def _detect(content: bytes, name: str | None) -> str:
    """The codec that chardet chooses among those of one name, or of all."""
    import chardet  # A program that reads no text does not need it.

    found = chardet.detect(
        content,
        include_encodings=_CODECS[name] if name else _NAMES,
        no_match_encoding=None,
        empty_input_encoding=_CODECS[name or "UTF-8"][0],
        compat_names=False,
    )["encoding"]
    if found is None:
        raise KvizError(
            f"The file is damaged, or is not {f'{name} text' if name else 'in a format that kviz reads'}. "
            "Save the table as CSV in UTF-8."
        )
    return found


def _known(encoding: str) -> str:
    """The entry of ENCODINGS that is meant, under any of Python's names for it."""
    for name, family in _CODECS.items():
        try:
            if codecs.lookup(encoding).name in (codecs.lookup(name).name, *family):
                return name
        except (LookupError, ValueError):
            break
    raise KvizError(f"The encoding {quoted(encoding)} is not known. Choose from {named(ENCODINGS)}.")
