"""The Features page: how a linear model becomes non-linear."""
