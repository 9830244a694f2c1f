"""Generators and file readers."""
