"""The lower layer: a bank of left-to-right chains.

A chain has one state for each attribute and autoregressive Gaussian emissions. It has a single
path, so it is a multivariate Gaussian, the bank is a Gaussian mixture and Baum-Welch is EM.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, Self

import numpy as np

from pyaclmoa.lhmm.arrays import Flags, Floats, Ints, normalise

VARIANCE_FLOOR = 1e-5

Family = Literal["full", "spherical", "tied full", "tied spherical"]


@cache
def upper_triangle(d: int) -> tuple[Ints, Ints]:
    return np.triu_indices(d)


def monomials(points: Floats) -> Floats:
    """Each point's 1, x and xxᵀ, as a column. Both steps of EM are one product with these."""
    first, second = upper_triangle(points.shape[1])
    columns = np.ascontiguousarray(points.T)
    return np.vstack([np.ones(len(points)), columns, columns[first] * columns[second]])


@dataclass(frozen=True)
class Bank:
    """Chains side by side: how many rows each accounts for, its mean and its covariance."""

    sizes: Floats
    means: Floats
    covariances: Floats

    @classmethod
    def estimate(cls, moments: Floats, d: int, family: Family) -> Self:
        """The M-step, from each chain's sums of `monomials`.

        A few imaginary rows pull each covariance toward a sphere, and a small chain's sphere
        toward the common one, so that no chain gains by collapsing onto a handful of rows.
        """
        first, second = upper_triangle(d)
        sizes = moments[:, 0]
        means = moments[:, 1 : d + 1] / sizes[:, None]
        scatters = np.empty((len(sizes), d, d))
        scatters[:, first, second] = scatters[:, second, first] = (
            moments[:, d + 1 :] - sizes[:, None] * means[:, first] * means[:, second]
        )
        counts = sizes[:, None, None]
        if family.startswith("tied"):
            scatters, counts = scatters.sum(0, keepdims=True), counts.sum(0, keepdims=True)
        spheres = np.einsum("kii->k", scatters)[:, None, None] / d * np.eye(d)
        if family.endswith("spherical"):
            scatters = spheres
        prior = (spheres + 2 * spheres.sum(axis=0) / counts.sum()) / (counts + 2)
        prior_rows = min(d * d / 4, d) / 2
        covariances = (scatters + prior_rows * prior) / (counts + prior_rows)
        return cls(
            sizes, means, covariances + np.tile(VARIANCE_FLOOR * np.eye(d), (len(sizes), 1, 1))
        )

    @classmethod
    def pool(cls, banks: Sequence[Bank]) -> Self:
        """One bank whose density is the average of the banks' densities."""
        return cls(
            np.concatenate([bank.sizes for bank in banks]) / len(banks),
            np.concatenate([bank.means for bank in banks]),
            np.concatenate([bank.covariances for bank in banks]),
        )

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, chosen: Flags) -> Bank:
        return Bank(self.sizes[chosen], self.means[chosen], self.covariances[chosen])

    @property
    def log_weights(self) -> Floats:
        return np.log(self.sizes) - float(np.log(self.sizes.sum()))

    @cached_property
    def log_heights(self) -> Floats:
        """The log of each chain's weight times its likelihood, at its own mean."""
        log_volumes: Floats = np.linalg.slogdet(2 * np.pi * self.covariances).logabsdet / 2
        return self.log_weights - log_volumes

    def log_joint(self, terms: Floats) -> Floats:
        """The log of weight times likelihood, chains by points, from the points' `monomials`."""
        return np.asarray(self.coefficients @ terms)

    @cached_property
    def coefficients(self) -> Floats:
        """A chain's log-likelihood is a quadratic: its coefficient for each of the `monomials`."""
        first, second = upper_triangle(self.means.shape[1])
        precisions = np.linalg.inv(self.covariances)
        linear = np.einsum("kij,kj->ki", precisions, self.means)
        quadratic = precisions[:, first, second] * np.where(first == second, -0.5, -1)
        constant = self.log_heights - (linear * self.means).sum(axis=1) / 2
        return np.column_stack([constant, linear, quadratic])

    def shares(self, points: Floats) -> Floats:
        """The probability that each point came from each chain, chains by points."""
        return normalise(self.log_joint(monomials(points)))[0]

    def log_density(self, points: Floats) -> Floats:
        return normalise(self.log_joint(monomials(points)))[1]

    def squared_distances(self, points: Floats) -> Floats:
        """Squared Mahalanobis distances, chains by points."""
        return 2 * (self.log_heights[:, None] - self.log_joint(monomials(points)))
