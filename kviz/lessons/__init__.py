"""Guided lessons: TOML files whose steps set up the real views and ask about them."""
