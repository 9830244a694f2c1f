"""Problems about kernels and kernel ridge."""

from kviz.practice.kind import Kind

KINDS: list[Kind] = []
