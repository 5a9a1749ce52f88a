"""Probe-level data, and how it is gathered into probe sets."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from genesift.arrays import Floats, Integers
from genesift.errors import GenesiftError

BATCH_VALUES = 2**18


class Intensities(Protocol):
    """The arrays that preprocessing reads. Each has one row for each perfect match (PM) probe."""

    @property
    def sets(self) -> Integers:
        """The number of the probe's set, from 0, with no number left out."""

    @property
    def pm(self) -> Floats:
        """Probes × arrays."""

    @property
    def mm(self) -> Floats | None:
        """The same for the mismatch partners, if the chip has them."""

    @property
    def pm_cells(self) -> Integers:
        """Where the probe lies on the chip: y·columns + x."""

    @property
    def mm_cells(self) -> Integers | None: ...

    @property
    def shape(self) -> tuple[int, int]:
        """The chip's rows and columns."""

    @property
    def sequences(self) -> Integers | None:
        """Probes × 25 bases, A, C, G and T as 0 to 3; a row of −1 where the sequence is not known."""


def mismatches(probes: Intensities, method: str) -> tuple[Floats, Integers]:
    """The MM intensities and cells, for a method that cannot do without them."""
    if probes.mm is None or probes.mm_cells is None:
        raise GenesiftError(f"{method} needs mismatch probes, and this layout lacks some or all. Use ‹preprocess=rma›.")
    return probes.mm, probes.mm_cells


def summarise(values: Floats, sets: Integers, summary: Callable[[Floats], Floats]) -> Floats:
    """Reduce probes × arrays to sets × arrays. `summary` gets sets of one size, as sets × probes × arrays."""
    order, sizes = np.argsort(sets, kind="stable"), np.bincount(sets)
    starts = np.cumsum(sizes) - sizes
    summaries = np.empty((len(sizes), values.shape[1]))
    for size in np.unique(sizes):
        alike = np.flatnonzero(sizes == size)
        for batch in np.array_split(alike, min(len(alike), 1 + len(alike) * size * values.shape[1] // BATCH_VALUES)):
            summaries[batch] = summary(values[order[starts[batch, None] + np.arange(size)]])
    return summaries


def median(values: Floats, axis: int) -> Floats:
    """The median, with the axis kept. On short axes a sort is several times as fast as np.median."""
    ordered, middle = np.sort(values, axis), values.shape[axis] // 2
    return (ordered.take([middle], axis) + ordered.take([~middle], axis)) / 2
