"""What becomes of the gene nodes when the sources' genes change, so that nothing of an analyst's is lost.

A value that differs from what the sources gave was set by hand, and stays. A gene that the sources no longer have
passes all that it has to its successor, if it has one, and otherwise retires.
"""

from typing import Any

import numpy as np
import pandas as pd

from genesift.genes.catalogue import PROPERTIES, Catalogue
from genesift.genes.resolver import Match
from genesift.model.change import RETIRED, GeneChange, Merge

# All that a retired gene keeps of what the sources said.
IDENTITY = ["symbol", "entrez", "ensembl"]
POSITION = ["chromosome", "start", "end"]


def reconcile(nodes: pd.DataFrame, before: Catalogue, after: Catalogue) -> tuple[GeneChange, pd.DataFrame]:
    """The change that takes the `nodes` from one catalogue to the other, and the nodes as they will then be."""
    by_hand = _set_by_hand(nodes, before)
    # A gene without `sources` is an analyst's own, and is left alone.
    departing = nodes[nodes["sources"].notna() & ~nodes.index.isin(after.genes.index)]
    successors = _successors(departing, before, after)
    # Where it can, a gene becomes its successor by taking its id, since then no relationship has to move.
    renames = successors[~successors.isin(nodes.index) & ~successors.duplicated()].to_dict()
    merged = successors.drop(list(renames))

    present, kept = (table.drop(merged.index).rename(index=renames) for table in (nodes, by_hand))
    retiring = departing.drop(successors.index)
    remains = retiring[IDENTITY].assign(sources=pd.Series([[]] * len(retiring), retiring.index), **{RETIRED: True})
    wanted = _stacked(after.genes, remains)
    wanted = wanted.mask(kept.reindex(wanted.index, fill_value=False), present.reindex(wanted.index))
    merges = []
    for old, new in zip(merged.index, merged, strict=True):
        merges.append(Merge(old, new, ["id", "species", *by_hand.columns[~by_hand.loc[old].to_numpy()]]))
        for name in (name for name in by_hand.columns[by_hand.loc[old].to_numpy()] if wanted.at[new, name] is None):
            value: Any = nodes.at[old, name]
            wanted.at[new, name] = value
    change = GeneChange({str(old): new for old, new in renames.items()}, _changed_values(present, wanted), merges)
    return change, _stacked(wanted, present[~present.index.isin(wanted.index)])


def _set_by_hand(nodes: pd.DataFrame, before: Catalogue) -> pd.DataFrame:
    by_hand = _differs(nodes, _stacked(before.genes).reindex(nodes.index)) & nodes.notna()
    by_hand[["sources", RETIRED]] = False
    # Of a gene that a run made, or that has retired, we wrote the identity. Format 1 left dropped genes whole.
    unlisted = nodes["sources"].notna() & ~nodes.index.isin(before.genes.index)
    by_hand.loc[unlisted, IDENTITY] = False
    by_hand.loc[unlisted & nodes[RETIRED].isna() & nodes["entrez"].notna()] = False
    # Format 1 showed the positions that were loaded last, which need not be those on the newest assembly.
    for table in list(before.positions.values())[1:]:
        by_hand[POSITION] &= _differs(nodes[POSITION], before.places(table).reindex(nodes.index)[POSITION])
    return by_hand


def _successors(departing: pd.DataFrame, before: Catalogue, after: Catalogue) -> pd.Series:
    """A provisional gene is whichever gene its name now finds.

    A gene that a catalogue listed needs better evidence, since aliases and symbols get used again: its Ensembl id, or
    its symbol on a gene that was not known under another one.
    """
    if departing.empty or after.genes.empty:
        return pd.Series(dtype=object)
    matches = after.resolver.resolve(departing[["ensembl", "symbol"]])
    heirs = after.genes.iloc[np.maximum(matches.gene, 0)]
    former_symbols = before.genes["symbol"].reindex(heirs.index)
    was_renamed = former_symbols.notna().to_numpy() & (former_symbols.to_numpy() != heirs["symbol"].to_numpy())
    is_sure = (matches.match == Match.ENSEMBL) | ((matches.match <= Match.UNOFFICIAL_SYMBOL) & ~was_renamed)
    was_listed = departing["entrez"].notna() | (departing.index.isin(before.genes.index) & (not before.is_provisional))
    has_one = matches.found & (is_sure | ~was_listed.to_numpy())
    return pd.Series(heirs.index[has_one].tolist(), departing.index[has_one], dtype=object)


def _changed_values(present: pd.DataFrame, wanted: pd.DataFrame) -> list[pd.DataFrame]:
    """A table for each set of properties that change together."""
    differs = _differs(present.reindex(wanted.index), wanted).to_numpy()
    patterns = differs @ (1 << np.arange(differs.shape[1]))
    groups = (np.flatnonzero(patterns == pattern) for pattern in np.unique(patterns[patterns > 0]))
    return [wanted.iloc[rows, np.flatnonzero(differs[rows[0]])] for rows in groups]


def _differs(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    one, other = (table.astype(object).where(table.notna(), None).to_numpy(dtype=object) for table in (first, second))
    return pd.DataFrame(one != other, first.index, first.columns, dtype=bool)


def _stacked(*tables: pd.DataFrame) -> pd.DataFrame:
    """Gene nodes, with every column, and None for what they lack."""
    whole = [table.reindex(columns=[*PROPERTIES, RETIRED]).astype(object) for table in tables]
    nodes = pd.concat([table for table in whole if len(table)] or whole[:1]).rename_axis("id")
    return nodes.where(nodes.notna(), None)
