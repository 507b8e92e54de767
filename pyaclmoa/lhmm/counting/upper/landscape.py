"""The height of each point, and of the pass along each edge between two points."""

import numpy as np

from pyaclmoa.lhmm.arrays import Floats, Ints, in_blocks, normalise
from pyaclmoa.lhmm.counting.lower.chains import Bank, monomials

# Tuned on the public and generated sets of scripts/ablate_clusters.py.
KERNEL_VARIANCE = 1 / 8


class Landscape:
    """Log densities according to a committee of banks.

    Chains that tile a flat shape leave false dips at their seams. Each bank tiles in its own way,
    so their average is flatter, and a kernel estimate from the points fills what is left.
    """

    def __init__(self, points: Floats, committee: list[Bank], bank: Bank) -> None:
        self.committee = committee
        shares = bank.shares(points).T
        self.sites = toward_ridge(points, shares @ bank.means)
        self.modelled = self.log_density(self.sites)
        # Kernels shaped like the chains blur along a thin shape, but not across the gap beside it.
        shapes = np.tensordot(shares, bank.covariances, axes=1)
        kernels = Bank(np.ones(len(points)), self.sites, KERNEL_VARIANCE * shapes)
        self.levels = (self.modelled + in_blocks(kernels.log_density, self.sites, size=100)) / 2

    def passes(self, edges: Ints) -> Floats:
        """The lower end of each edge, less any dip that the banks see halfway along it."""
        halfway = self.log_density(self.sites[edges].mean(axis=1))
        dips = np.maximum(self.modelled[edges].min(axis=1) - halfway, 0)
        passes: Floats = self.levels[edges].min(axis=1) - dips
        return passes

    def log_density(self, sites: Floats) -> Floats:
        def average(block: Floats) -> Floats:
            terms = monomials(block)
            mean: Floats = np.mean([normalise(b.log_joint(terms))[1] for b in self.committee], 0)
            return mean

        return in_blocks(average, sites)


def toward_ridge(points: Floats, centres: Floats) -> Floats:
    """Pull points toward their chains' centres, until they lie as near as they would in a plane.

    In many dimensions every point is far below its peak, and a valley is lost in that scatter.
    """
    return centres + (points - centres) * min(1.0, float(np.sqrt(2 / points.shape[1])))
