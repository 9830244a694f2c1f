"""One experiment: its settings, its points, the catalogue of kernels and models, and the fit."""
