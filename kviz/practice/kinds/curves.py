"""Problems about the ROC curve and AUC."""

from kviz.practice.kind import Kind

KINDS: list[Kind] = []
