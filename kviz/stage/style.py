"""Colours and marks. Figures name light-theme colours; the stage swaps each for its twin in the dark."""

from kviz.stage.protocol.figures import ColourScale, Symbol

POSITIVE = "#d9670b"
NEGATIVE = "#1f6fc5"
INK = "#1b2330"
MUTED = "#5d6878"
FAINT = "#aab3c0"
GRID = "#e4e8ee"
PAPER = "#ffffff"
ACCENT = "#6446d0"  # curves and measures, which belong to neither class
GOOD = "#12805c"
BAD = "#c92a4b"
GOLD = "#a67c00"
TEAL = "#0b8fa3"
POSITIVE_SHADE = "#f6b877"
NEGATIVE_SHADE = "#8dbcec"

# Each colour's name in the stage's CSS, and its light and dark forms.
PALETTE = {
    "positive": (POSITIVE, "#ffa24d"),
    "negative": (NEGATIVE, "#62adff"),
    "ink": (INK, "#eef1f6"),
    "muted": (MUTED, "#a3adbd"),
    "faint": (FAINT, "#566173"),
    "grid": (GRID, "#2a3240"),
    "paper": (PAPER, "#171c26"),
    "accent": (ACCENT, "#a995ff"),
    "good": (GOOD, "#43cf9c"),
    "bad": (BAD, "#ff7690"),
    "gold": (GOLD, "#e6c34a"),
    "teal": (TEAL, "#4fd0e0"),
    "positive-shade": (POSITIVE_SHADE, "#7a4514"),
    "negative-shade": (NEGATIVE_SHADE, "#1b4678"),
}
SERIES = (ACCENT, GOOD, BAD, GOLD, TEAL, MUTED, INK)  # for curves that are not classes; vary the dash too
CLASS_COLOUR = {1: POSITIVE, -1: NEGATIVE}
CLASS_SYMBOL: dict[int, Symbol] = {1: "triangle-up", -1: "circle"}
# Around a wrongly predicted point, by its true class: a false negative, and a false positive.
MISTAKE_SYMBOL: dict[int, Symbol] = {1: "diamond-open", -1: "circle-open"}

DIVERGING: ColourScale = [(0, NEGATIVE_SHADE), (0.5, PAPER), (1, POSITIVE_SHADE)]
SEQUENTIAL: ColourScale = [(0, PAPER), (1, ACCENT)]


def translucent(colour: str, alpha: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{alpha})"
