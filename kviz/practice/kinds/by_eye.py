"""Problems about pictures, which are solved by eye."""

from kviz.practice.kind import Kind

KINDS: list[Kind] = []
