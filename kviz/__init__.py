"""Kernel classifiers and their measures, made visible."""
