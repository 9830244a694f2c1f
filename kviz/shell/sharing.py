"""Copy link, the embed code and the QR code. Each has the class's address, and says what it holds.

The value of their events is the address in the browser.
"""

import html
from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit

import segno

from kviz.errors import KvizError
from kviz.experiment.packed_data import to_fragment
from kviz.experiment.setting_types import Settings
from kviz.experiment.userdata import Data
from kviz.lessons.data_contents import describe_contents, in_words, uploads_in
from kviz.shell import links
from kviz.stage.nodes import heading, image, text
from kviz.stage.protocol import Event, Node, Patch
from kviz.stage.view import Action, View

_PRIVATE_HOSTS = (None, "", "localhost", "::1", "0.0.0.0", "::")


class ClassAddress(NamedTuple):
    """The address of the first page, as a class can reach it."""

    first_page: str
    is_named: bool  # the teacher has named it, so it takes the place of any other


def is_private_link(link: str) -> bool:
    """Whether its host is one such as localhost, which only this machine knows."""
    host = urlsplit(link).hostname
    return host in _PRIVATE_HOSTS or str(host).startswith("127.")


def link_for_class(link: str, page_path: str, address: ClassAddress | None) -> str:
    """The link with the class's address, in place of a private one."""
    parts = urlsplit(link)
    if address is None or not (is_private_link(link) or address.is_named):
        return link
    page = urlsplit(address.first_page + page_path)
    return page._replace(query=parts.query, fragment=parts.fragment).geturl()


class _SharedLink(NamedTuple):
    address: SplitResult
    description: str
    lacks_upload: bool


def _shared_link(
    view: View, address: str, settings: Settings, data: Data, *, with_uploads: bool
) -> _SharedLink:
    """Adds the user's data to the address. A lecture is always added whole: its writer agreed to each upload."""
    wanted = links.linked_data(view, settings, data)
    carried = {slot: value for slot, value in wanted.items() if with_uploads or not links.is_private(value)}
    description = describe_contents(carried)
    if left_out := [item for item in uploads_in(wanted) if item not in uploads_in(carried)]:
        description += f" It leaves out {in_words(left_out)}."
    return _SharedLink(urlsplit(address)._replace(fragment=to_fragment(carried)), description, bool(left_out))


def _copy_link(link: _SharedLink) -> Patch:
    message = link.description
    if link.lacks_upload:
        message += " To include that, use Share → Copy link with my uploaded data."
    return Patch(link=link.address.geturl(), message=message)


def _embed_code(view: View, link: _SharedLink) -> Patch:
    address = html.escape(link.address._replace(query=f"{link.address.query}&embed=true").geturl())
    source = (
        f'<iframe src="{address}" title="kviz: {html.escape(view.title)}" width="800" height="500"></iframe>'
    )
    return Patch(copy=source, message=f"It works while this server runs. {link.description}")


def qr_image(address: str) -> Node:
    try:
        picture = segno.make(address, error="l").svg_data_uri(scale=8, light="white")
    except segno.DataOverflowError as error:
        raise KvizError("This link holds too much data for a QR code. Use Copy link instead.") from error
    return image(picture, f"QR code of {address}")


def _qr_code(link: _SharedLink) -> Patch:
    page = link.address._replace(query="", fragment="").geturl()
    return Patch(dialog=[heading(page), text(link.description), qr_image(link.address.geturl())])


def sharing_actions(view: View, class_address: ClassAddress | None) -> dict[str, Action]:
    page = view.name.partition(".")[0]

    def action(hand_out: Callable[[_SharedLink], Patch], *, with_uploads: bool = False) -> Action:
        def share(event: Event, settings: Settings, data: Data) -> Patch:
            address = link_for_class(str(event.value), "" if page == "playground" else page, class_address)
            return hand_out(_shared_link(view, address, settings, data, with_uploads=with_uploads))

        return share

    return {
        "link": action(_copy_link),
        "link_with_uploads": action(_copy_link, with_uploads=True),
        "embed": action(partial(_embed_code, view)),
        "qr": action(_qr_code),
    }
