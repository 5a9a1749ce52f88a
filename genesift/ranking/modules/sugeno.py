"""GO similarity by Sugeno's fuzzy measure: Eq. 15–18 of Su et al. 2018.

Popescu, Keller and Mitchell 2006, Fuzzy measures on the Gene Ontology for gene product similarity,
IEEE/ACM TCBB 3:263.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from genesift.arrays import Floats, Integers

# At λ = 0 the measure is the plain sum of densities. log1p and expm1 reach that limit from a λ this small.
ADDITIVE = 1e-30
NEWTON_STEPS = 60
BLOCK = 256


@dataclass(frozen=True, eq=False)
class Ontology:
    """A species' GO: direct `annotations`, genes × terms, without NOT and ND; `is_a`, child × parent.

    `broader` is like `is_a`, and also has part_of. The Sugeno measure follows is_a alone, as the paper does.
    """

    annotations: sparse.csr_array
    is_a: sparse.csr_array
    broader: sparse.csr_array | None = None

    @cached_property
    def direct(self) -> sparse.csr_array:
        """The annotations as ones, each gene and term once however many sources state it."""
        direct = sparse.csr_array(self.annotations != 0, dtype=np.float64)
        direct.sort_indices()
        return direct

    @cached_property
    def ancestors(self) -> sparse.csr_array:
        """Terms × terms: true for the term itself and all that it reaches through is_a."""
        return reachable(self.is_a)

    @cached_property
    def enclosing(self) -> sparse.csr_array:
        """Terms × terms: true for the term itself and all that it reaches through is_a and part_of."""
        return self.ancestors if self.broader is None else reachable(self.broader)

    @cached_property
    def densities(self) -> Floats:
        """g(T) = −ln p(T) / max(−ln p), where p(T) is the share of annotations to T or below (Eq. 17–18).

        The maximum is over the whole corpus. Over a gene's own terms, as printed, it would give every
        gene a density of 1, and Eq. 16 no root above −1. A term that nothing is annotated to has 0.
        """
        below = self.direct.sum(axis=0) @ self.ancestors
        information = np.zeros(len(below))
        information[below > 0] = np.log(self.direct.nnz / below[below > 0])
        return information / (information.max(initial=0.0) or 1.0)

    @cached_property
    def measure(self) -> "SugenoMeasure":
        return SugenoMeasure.of(_with_values(self.direct, self.densities[self.direct.indices]))

    def similarity(self, chosen: Integers) -> Floats:
        """S_FMS of every gene (rows) to each `chosen` gene (columns)."""
        return self.measure.similarity(chosen)

    def shared_terms(self, first: int, second: int) -> pd.DataFrame:
        """The `term` and `density` of each term that both genes are annotated with, rarest first."""
        terms = np.intersect1d(self.direct[[first]].indices, self.direct[[second]].indices)
        shared = pd.DataFrame({"term": terms, "density": self.densities[terms]})
        return shared.sort_values("density", ascending=False, kind="stable", ignore_index=True)


@dataclass(frozen=True, eq=False)
class SugenoMeasure:
    """Every gene's measure over its own terms.

    The measure of a subset is (Π(1 + λ·g) − 1)/λ. `factors` holds ln(1 + λ·g), genes × terms, which turns
    the product over the terms that two genes share into a sparse matrix product.
    """

    lambdas: Floats
    factors: sparse.csr_array

    @classmethod
    def of(cls, densities: sparse.csr_array) -> "SugenoMeasure":
        """From each gene's densities, genes × terms."""
        lambdas = sugeno_lambda(densities)
        lambdas[lambdas == 0] = ADDITIVE
        gene = _rows(densities)
        # A gene's only informative term carries its whole measure, whatever its density.
        informative = np.bincount(gene, densities.data > 0, len(lambdas))[gene]
        whole = (informative == 0) | ((informative == 1) & (densities.data > 0))
        with np.errstate(divide="ignore"):
            factors = np.log1p(lambdas[gene] * np.where(whole, 1.0, densities.data))
        return cls(lambdas, _with_values(densities, factors))

    def similarity(self, chosen: Integers) -> Floats:
        """S_FMS, the mean of two genes' measures of the terms they share (Eq. 15): genes × `chosen`."""
        terms = _with_values(self.factors, np.ones(self.factors.nnz))
        similarity = np.empty((len(self.lambdas), len(chosen)))
        for start in range(0, len(chosen), BLOCK):
            block = chosen[start : start + BLOCK]
            own = np.expm1((self.factors @ terms[block].T).toarray()) / self.lambdas[:, None]
            theirs = np.expm1((terms @ self.factors[block].T).toarray()) / self.lambdas[block]
            similarity[:, start : start + BLOCK] = np.clip((own + theirs) / 2, 0.0, 1.0)
        return similarity


def sugeno_lambda(densities: sparse.csr_array) -> Floats:
    """Each row's non-zero root of 1 + λ = Π(1 + λ·g) (Eq. 16).

    It is 0 where Σg = 1, and −1 where some g is 1 or fewer than two are positive.

    For most genes λ is −1 to many decimals, so the root is sought in u = ln(1 + λ). There
    f(u) = Σ ln(1 + λ·g) − u is convex, and Newton's method from a bound beyond the root cannot overshoot.
    """
    gene, g = _rows(densities)[densities.data > 0], densities.data[densities.data > 0]

    def total(values: Floats) -> Floats:
        return np.bincount(gene, values, densities.shape[0]).astype(np.float64)

    count, excess = total(np.ones(len(g))), total(g) - 1
    with np.errstate(divide="ignore"):
        u = np.where(excess > 0, total(np.log1p(-g)), -total(np.log(g)) / np.maximum(count - 1, 1))
    u[np.abs(excess) < 1e-12] = 0.0
    u[count < 2] = -np.inf
    # Below this bound, λ is −1 to the last bit of a double.
    moving = (u > -40) & (u != 0)
    for _ in range(NEWTON_STEPS):
        gene, g = gene[moving[gene]], g[moving[gene]]
        with np.errstate(divide="ignore", invalid="ignore"):
            scaled = np.expm1(u)[gene] * g
            step = (total(np.log1p(scaled)) - u) / (total((g + scaled) / (1 + scaled)) - 1)
            moving &= np.isfinite(step) & (step / u > 1e-14)
        u[moving] -= step[moving]
        if not moving.any():
            break
    return np.expm1(u)


def _rows(matrix: sparse.csr_array) -> Integers:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def _with_values(pattern: sparse.csr_array, values: Floats) -> sparse.csr_array:
    return sparse.csr_array((values, pattern.indices, pattern.indptr), shape=pattern.shape)


def reachable(links: sparse.csr_array) -> sparse.csr_array:
    """True for each term itself, and for all that it reaches through the links."""
    reach = sparse.eye_array(links.shape[0], dtype=bool, format="csr") + (links != 0)
    while (further := reach @ reach).nnz > reach.nnz:
        reach = further
    return reach
