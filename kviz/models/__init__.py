"""One file for each model, with the lecture's method first. `solvers/` takes the hard problems."""
