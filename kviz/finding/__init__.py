"""The Topics page, and the search behind Find."""
