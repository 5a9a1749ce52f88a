"""The comparison that every per-gene test makes: cases against controls, within patients or not."""

import numpy as np

from genesift.arrays import Flags, Integers
from genesift.errors import GenesiftError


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
