"""One folder for each page, with all that this page alone needs. Topics do not import each other."""
