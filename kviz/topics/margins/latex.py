"""The formulas that several Margins screens show, in LaTeX."""

SQUARED_NORM = r"\|w\|^2"
TOTAL_SLACK = r"\sum \xi_n"
NORM_TERM = r"\frac{1}{2} \|w\|^2"
SLACK_TERM = r"C \, \sum \xi_n"
WIDTH = r"2 / \|w\|"
PENALTY = r"\lambda \|w\|^2"
PERP = r"w_\perp"
