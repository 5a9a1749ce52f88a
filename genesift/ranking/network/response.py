"""The expression response of one or more experiments, and the paper's three measures of it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from genesift.arrays import Flags, Floats, Integers
from genesift.errors import GenesiftError
from genesift.model.specs import Measure as Measure

MEASURES: tuple[Measure, ...] = get_args(Measure)
MEASURE_NAMES = {"log2": "log2 ratio", "significant": "significant log2 ratio", "statistic": "test statistic"}
SIGNIFICANCE_LEVEL = 0.05
COLUMNS = ("log2fc", "pvalue", "statistic", "mean")

_DEFAULT_ORDER: tuple[Measure, ...] = ("significant", "log2", "statistic")
_NEEDS = {
    "log2": "log2 ratios",
    "significant": "log2 ratios with p-values, or with a test statistic and ‹stat_threshold›",
    "statistic": "a test statistic",
}


@dataclass(frozen=True, eq=False, init=False)
class Response:
    """Differential expression as genes × experiments, with NaN for what is unknown.

    A vector is one experiment, and a column that is left out is unknown throughout. `stat_threshold`, one
    number or one for each experiment (NaN for none), makes |statistic| above it stand in for p < 0.05.
    `measure` defaults to the first of significant, log2 and statistic that every experiment can give.
    `mean` is each gene's mean expression, on any scale.

    >>> response = Response([2.0, -1.0, 0.5], pvalue=[0.01, 0.04, 0.3])
    >>> response.measure, response.values.ravel().tolist()
    ('significant', [2.0, 1.0, 0.0])
    """

    log2fc: Floats
    pvalue: Floats
    statistic: Floats
    measure: Measure
    stat_threshold: Floats
    candidates: Flags | None
    mean: Floats

    def __init__(
        self,
        log2fc: ArrayLike | None = None,
        pvalue: ArrayLike | None = None,
        statistic: ArrayLike | None = None,
        measure: str | None = None,
        stat_threshold: ArrayLike | None = None,
        candidates: ArrayLike | None = None,
        mean: ArrayLike | None = None,
    ) -> None:
        columns = _aligned(log2fc=log2fc, pvalue=pvalue, statistic=statistic, mean=mean)
        shape = columns["log2fc"].shape
        vars(self).update(
            columns,
            stat_threshold=_thresholds(stat_threshold, shape[1]),
            candidates=None if candidates is None else _candidate_flags(candidates, shape),
        )
        self._check_values()
        vars(self).update(measure=self._choose(measure))

    @property
    def genes(self) -> int:
        return int(self.log2fc.shape[0])

    @property
    def experiments(self) -> int:
        return int(self.log2fc.shape[1])

    @cached_property
    def has_significance(self) -> Flags:
        """The experiments that can tell which genes are differentially expressed."""
        return known(self.pvalue) | ~np.isnan(self.stat_threshold)

    def can_give(self, measure: Measure) -> Flags:
        """The experiments that have what a measure needs."""
        if measure == "statistic":
            return known(self.statistic)
        return known(self.log2fc) & (self.has_significance | (measure == "log2"))

    @cached_property
    def significant(self) -> Flags:
        by_statistic = np.abs(self.statistic) > self.stat_threshold
        return np.where(np.isnan(self.stat_threshold), self.pvalue < SIGNIFICANCE_LEVEL, by_statistic)

    @cached_property
    def measured(self) -> Flags:
        return ~np.isnan(self._signed)

    @cached_property
    def values(self) -> Floats:
        """x: the absolute value of the measure, and 0 for a gene that was not measured."""
        counted = self.measured & self.significant if self.measure == "significant" else self.measured
        return np.where(counted, np.abs(self._signed), 0.0)

    @property
    def _signed(self) -> Floats:
        return self.statistic if self.measure == "statistic" else self.log2fc

    def select(self, experiments: Integers | Flags, measure: Measure | None = None) -> "Response":
        """Some of the experiments, under the same measure or another."""
        return Response(
            **{name: getattr(self, name)[:, experiments] for name in COLUMNS},
            measure=measure or self.measure,
            stat_threshold=self.stat_threshold[experiments],
            candidates=None if self.candidates is None else self.candidates[:, experiments],
        )

    def taken_from(self, donors: Integers) -> "Response":
        """Give each gene the values that its donor has in the same experiment."""
        taken: dict[str, Any] = {name: np.take_along_axis(getattr(self, name), donors, axis=0) for name in COLUMNS}
        return replace(self, **taken)

    def _check_values(self) -> None:
        if np.isinf(self.log2fc).any() or np.isinf(self.statistic).any():
            raise GenesiftError("Some log2 ratios or statistics are infinite. Cap them, or leave them empty.")
        if (self.pvalue < 0).any() or (self.pvalue > 1).any():
            raise GenesiftError("Some p-values lie outside 0 to 1. Is the column on a log scale?")
        if (~np.isnan(self.stat_threshold) & ~known(self.statistic)).any():
            raise GenesiftError("‹stat_threshold› needs a test statistic, and the table has none.")

    def _choose(self, measure: str | None) -> str:
        if measure is not None and measure not in MEASURES:
            raise GenesiftError(f"There is no measure {measure!r}. Choose from {', '.join(MEASURES)}.")
        possible = [name for name in _DEFAULT_ORDER if self.can_give(name).all()]
        if not possible:
            raise GenesiftError("No gene has a log2 ratio or a test statistic, so there is nothing to rank.")
        if measure is not None and measure not in possible:
            raise GenesiftError(
                f"The measure {measure} needs {_NEEDS[measure]}. This table can give {', '.join(possible)}."
            )
        return measure or possible[0]


def known(column: Floats) -> Flags:
    """The experiments that have any value in a column."""
    return np.asarray(~np.isnan(column).all(axis=0))


def _as_matrix(name: str, values: ArrayLike, dtype: type) -> NDArray[Any]:
    try:
        array: NDArray[Any] = np.asarray(values, dtype=dtype)
    except (TypeError, ValueError) as error:
        raise GenesiftError(f"{name} must hold numbers: {error}.") from error
    if array.ndim not in (1, 2):
        raise GenesiftError(f"{name} must be a vector over genes, or a matrix of genes × experiments.")
    return array[:, None] if array.ndim == 1 else array


def _aligned(**columns: ArrayLike | None) -> dict[str, Floats]:
    given = {name: _as_matrix(name, column, float) for name, column in columns.items() if column is not None}
    shapes = {column.shape for column in given.values()}
    if len(shapes) != 1:
        raise GenesiftError("Give log2 ratios or statistics, with every column over the same genes.")
    unknown = np.broadcast_to(np.nan, shapes.pop())
    return {name: given.get(name, unknown) for name in columns}


def _thresholds(threshold: ArrayLike | None, experiments: int) -> Floats:
    values = np.asarray(np.nan if threshold is None else threshold, dtype=float).ravel()
    if values.size not in (1, experiments) or (values < 0).any():
        raise GenesiftError("‹stat_threshold› must be 0 or more: one number, or one for each experiment.")
    return np.broadcast_to(values, experiments)


def _candidate_flags(candidates: ArrayLike, shape: tuple[int, ...]) -> Flags:
    flags = _as_matrix("candidates", candidates, bool)
    if flags.shape not in (shape, (shape[0], 1)):
        raise GenesiftError(f"candidates must hold one flag for each of the {shape[0]} genes.")
    return np.broadcast_to(flags, shape)
