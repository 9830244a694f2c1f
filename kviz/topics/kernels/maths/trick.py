"""The kernel trick worked out: K(x, x′) as a sum of products of explicit features."""

from dataclasses import dataclass
from math import factorial, sqrt

import numpy as np

from kviz.arrays import Matrix, Vector
from kviz.kernels.vector import Gaussian, Linear, Polynomial


@dataclass(frozen=True)
class Terms:
    """Feature j is scales[j]·Π x_d^powers[j, d], times exp(−‖x‖²/σ) for a Gaussian.

    `features` is 2 × features: φ(x) and φ(x′).
    """

    powers: Matrix
    scales: Vector
    features: Matrix

    @property
    def products(self) -> Vector:
        """φⱼ(x)·φⱼ(x′) for each j."""
        return self.features[0] * self.features[1]


def expand(kernel: Linear | Polynomial | Gaussian, pair: Matrix, up_to: int) -> Terms:
    """The features of the two rows of `pair`, lowest degree first. A Gaussian's stop at degree `up_to`."""
    if isinstance(kernel, Gaussian):
        return _gaussian_terms(kernel.sigma, pair, up_to)
    if isinstance(kernel, Linear):
        kernel = Polynomial(degree=1, offset=0)
    powers, scales = kernel.monomials(pair.shape[1])
    order = np.argsort(powers.sum(axis=1), kind="stable")
    return Terms(powers[order], scales[order], kernel.features(pair)[:, order])


def _gaussian_terms(sigma: float, pair: Matrix, up_to: int) -> Terms:
    """exp(−‖x − x′‖²/σ) = exp(−‖x‖²/σ)·exp(−‖x′‖²/σ)·Σₘ (2/σ)ᵐ/m!·⟨x, x′⟩ᵐ.

    Each ⟨x, x′⟩ᵐ is a polynomial kernel, and brings its own features.
    """
    powers = [np.zeros((1, pair.shape[1]), dtype=int)]
    scales = [np.ones(1)]
    for m in range(1, up_to + 1):
        own_powers, own_scales = Polynomial(degree=m, offset=0).monomials(pair.shape[1])
        powers.append(own_powers)
        scales.append(own_scales * sqrt((2 / sigma) ** m / factorial(m)))
    all_powers, all_scales = np.vstack(powers), np.concatenate(scales)
    fade = np.exp(-(pair**2).sum(axis=1, keepdims=True) / sigma)
    return Terms(all_powers, all_scales, fade * all_scales * (pair[:, None] ** all_powers).prod(axis=2))
