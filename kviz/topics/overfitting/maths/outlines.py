"""Boundaries as short straight pieces, which are far smaller to send than the surfaces that they come from."""

import numpy as np

from kviz.arrays import Matrix, Vector

# The corners of a cell, going round it: steps along x, and along y.
_CORNER_X, _CORNER_Y = np.array([0, 1, 1, 0]), np.array([0, 0, 1, 1])


def boundary_pieces(xs: Vector, ys: Vector, surfaces: Matrix) -> Matrix:
    """A row x₀, y₀, x₁, y₁ for each piece of the lines f = 0. `surfaces` is models × len(ys) × len(xs)."""
    above = surfaces >= 0
    first = above[:, :-1, :-1]
    is_crossed = (first != above[:, :-1, 1:]) | (first != above[:, 1:, 1:]) | (first != above[:, 1:, :-1])
    model, j, i = (index[:, None] for index in np.nonzero(is_crossed))
    x, y, z = xs[i + _CORNER_X], ys[j + _CORNER_Y], surfaces[model, j + _CORNER_Y, i + _CORNER_X]
    # The sign changes on two or four sides of a cell, so the crossings pair up in their order.
    cell, start = np.nonzero((z >= 0) != np.roll(z >= 0, -1, axis=1))
    end = (start + 1) % 4
    share = z[cell, start] / (z[cell, start] - z[cell, end])
    crossings = [along[cell, start] + share * (along[cell, end] - along[cell, start]) for along in (x, y)]
    return np.column_stack(crossings).reshape(-1, 4)
