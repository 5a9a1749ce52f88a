"""What a run's input says of each gene: whether it went up or down, and whether others are compared with it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

KNOWN, MATCHING, UP, DOWN, OTHER = "known", "best-matching", "up", "down", "other"
MAX_P, LEAST_LOG2FC, LEAST_STATISTIC = 0.05, 1, 2
MOST_CHANGED = 500
"""So many genes are 'strongly changed'. Only those are named as neighbours that count."""


@dataclass(frozen=True, eq=False)
class Changes:
    """`table` has each measured gene's `id`, `gene`, `log2fc`, `p`, `statistic`, `change` and `strength`.

    `change` is up, down or None, by the `rule`. `p_name` says what `p` is. `strength` is 0 but for the most changed.
    """

    table: pd.DataFrame
    p_name: str
    rule: str

    @classmethod
    def of(cls, tables: Mapping[str, pd.DataFrame]) -> "Changes | None":
        """From a run's tables, if it had expression."""
        rows = tables["expression"] if "expression" in tables else tables["genes"].drop_duplicates("id")
        if "log2fc" not in rows:
            return None
        p_name = "pvalue" if "pvalue" in rows and rows["pvalue"].notna().any() else "padj"
        log2fc, p, statistic = rows.reindex(columns=["log2fc", p_name, "statistic"]).to_numpy(float, na_value=np.nan).T
        p_name, signed = p_name.removesuffix("value"), np.asarray(np.where(np.isnan(log2fc), statistic, log2fc))
        if not np.isnan(p).all():
            margin, rule = np.log(MAX_P / p.clip(1e-300)), f"{p_name} < {MAX_P}"
        elif not np.isnan(statistic).all():
            margin, rule = np.abs(statistic) - LEAST_STATISTIC, f"|statistic| > {LEAST_STATISTIC}"
        else:
            margin, rule = np.abs(log2fc) - LEAST_LOG2FC, f"more than {2**LEAST_LOG2FC}-fold"
        has_changed = (margin > 0) & (np.abs(signed) > 0)
        most = np.argsort(np.where(has_changed, -margin, 0), kind="stable")[: min(MOST_CHANGED, has_changed.sum())]
        strength = np.zeros(len(rows))
        strength[most] = np.minimum(np.abs(signed[most]), 2)
        change = pd.Categorical.from_codes(np.where(has_changed, signed > 0, -1), pd.Index([DOWN, UP]))
        names = {"id": rows["id"].array, "gene": rows["gene" if "gene" in rows else "id"].array}
        values = {"log2fc": log2fc, "p": p, "statistic": statistic, "change": change, "strength": strength}
        return cls(pd.DataFrame(names | values), p_name, rule)


def compared_genes(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The `id`, `gene`, `mark` and `disease` of the known genes, and of those whose diseases match a patient best."""
    if "compared" in tables:
        return tables["compared"]
    genes = tables["genes"]  # A run of format 1 has its known genes only here.
    return genes.loc[genes.get("known", []), ["id", "gene"]].assign(mark=KNOWN, disease=None)


def marks_of(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """By id, each gene's `mark`, `log2fc` and `strength` as a neighbour. Being known counts for more than a change."""
    marks = compared_genes(tables).sort_values("mark", ascending=False).drop_duplicates("id").set_index("id")[["mark"]]
    marks = marks.assign(strength=100.0, log2fc=np.nan)
    if changes := Changes.of(tables):
        own = changes.table.set_index("id")
        strength = own["strength"] + 0.01 * own["change"].notna()
        marks = marks.combine_first(own[["log2fc"]].assign(mark=own["change"].astype(object), strength=strength))
    return marks.assign(mark=marks["mark"].fillna(OTHER))
