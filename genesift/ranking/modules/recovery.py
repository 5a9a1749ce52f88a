"""Whether known genes have anything in common: hide some, and see if the rest find them again."""

from collections.abc import Callable

import numpy as np

from genesift.arrays import Flags, Floats, Integers
from genesift.ranking.modules.contract import Knowledge
from genesift.ranking.modules.features import standardised
from genesift.ranking.odds import LEAST_TRUST, NO_SIGNAL, Verdict

FEW_KNOWN = 5
FOLDS = 5
MATCHES = 50
MOST_HIDDEN = 300
TOP = 100
ONE_IN_TWENTY = 1.645


def check_known(score: Callable[[Floats], Floats], knowledge: Knowledge, known: Flags) -> Verdict:
    """`score` turns genes × lists of known genes into genes × scores.

    Each hidden gene is compared with random genes that are as well studied. In a list that has nothing in common, it
    beats half of them, with a variance of 1/12. That is doubled, since two genes that are alike both find the other.
    """
    random, rivals = np.random.default_rng(0), knowledge.rankable & ~known
    hidden = random.permutation(np.flatnonzero(known & knowledge.rankable))[:MOST_HIDDEN]
    if len(hidden) < FEW_KNOWN:
        return Verdict(notes=(f"With fewer than {FEW_KNOWN} known genes there is little to learn from or to check.",))
    fold = np.arange(len(hidden)) % FOLDS
    seeds = np.tile(known[:, None], FOLDS).astype(np.float32)
    seeds[hidden, fold] = 0
    scores = score(seeds)
    own = scores[hidden, fold]
    share = share_beaten(own, scores[matched_genes(knowledge, hidden, rivals), fold[:, None]]).mean()
    found = np.count_nonzero(own > np.sort(scores[rivals], axis=0)[-min(TOP, rivals.sum())][fold])
    note = (
        f"Hidden in turn, {len(hidden):,} known genes beat {share:.0%} of the genes that are as well studied, "
        f"and {found:,} return to the top {TOP}."
    )
    if share - 0.5 > ONE_IN_TWENTY * np.sqrt(2 / 12 / len(hidden)):
        return Verdict(notes=(note,))
    return Verdict(LEAST_TRUST, (f"{note} That is {NO_SIGNAL}: they are too few, or have too little in common.",))


def matched_genes(knowledge: Knowledge, genes: Integers, rivals: Flags) -> Integers:
    """Genes × `MATCHES`: the rivals nearest to each in log degree and in log number of annotations."""
    logs = np.log1p(knowledge.counts.reindex(columns=["degree", "terms"], fill_value=0.0).to_numpy())
    studied = standardised(logs, logs[knowledge.typical])
    # Many genes have the same counts, and those must not always be stood for by the lowest ids.
    others = np.random.default_rng(0).permutation(np.flatnonzero(rivals))
    count, pool = min(MATCHES, len(others)), studied[others]
    nearest = [np.argpartition(np.square(pool - studied[gene]) @ np.ones(2), count - 1)[:count] for gene in genes]
    return np.asarray(others[np.array(nearest)])


def share_beaten(own: Floats, rivals: Floats) -> Floats:
    """For each score, the share of its rivals that it beats. A tie counts a half."""
    return np.asarray(((own[:, None] > rivals).mean(axis=1) + (own[:, None] >= rivals).mean(axis=1)) / 2)
