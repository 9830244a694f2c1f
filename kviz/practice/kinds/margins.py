"""Problems about margins, losses and Platt's probability."""

from kviz.practice.kind import Kind

KINDS: list[Kind] = []
