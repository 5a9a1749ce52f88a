"""Hide some of a disease's known genes, rank with the rest, and see where the hidden ones land."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Floats, Integers
from genesift.errors import GenesiftError
from genesift.evaluation.bootstrap import mean_interval
from genesift.evaluation.disease_controls import Scorer, controls
from genesift.evaluation.disease_lists import without_disease_lists
from genesift.notes import log
from genesift.ranking.modules import Cohort, Knowledge, Ranker
from genesift.ranking.modules.recovery import TOP, matched_genes, share_beaten


@dataclass(frozen=True, eq=False)
class Fold:
    """The genes `given` to a ranker, those `hidden` from it, and the `rivals` they are scored against.

    `matches` has a row for each hidden gene: the rivals most like it in how well they are studied.
    `decoys` are another disease's genes, to give in place of this one's, and no more of them.
    """

    given: Flags
    hidden: Integers
    rivals: Flags
    matches: Integers
    decoys: Flags | None


def evaluate_disease(
    rankers: Sequence[Ranker],
    knowledge: Knowledge,
    known: Flags,
    cohort: Cohort | None = None,
    *,
    disease: str = "",
    other_known: Flags | None = None,
    folds: int = 3,
    seed: int = 0,
    keep_disease_lists: bool = False,
    advance: Callable[[float], None] = lambda _: None,
) -> pd.DataFrame:
    """A row for each ranker and each control. Every rankable known gene is hidden in one of the folds.

    - `method`, `control`, and `n`, the number of hidden genes.
    - `auc`: the mean share of the genes not known that a hidden gene beats; a tie counts a half.
      `auc_low` and `auc_high` are its 95% bootstrap interval over the hidden genes.
    - `top100`: hidden genes among the first 100 that were not given, summed over the folds.
    - `auc_matched`: the same against the 50 genes nearest to each in degree and number of annotations.
    - `auc_other`: `auc` when `other_known`, another disease's genes, are given instead; NaN without them.

    Modules and terms that list disease genes are left out first; the name of the `disease` helps to find
    them. `advance` is called with fractions that add up to 1.
    """
    if not keep_disease_lists:
        knowledge, modules, terms = without_disease_lists(knowledge, known, disease)
        log.info(f"Left out {modules:,} modules and {terms:,} GO terms that are lists of disease genes.")
    splits = split_known(knowledge, known, other_known, folds, seed)
    scorers = [(ranker.name, False, scorer_of(ranker, knowledge, cohort)) for ranker in rankers]
    scorers += [(name, True, scorer) for name, scorer in controls(knowledge, cohort).items()]
    rows = []
    for name, control, scorer in scorers:
        genes = pd.concat([score_fold(scorer, fold) for fold in splits])
        rows.append({"method": name, "control": control} | _summary(genes, seed))
        advance(1 / len(scorers))
    return pd.DataFrame(rows)


def split_known(knowledge: Knowledge, known: Flags, other_known: Flags | None, folds: int, seed: int) -> list[Fold]:
    """Deal the rankable known genes into folds. Known genes that cannot be ranked are always given."""
    genes, rivals = np.flatnonzero(known & knowledge.rankable), knowledge.rankable & ~known
    if not 2 <= folds <= len(genes) or not rivals.any():
        raise GenesiftError(
            f"Cannot hide {len(genes):,} known genes among {rivals.sum():,} others in {folds} folds. "
            "It takes at least two folds, a known gene to rank in each, and some genes that are not known."
        )
    if other_known is not None and not (other_known & ~known).any():
        raise GenesiftError("The other disease has no gene of its own. Choose a less similar one.")
    rng = np.random.default_rng(seed)
    splits = []
    for hidden in np.array_split(rng.permutation(genes), folds):
        shown = ~np.isin(np.arange(len(known)), hidden)
        decoys = None if other_known is None else _at_most((known & shown).sum(), other_known & shown, rng)
        splits.append(Fold(known & shown, hidden, rivals, matched_genes(knowledge, hidden, rivals), decoys))
    return splits


def score_fold(scorer: Scorer, fold: Fold) -> pd.DataFrame:
    """A row for each hidden gene: `auc`, `rank`, `auc_matched` and `auc_other`."""
    scores = scorer(fold.given)
    own = scores[fold.hidden]
    pool = np.concatenate([own, scores[fold.rivals]])
    genes = pd.DataFrame(
        {
            "auc": share_beaten(own, scores[fold.rivals]),
            "rank": len(pool) * (1 - share_beaten(own, pool)) + 0.5,
            "auc_matched": share_beaten(own, scores[fold.matches]),
            "auc_other": np.nan,
        }
    )
    if fold.decoys is not None:
        scores = scorer(fold.decoys)
        genes["auc_other"] = share_beaten(scores[fold.hidden], scores[fold.rivals & ~fold.decoys])
    return genes


def _at_most(count: int, genes: Flags, rng: np.random.Generator) -> Flags:
    return np.isin(np.arange(len(genes)), rng.permutation(np.flatnonzero(genes))[:count])


def scorer_of(ranker: Ranker, knowledge: Knowledge, cohort: Cohort | None) -> Scorer:
    def score(given: Flags) -> Floats:
        genes = ranker.rank(knowledge, given, cohort).genes
        return np.asarray(genes["score"].reindex(range(len(given)), fill_value=-np.inf))

    return score


def _summary(genes: pd.DataFrame, seed: int) -> dict[str, float]:
    low, high = mean_interval(genes["auc"], seed=seed)
    return {
        "n": len(genes),
        "auc": genes["auc"].mean(),
        "auc_low": low,
        "auc_high": high,
        "top100": int((genes["rank"] < TOP + 0.25).sum()),
        "auc_matched": genes["auc_matched"].mean(),
        "auc_other": genes["auc_other"].mean(),
    }
