"""Weighted least squares for a design of many blocks, such as patients, and a few further terms.

XᵀWX is diagonal but for the terms' rows and columns. Once the terms are centred within each block, only their own small
matrix is left to solve. So every solve and leverage takes time linear in the samples, however many blocks there are.

Samples with the same row of the design share a cell. Weights and scores are sums over each cell.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from genesift.arrays import Floats, Integers
from genesift.expression.compiling import compiled

Indices: TypeAlias = NDArray[np.uint32]
"""Unsigned, so that compiled code need not allow for counting from the end."""


class Cells(NamedTuple):
    """Each sample's cell, and each cell's block and terms. A gene's coefficients are the blocks', then the terms'."""

    of_sample: Indices
    block: Indices
    terms: Floats


def cells_of(blocks: Integers, terms: Floats) -> Cells:
    rows, of_sample = np.unique(np.column_stack([blocks, terms]), axis=0, return_inverse=True)
    return Cells(
        of_sample.ravel().astype(np.uint32),
        rows[:, 0].astype(np.uint32),
        np.ascontiguousarray(rows[:, 1:], dtype=np.float64),
    )


@compiled
def workspace(cells: Cells) -> Floats:
    """A row for each block, with its terms' means, 1/weight and score; the terms' Cholesky factor; a spare row."""
    return np.zeros((cells.block[-1] + 1 + cells.terms.shape[1] + 1, cells.terms.shape[1] + 2))


@compiled
def factorise(cells: Cells, weights: Floats, work: Floats) -> float:
    """Fill the workspace for these weights, and return the standard error of the last term."""
    _, block, terms = cells
    count, root = terms.shape[1], block[-1] + 1
    work.fill(0)
    for cell in range(len(block)):
        work[block[cell], count] += weights[cell]
    for row in range(root):
        work[row, count] = 1 / work[row, count]
    for a in range(count):
        for cell in range(len(block)):
            work[block[cell], a] += weights[cell] * terms[cell, a] * work[block[cell], count]
    for a in range(count):
        for b in range(a + 1):
            total = 0.0
            for cell in range(len(block)):
                row = block[cell]
                total += weights[cell] * (terms[cell, a] - work[row, a]) * (terms[cell, b] - work[row, b])
            for c in range(b):
                total -= work[root + a, c] * work[root + b, c]
            work[root + a, b] = total / work[root + b, b] if b < a else math.sqrt(max(total, 1e-300))
    return float(1 / work[root + count - 1, count - 1])


@compiled
def unit_leverages(cells: Cells, work: Floats, out: Floats) -> None:
    """xᵀ(XᵀWX)⁻¹x for each cell's row x of the design, after `factorise`."""
    _, block, terms = cells
    count, root = terms.shape[1], block[-1] + 1
    for cell in range(len(block)):
        out[cell] = work[block[cell], count]
        for a in range(count):
            value = terms[cell, a] - work[block[cell], a]
            for b in range(a):
                value -= work[root + a, b] * work[-1, b]
            work[-1, a] = value / work[root + a, a]
            out[cell] += work[-1, a] ** 2


@compiled
def step(cells: Cells, weights: Floats, scores: Floats, limit: float, work: Floats, coefficients: Floats) -> float:
    """Add (XᵀWX)⁻¹Xᵀu to the coefficients, each moving by at most `limit`; return the largest move."""
    _, block, terms = cells
    count, root = terms.shape[1], block[-1] + 1
    factorise(cells, weights, work)
    for cell in range(len(block)):
        work[block[cell], count + 1] += scores[cell]
    for a in range(count):
        total = 0.0
        for cell in range(len(block)):
            total += scores[cell] * (terms[cell, a] - work[block[cell], a])
        for b in range(a):
            total -= work[root + a, b] * work[-1, b]
        work[-1, a] = total / work[root + a, a]
    largest = 0.0
    for a in range(count - 1, -1, -1):
        for b in range(a + 1, count):
            work[-1, a] -= work[root + b, a] * work[-1, b]
        work[-1, a] /= work[root + a, a]
        largest = max(largest, abs(work[-1, a]))
    # The terms' moves shrink together, which keeps their direction.
    shrink = limit / largest if largest > limit else 1.0
    largest *= shrink
    for a in range(count):
        coefficients[root + a] += shrink * work[-1, a]
    for row in range(root):
        move = work[row, count + 1] * work[row, count]
        for a in range(count):
            move -= work[row, a] * shrink * work[-1, a]
        move = min(max(move, -limit), limit)
        coefficients[row] += move
        largest = max(largest, abs(move))
    return largest


@compiled
def least_squares(values: Floats, cells: Cells) -> Floats:
    """The ordinary least squares coefficients of each gene."""
    of_sample, sizes, sums, work = (
        cells.of_sample,
        np.zeros(len(cells.block)),
        np.zeros(len(cells.block)),
        workspace(cells),
    )
    for cell in of_sample:
        sizes[cell] += 1
    coefficients = np.zeros((len(values), len(work) - 1))
    for gene in range(len(values)):
        sums[:] = 0
        for j in range(len(of_sample)):
            sums[of_sample[j]] += values[gene, j]
        step(cells, sizes, sums, np.inf, work, coefficients[gene])
    return coefficients
