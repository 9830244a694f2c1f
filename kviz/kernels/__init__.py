"""Kernels and explicit features."""
