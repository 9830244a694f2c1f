"""Start a class, and the card that tells the room how to join it."""

import secrets
from functools import lru_cache
from urllib.parse import urljoin, urlsplit

from kviz.classroom import phone
from kviz.classroom.codes import IDLE_SECONDS, code_of
from kviz.classroom.votes_file import download_votes
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.lessons import library
from kviz.lessons.data_contents import in_words, uploads_in
from kviz.lessons.places import LESSON, START_CLASS
from kviz.shell.sharing import ClassAddress, is_private_link, link_for_class, qr_image
from kviz.stage.controls import button
from kviz.stage.nodes import code, heading, row, stack, strong, text
from kviz.stage.protocol import Event, Node, Patch
from kviz.stage.protocol.classroom import ClassKeys
from kviz.stage.protocol.messages import Invitation
from kviz.stage.view import Action


def _start(event: Event, settings: Settings, data: Data) -> Patch:
    """If the lecture holds an upload, it asks first. The event's value is then the answer."""
    lesson = library.find_lesson(settings[LESSON], data)
    slot = library.slot_of(lesson.name)
    if (uploads := uploads_in({slot: data.get(slot)})) and not event.value:
        question = [
            heading("This lecture holds uploaded data"),
            text(f"It holds {in_words(uploads)}."),
            text(
                "Everyone who has the class's code will be able to read that data in the steps that you show."
            ),
            row(button("Start the class with this data", START_CLASS, True, primary=True)),
        ]
        return Patch(dialog=question)
    key = secrets.token_hex(16)
    keys = ClassKeys(
        key=key, code=code_of(key), lesson=lesson.name, title=lesson.title, idle_seconds=IDLE_SECONDS
    )
    return Patch(to_class={"starts": keys})


CLASS_ACTIONS: dict[str, Action] = {START_CLASS: _start, "class.votes": download_votes}


@lru_cache(maxsize=64)
def invitation(class_code: str, page: str, address: ClassAddress | None) -> Invitation:
    """`page` is the address of the lecture in the presenter's browser."""
    link = link_for_class(f"{urljoin(page, phone.VIEW)}?code={class_code}", phone.VIEW, address)
    if is_private_link(link):
        advice: list[Node] = [
            heading("Phones cannot reach this server yet"),
            text("Only this computer can open kviz now. Leave this page open, stop kviz, and start it with:"),
            code("kviz --host 0.0.0.0"),
            text("The class then goes on under the same code, and its QR code appears here."),
        ]
        return Invitation(address="", card=[stack(*advice)])
    parts = urlsplit(link)
    typed = parts.netloc + parts.path
    words = [
        text("Scan the picture, or open"),
        text(strong(typed)),
        text("and type the code"),
        text(strong(f"{class_code[:4]} {class_code[4:]}"), tone="large"),
        text("You need no account, and you give no name.", tone="muted"),
    ]
    return Invitation(address=typed, card=[qr_image(link), stack(*words)])
