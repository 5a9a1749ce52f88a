"""Where the right genes land among their rivals, and the figures over many such cases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Floats, Integers
from genesift.evaluation.bootstrap import mean_interval
from genesift.ranking.odds import probabilities

SHORTLIST = 100
FOLDS = 5


@dataclass(frozen=True, eq=False)
class Placings:
    """A benchmark's `summary`, and the `ranks` of each case by each method."""

    summary: pd.DataFrame
    ranks: pd.DataFrame

    def _repr_html_(self) -> str:
        return str(self.summary.to_html(index=False))


def placing(
    scores: Floats, gene: int, rivals: Flags, seed: Sequence[int], are_log_odds: bool, pool: Flags | None = None
) -> dict[str, float]:
    """A gene's `rank` and `auc` among its rivals, and its `shortlist_rank` among itself and 99 random ones.

    Those are drawn from the `pool`, or else from the rivals. `probability` is that of the shortlist's first gene, and
    `overall_probability` that of the first of all.

    The same `seed` draws the same shortlist for every method. Ties share their average rank.
    """
    own, is_other = scores[gene], np.arange(len(scores)) != gene
    others, drawable = scores[rivals & is_other], scores[(rivals if pool is None else pool) & is_other]
    shortlist = np.random.default_rng(seed).choice(drawable, min(SHORTLIST - 1, len(drawable)), replace=False)
    rank, shortlist_rank = (1 + (each > own).sum() + (each == own).sum() / 2 for each in (others, shortlist))
    first = [probabilities(np.append(each, own)).max() if are_log_odds else np.nan for each in (shortlist, others)]
    figures = {"rank": rank, "auc": 1 - (rank - 1) / len(others), "shortlist_rank": shortlist_rank}
    return figures | {"probability": first[0], "overall_probability": first[1]}


def folds_of(genes: Integers, seed: int) -> dict[int, int]:
    """A fold for each gene, so that cases of one gene are never both fitted and scored."""
    return {
        gene: place % FOLDS
        for place, gene in enumerate(np.random.default_rng(seed).permutation(np.unique(genes)).tolist())
    }


def summarise_by_gene(ranks: pd.DataFrame, by: Sequence[str], seed: int = 0) -> pd.DataFrame:
    """Figures for each value of the columns `by`. The cases of one gene are alike, so each gene counts once."""
    figures = ranks[[*by, "gene", "auc"]].assign(
        first=ranks["rank"] == 1,
        top10=ranks["rank"] <= 10,
        top100=ranks["rank"] <= 100,
        shortlist_first=ranks["shortlist_rank"] == 1,
    )
    further = ranks[["probability", "shortlist_rank", "rank"]]
    rows = []
    for labels, cases in figures.join(further).groupby(list(by), sort=False):
        genes = cases.drop(columns=list(by)).groupby("gene").mean()
        row: dict[str, object] = dict(zip(by, labels, strict=True)) | {"genes": len(genes)}
        for name in genes.columns.drop(further.columns):
            row[name] = genes[name].mean()
            row[f"{name}_low"], row[f"{name}_high"] = mean_interval(genes[name], seed=seed)
        medians = {f"median_{name}": genes[name].median() for name in ("rank", "shortlist_rank")}
        rows.append(row | {"probability": genes["probability"].mean()} | medians)
    return pd.DataFrame(rows)
