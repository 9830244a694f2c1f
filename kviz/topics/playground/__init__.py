"""The Playground: one experiment, with every measure of it."""
