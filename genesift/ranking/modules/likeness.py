"""How like some known genes every gene is, by one source's features: Fisher's discriminant with a ridge penalty."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from genesift.arrays import Flags, Floats

AXES = 32


@dataclass(frozen=True, eq=False)
class Likeness:
    """score = (x − μ)ᵀ·(I + C/λ)⁻¹·(known genes' mean − μ), with the mean μ and covariance C of all genes.

    Only the known genes' mean changes from run to run, so all else is worked out once. `features` is genes × features,
    dense or sparse. The inverse leaves all directions alone but C's largest `axes`, from which it takes a `damping`.
    """

    features: Any
    described: Flags
    centre: Floats
    axes: Floats
    damping: Floats

    @classmethod
    def of(cls, features: Floats | sparse.csr_array, reference: Flags, penalty: float) -> "Likeness":
        """μ and C are those of the `reference` genes. A row of zeros is a gene that the source says nothing about."""
        features = features.astype(np.float32)
        described = np.asarray(abs(features).sum(axis=1) > 0)
        rows = features[np.flatnonzero(described & reference if (described & reference).any() else described)]
        centre = rows.sum(axis=0) / max(rows.shape[0], 1)
        variances, axes = largest_axes(rows, centre, AXES)
        damping = variances / (variances + penalty)
        return cls(features, described, *(each.astype(np.float32) for each in (centre, axes, damping)))

    def coefficients(self, seeds: Floats) -> Floats:
        """Features × lists. `seeds` is genes × lists, and has each gene's weight as a known gene."""
        rows = np.flatnonzero(self.described & seeds.any(axis=1))
        totals = seeds[rows].sum(axis=0)
        shares = (seeds[rows] / np.where(totals > 0, totals, 1)).astype(np.float32)
        difference = (self.features[rows].T @ shares - self.centre[:, None]) * (totals > 0)
        return np.asarray(difference - self.axes @ (self.damping[:, None] * (self.axes.T @ difference)))

    def scores(self, seeds: Floats) -> Floats:
        """Genes × lists. A gene that the source says nothing about gets 0, as the average gene does."""
        coefficients = self.coefficients(seeds)
        return np.asarray((self.features @ coefficients - self.centre @ coefficients) * self.described[:, None])


def largest_axes(rows: Floats | sparse.csr_array, centre: Floats, most: int) -> tuple[Floats, Floats]:
    """The variances and directions of the principal components: of many features, only the `most` largest."""
    count, width = max(rows.shape[0], 1), rows.shape[1]
    if width <= 16 * AXES:
        products = rows.T @ rows
        covariance = sparse.csr_array(products).toarray() / count - np.outer(centre, centre)
        variances, axes = np.linalg.eigh(covariance.astype(np.float64))
        return variances.clip(0), axes
    from scipy.sparse.linalg import LinearOperator, eigsh

    operator = LinearOperator((width, width), lambda v: rows.T @ (rows @ v) / count - centre * (centre @ v), dtype="f4")
    variances, axes = eigsh(operator, most, v0=np.random.default_rng(0).random(width), tol=1e-4)
    return variances.clip(0), axes
