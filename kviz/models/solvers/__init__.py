"""The fast and careful solvers, for problems that are large or ill-conditioned."""
