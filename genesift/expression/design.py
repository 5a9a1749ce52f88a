"""What every per-gene test compares: cases against controls, within patients or not, with any covariates."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Floats, Integers
from genesift.errors import GenesiftError
from genesift.wording import joined

GROUPS, PATIENTS = "the groups", "the patients"


def checked_blocks(is_case: Flags, patients: Integers | None) -> Integers:
    """Number each sample's patient from 0 (all 0 when unpaired), refusing a design without replicates."""
    for name, size in (("case", is_case.sum()), ("control", (~is_case).sum())):
        if size < 2:
            raise GenesiftError(
                f"Too few replicates: the {name} group has {size} sample{'' if size == 1 else 's'}, and a "
                "variance needs at least 2 in each group. Add samples, or rank a table of fold changes."
            )
    if patients is None:
        return np.zeros(len(is_case), dtype=np.int64)
    blocks = np.unique(patients, return_inverse=True)[1].astype(np.int64)
    pairs = len(np.intersect1d(blocks[is_case], blocks[~is_case]))
    if pairs < 2:
        raise GenesiftError(
            f"Too few pairs: a paired test needs at least 2 patients with a sample in both groups, and there "
            f"{'is' if pairs == 1 else 'are'} {pairs}. Check the column given to ‹paired›, or leave it out."
        )
    return blocks


def covariate_terms(covariates: pd.DataFrame, is_case: Flags, patients: Integers | None, paired: str = "") -> Floats:
    """Samples × terms: a number in standard deviations, and a factor as an indicator of each level but its first.

    A design is refused if any of its columns follows from others. `paired` is the name of the patients' column.
    """
    for name in (name for name, column in covariates.items() if column.nunique() < 2):
        raise GenesiftError(f"The covariate '{name}' is the same in all compared samples. Leave it out.")
    own = {f"'{name}'": _terms(column) for name, column in covariates.items()}
    columns = own | {GROUPS: is_case[:, None] * 1.0}
    if patients is not None:
        columns = {f"'{paired}'" if paired else PATIENTS: _terms(pd.Series(patients, dtype="category"))} | columns
    if (count := 1 + sum(each.shape[1] for each in columns.values())) >= len(is_case) or not _are_independent(columns):
        _refuse(columns, count, len(is_case))
    return np.hstack(list(own.values()))


def independent_terms(terms: Floats, blocks: Integers, is_case: Flags) -> Floats:
    """Those that can still be told apart among some of the samples, where a small batch may be missing."""
    columns = {PATIENTS: _terms(pd.Series(blocks, dtype="category")), GROUPS: is_case[:, None] * 1.0}
    if _are_independent(columns | {"all": terms}):
        return terms
    kept: list[int] = []
    for term in range(terms.shape[1]):
        kept += [term] * _are_independent(columns | {"kept": terms[:, [*kept, term]]})
    return terms[:, kept]


def _terms(column: pd.Series) -> Floats:
    if column.dtype.kind == "f":
        return np.asarray((column - column.mean()) / column.std())[:, None]
    return pd.get_dummies(column.astype(object), drop_first=True).to_numpy(float)


def _are_independent(columns: Mapping[str, Floats]) -> bool:
    matrix = np.hstack(list(columns.values()))
    return bool(np.linalg.matrix_rank(matrix - matrix.mean(axis=0), tol=1e-6) == matrix.shape[1])


def _refuse(columns: Mapping[str, Floats], coefficients: int, samples: int) -> None:
    """Name the fewest columns that cannot be told apart."""
    if _are_independent(columns):
        raise GenesiftError(
            f"With {joined(list(columns))}, the {samples} samples have {coefficients} effects to estimate, and none "
            "is left for a variance. Leave a covariate out."
        )
    needed = dict(columns)
    for name in columns:
        if len(needed) > 2 and not _are_independent(rest := {key: own for key, own in needed.items() if key != name}):
            needed = rest
    outcome = "No test can then say which of them changed a gene." if GROUPS in needed else "Leave one of them out."
    raise GenesiftError(f"The design is confounded: {joined(list(needed))} cannot be told apart. {outcome}")
