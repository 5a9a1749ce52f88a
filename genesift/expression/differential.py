"""From a matrix of samples to per-gene statistics, by the test that suits its scale."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Floats, Integers
from genesift.errors import GenesiftError
from genesift.expression.cyber_t import cyber_t
from genesift.expression.design import checked_blocks
from genesift.expression.scale import guess_scale
from genesift.model.specs import Scale


@dataclass(frozen=True)
class Differential:
    """The result of testing each row of a matrix.

    `table` has a row for each input row: `mean`, `log2fc`, `pvalue`, `padj` and `statistic`.

    `mean` is in normalised counts for DESeq2, and in log2 units for Cyber-T. `notes` are sentences for the
    user about everything that was changed or left out.
    """

    table: pd.DataFrame
    scale: Scale
    test: str
    notes: tuple[str, ...]


def differential_expression(
    values: Floats,
    is_case: Flags,
    *,
    scale: Scale | None = None,
    patients: Integers | None = None,
    covariates: Floats | None = None,
    from_array: bool = False,
) -> Differential:
    """Compare cases with controls in a genes × samples matrix: DESeq2 for counts, Cyber-T for the rest.

    `covariates` is samples × terms. Cyber-T cannot take them, so limma's test then stands in for it.
    """
    if scale not in (None, *get_args(Scale)):
        raise GenesiftError(f"There is no scale {scale!r}. Choose one of: {', '.join(get_args(Scale))}.")
    blocks = checked_blocks(is_case, patients)
    values = np.where(np.isfinite(values), values, np.nan)
    _require_values(values)
    guessed = guess_scale(values, from_array)
    notes = [] if scale in (None, guessed) else [f"Read as {scale}, as asked; the values look like {guessed}."]
    scale = scale or guessed
    if scale == "counts":
        table, test = _test_counts(values, is_case, patients, covariates), "DESeq2"
        notes += _count_notes(values, table)
    else:
        if scale == "linear":
            values, changes = to_log2(values)
            notes += changes
        if covariates is None:
            table, test = cyber_t(values, is_case, patients), "Cyber-T"
        else:
            from genesift.expression.moderated_t import moderated_t

            table, test = moderated_t(values, is_case, patients, covariates), "limma's moderated t"
        notes += _log_notes(values, table)
    if patients is not None:
        test = f"paired {test}"
        if lone := len(np.setxor1d(blocks[is_case], blocks[~is_case])):
            notes.append(f"Patients in one group only, who add nothing to the fold changes: {lone:,}.")
    return Differential(table, scale, test, tuple(notes))


def to_log2(values: Floats) -> tuple[Floats, list[str]]:
    """log2 of linear values, each sample scaled by its median ratio to the others, and notes on the changes.

    FPKM, TPM and array signals are comparable between samples only up to a factor. Where there are zeros or
    negative values, an offset keeps the noise around zero from becoming the largest fold changes.
    """
    positive, negative = values[values > 0], values[values < 0]
    if not positive.size:
        raise GenesiftError("No value is above zero, so these are not linear values. Try ‹scale=log›.")
    shifts = _sample_shifts(np.log2(values[(values > 0).all(axis=1)]))
    notes = [f"Took log2, after scaling samples to a common level (by up to {2 ** np.abs(shifts).max():.2f}×)."]
    offset = 0.0
    if zeros := np.count_nonzero(values <= 0):
        noise = float(np.median(-negative)) if negative.size else 0.0
        offset = max(min(1.0, float(np.median(positive))), noise)
        notes.append(f"Added {offset:.3g} to every value before log2; values at or below zero: {zeros:,}.")
    if negative.size:
        notes.append(f"Negative values raised to zero: {negative.size:,}.")
    return np.log2(np.maximum(values, 0) / 2**shifts + offset), notes


def _sample_shifts(logs: Floats) -> Floats:
    """Each sample's median distance from the genes' means, over the brighter half of complete rows.

    In a panel of under 100 genes most may truly differ, so none is estimated.
    """
    if len(logs) < 100:
        return np.zeros(logs.shape[1])
    means = logs.mean(axis=1)
    return np.asarray(np.median((logs - means[:, None])[means >= np.median(means)], axis=0))


def _require_values(values: Floats) -> None:
    if (empty := np.flatnonzero(np.isnan(values).all(axis=0))).size:
        raise GenesiftError(
            f"Sample {empty[0] + 1} of the {values.shape[1]} compared has no values. "
            "Check the matrix, or remove the sample from the sample sheet."
        )


def _test_counts(counts: Floats, is_case: Flags, patients: Integers | None, covariates: Floats | None) -> pd.DataFrame:
    from genesift.expression.deseq2 import deseq2

    complete = np.flatnonzero(~np.isnan(counts).any(axis=1))
    if len(complete) == len(counts):
        return deseq2(counts, is_case, patients, covariates)
    if len(complete) < len(counts) / 2:
        raise GenesiftError(
            f"DESeq2 cannot test a gene with a missing count, and {len(counts) - len(complete):,} of "
            f"{len(counts):,} rows have one. Write 0 where there were no reads, or give ‹scale=linear›."
        )
    return deseq2(counts[complete], is_case, patients, covariates).set_axis(complete).reindex(range(len(counts)))


def _count_notes(counts: Floats, table: pd.DataFrame) -> Iterator[str]:
    yield from _tallies(
        ("Counts rounded to whole numbers", np.abs(counts - np.rint(counts)) > 0),
        ("Rows not tested because a count is missing", table["mean"].isna()),
        ("Rows not tested because they have no reads", table["mean"] == 0),
        ("Rows without a p-value because of an outlier", table["pvalue"].isna() & (table["mean"] > 0)),
        (
            "Rows without an adjusted p-value because of few reads",
            table["padj"].isna() & table["pvalue"].notna(),
        ),
    )


def _log_notes(logs: Floats, table: pd.DataFrame) -> Iterator[str]:
    yield from _tallies(
        ("Missing values left out", np.isnan(logs)),
        ("Rows without a p-value because they have too few values or no variance", table["pvalue"].isna()),
    )
    if (spread := np.ptp(_sample_shifts(logs[~np.isnan(logs).any(axis=1)]))) > 1:
        yield f"Samples differ in level by up to {spread:.1f} log2 units. Were they normalised?"


def _tallies(*findings: tuple[str, Flags | pd.Series]) -> Iterator[str]:
    return (f"{what}: {np.count_nonzero(found):,}." for what, found in findings if found.any())
