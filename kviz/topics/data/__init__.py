"""The Data page: bring a table in, and see how it was read."""
