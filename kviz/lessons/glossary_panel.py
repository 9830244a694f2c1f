"""The glossary as a table, for Learn, Find and the first page of a published site."""

from collections.abc import Sequence

from kviz.data.wording import quoted
from kviz.experiment.setting_types import Setting
from kviz.lessons import glossary
from kviz.lessons.screens import screens
from kviz.stage.controls import entry
from kviz.stage.nodes import row, span, strong, table, text
from kviz.stage.protocol import Node, Panel

GLOSSARY_FIND = Setting(
    "glossary.find",
    label="search",
    default="",
    help="Type a word, an abbreviation or the name of a Greek letter, such as sigma.",
    max_length=60,
)
MODEL_MADE = "The Japanese and Traditional Chinese names are model-made. Your course may use other ones."


def _entry(term: glossary.Term, *, has_link: bool) -> list[Node]:
    also = span(f" Also called: {', '.join(term.synonyms)}.", tone="muted") if term.synonyms else None
    screen = screens()[term.see]
    seen = [" ", screen.link(f"See it: {screen.title}")] if has_link else None
    foreign = text(
        span(term.japanese, language="ja"), " / ", span(term.chinese, language="zh-Hant"), tone="muted"
    )
    return [strong(term.name), [text(term.sentence, also, seen), foreign]]


def term_table(terms: Sequence[glossary.Term], *, has_links: bool = True) -> list[Node]:
    rows = [_entry(term, has_link=has_links) for term in terms]
    return [table([], rows, prose=True), text(MODEL_MADE, tone="muted")]


def glossary_panel(wanted: str) -> Panel:
    terms = glossary.search(wanted)
    found = term_table(terms) if terms else [text(f"No entry contains {quoted(wanted)}.", tone="muted")]
    return Panel(name="glossary", title="Glossary", body=[row(entry(GLOSSARY_FIND)), *found])
