"""Whether two groups of samples differ more than other splits of the same samples do."""

import numpy as np

from genesift.arrays import Flags, Floats, Integers

SPLITS = 200
LEVEL = 0.05


def groups_stand_out(
    logs: Floats, is_case: Flags, patients: Integers | None = None, covariates: Floats | None = None
) -> bool:
    """Whether at most one in twenty other splits does as well, in the strongest gene or in the strongest 1% of them.

    Samples of different people always differ in some genes, which a test of each gene alone takes for a result. With
    `patients`, a sample changes its group only within its patient. `logs` is genes × samples. What the
    `covariates` explain is taken out first.
    """
    blocks = np.zeros(len(is_case), dtype=int) if patients is None else np.unique(patients, return_inverse=True)[1]
    same_block = blocks[:, None] == blocks
    within = np.eye(len(blocks)) - same_block / same_block.sum(axis=1)
    if covariates is not None:
        within -= (own := within @ covariates) @ np.linalg.pinv(own)
    usable = logs[np.isfinite(logs).all(axis=1) & (np.ptp(logs, axis=1) > 0)]
    # The faintest third of the genes is mostly noise.
    values = usable[np.argsort(usable.max(axis=1), kind="stable")[len(usable) // 3 :]] @ within
    splits = within @ _splits(is_case, blocks)
    splits = splits[:, np.linalg.norm(splits, axis=0) > 1e-9]
    if splits.shape[1] == 1 or not len(values):
        return True
    explained = np.square(values @ (splits / np.linalg.norm(splits, axis=0)))
    left = np.square(values).sum(axis=1)[:, None] - explained
    # A part of the typical gene's variance is added, since among few samples a gene's own may be near 0 by chance.
    strength = np.sort(explained / (left + np.median(left) / 4 + 1e-12), axis=0)
    figures = strength[-1], strength[-max(1, len(values) // 100) :].mean(axis=0)
    return any(np.mean(figure[1:] > figure[0]) <= LEVEL for figure in figures)


def _splits(is_case: Flags, blocks: Integers) -> Floats:
    """Samples × distinct splits, the true one first. A split and its mirror image are the same."""
    random, in_blocks = np.random.default_rng(0), np.argsort(blocks, kind="stable")
    found = {(is_case == is_case[0]).tobytes(): is_case}
    for _ in range(SPLITS):
        split = np.empty_like(is_case)
        split[in_blocks] = is_case[np.lexsort([random.random(len(blocks)), blocks])]
        found.setdefault((split == split[0]).tobytes(), split)
    return np.column_stack(list(found.values())).astype(float)
