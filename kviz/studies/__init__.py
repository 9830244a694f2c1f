"""Mathematics that only one tab needs."""
