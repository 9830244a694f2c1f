"""One sentence for each symbol and term."""


def tooltips() -> dict[str, str]:
    """Each spelling that the screen should explain, and its explanation."""
    return {}
