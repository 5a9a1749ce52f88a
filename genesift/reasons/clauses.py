"""The clauses of a gene's reason. Each goes on from 'It', and is empty for a gene of which it would not be true."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Floats, Integers, Texts
from genesift.wording import counted, joined

MOST_CLAUSES = 3
LEAST_SHARE = 0.1
"""A part is named only if it is at least this share of the gene's largest named one."""
NAMED_NEIGHBOURS = 3
INTOLERANT = 0.6
"""gnomAD calls a gene constrained below this LOEUF."""
LARGEST_FOLD = 1000


class Clause(NamedTuple):
    """Each gene's text, and the size of the part of its score that the text stands for."""

    text: Texts
    weight: Floats | float


def sentences(clauses: Sequence[Clause], otherwise: Texts) -> Texts:
    """Each gene's largest few clauses, in order of size. An infinite weight puts a clause first, beside the rest."""
    texts = np.column_stack([*(clause.text for clause in clauses), otherwise])
    weights = np.column_stack(
        [*(np.where(text.astype(bool), weight, 0) for text, weight in clauses), np.zeros(len(texts))]
    )
    largest = weights.max(axis=1, where=np.isfinite(weights), initial=0)
    order, rows = np.argsort(-weights, axis=1, kind="stable"), np.arange(len(texts))
    found = np.where(weights[rows, order[:, 0]] > 0, texts[rows, order[:, 0]], otherwise)
    for column in order.T[1:MOST_CLAUSES]:
        more = np.flatnonzero(weights[rows, column] > LEAST_SHARE * largest)
        found[more] = found[more] + "; " + texts[more, column[more]]
    return found


def where(flags: Flags, texts: Sequence[str] | Texts | str) -> Texts:
    """The texts in the flagged places."""
    found = np.full(len(flags), "", dtype=object)
    found[flags] = texts
    return found


def interacts(neighbours: Integers, totals: Integers, names: Texts, kind: str) -> Texts:
    """'interacts with the known genes BRCA1, NBN, CHEK2 and 4 more'."""

    def text(own: list[str], total: int) -> str:
        more = [f"{total - len(own):,} more"] * (total > len(own))
        return f"interacts with the {kind} gene{'s' * (total > 1)} {joined(own[:total] + more)}"

    has_any = totals > 0
    return where(has_any, list(map(text, names[neighbours[has_any]].tolist(), totals[has_any].tolist())))


def shares(wording: str, sets: pd.DataFrame, best: Integers, is_given: Flags, kind: str) -> Texts:
    """`best` is each gene's row of `sets`, which has `set`, `overlap` and `fdr`. A gene is not its own witness."""
    cases, case = np.unique((2 * best + is_given)[best >= 0], return_inverse=True)
    rows = sets.loc[cases // 2, ["set", "overlap", "fdr"]].itertuples(index=False)
    texts = [
        f"{wording.format(name)} with {counted(overlap - own, 'other ' * own + kind + ' gene')} (FDR {_small(fdr)})"
        for (name, overlap, fdr), own in zip(rows, (cases % 2).tolist(), strict=True)
    ]
    return where(best >= 0, np.array(texts, dtype=object)[case])


def intolerant(loeuf: Floats, of_given: Floats, kind: str) -> Texts:
    """Only where most of the given genes are intolerant too."""
    is_like = (loeuf < INTOLERANT) & (np.sum(of_given < INTOLERANT) > np.sum(of_given >= INTOLERANT))
    texts = [
        f"is intolerant of loss of function (LOEUF {value:.2f}), like most {kind} genes"
        for value in loeuf[is_like].tolist()
    ]
    return where(is_like, texts)


def changes(rows: pd.DataFrame, p_name: str) -> Texts:
    """'is down 4.21-fold (p = 3e-12)', for rows of `Changes.table`."""

    def text(log2fc: float, p: float, statistic: float) -> str:
        if math.isnan(log2fc):
            size = f"has a test statistic of {statistic:.3g}"
        else:
            fold = (
                f"{2 ** abs(log2fc):.3g}"
                if abs(log2fc) < math.log2(LARGEST_FOLD - 1)
                else f"more than {LARGEST_FOLD:,}"
            )
            size = f"is {'up' if log2fc > 0 else 'down'} {fold}-fold"
        return size if math.isnan(p) else f"{size} ({p_name} {_small(p)})"

    has_changed = rows["change"].notna().to_numpy()
    return where(
        has_changed, [text(*row) for row in rows[["log2fc", "p", "statistic"]].to_numpy()[has_changed].tolist()]
    )


def _small(chance: float) -> str:
    return f"= {chance:.2g}" if chance > 1e-300 else "< 1e-300"
