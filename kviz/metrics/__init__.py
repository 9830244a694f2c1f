"""Rankings and their measures."""
