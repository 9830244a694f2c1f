"""Nodes and traces leave out the keys that have no value, which keeps a reply small."""

from collections.abc import Mapping
from typing import TypeVar, cast

D = TypeVar("D", bound=Mapping[str, object])


def without_none(fields: D) -> D:
    return cast(D, {key: value for key, value in fields.items() if value is not None})
