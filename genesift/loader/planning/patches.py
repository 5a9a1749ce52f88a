"""The difference between a source's links before and after its genes or terms changed."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from genesift.loader.planning.links import Side
from genesift.model.kinds import Link


def names_the_same_genes(before: Side, after: Side, successors: Mapping[str, str]) -> bool:
    """Whether each row names the gene that it did, under its old id or its new one, and no two genes became one."""
    if not np.array_equal(found := before.matches.found, after.matches.found):
        return False
    moved = after.genes.get_indexer(_followed(before.genes, successors))
    is_one_to_one = pd.Index(moved[moved >= 0]).is_unique
    return is_one_to_one and np.array_equal(moved[before.matches.gene[found]], after.matches.gene[found])


def difference(
    link: Link, before: pd.DataFrame, after: pd.DataFrame, successors: Mapping[str, str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The pairs whose links must go, under the genes' new ids, and the links to make."""
    ends = [_followed(links[side].cat.categories, successors) for links in (before, after) for side in ("start", "end")]
    nodes = ends[0].append(ends[1:]).unique()

    def keyed(links: pd.DataFrame, starts: pd.Index, ends: pd.Index) -> pd.DataFrame:
        start = nodes.get_indexer(starts)[links["start"].cat.codes]
        end = nodes.get_indexer(ends)[links["end"].cat.codes]
        if not link.directed:
            start, end = np.minimum(start, end), np.maximum(start, end)
        values = {
            name: links[name].to_numpy() if links[name].dtype.kind in "if" else links[name].astype("string").array
            for name in link.properties
        }
        return pd.DataFrame({"pair": start.astype(np.int64) << 32 | end} | values)

    old, new = keyed(before, *ends[:2]), keyed(after, *ends[2:])
    # Two genes that became one may both have had a link, and then it is made afresh.
    unchanged = old.drop_duplicates("pair", keep=False).merge(new)["pair"] if len(old) and len(new) else old["pair"][:0]
    stale = old["pair"][~old["pair"].isin(unchanged)].unique()
    pairs = pd.DataFrame({"start": nodes[stale >> 32], "end": nodes[stale & 0xFFFFFFFF]})
    return pairs, after[~new["pair"].isin(unchanged).to_numpy()]


def _followed(ids: pd.Index, successors: Mapping[str, str]) -> pd.Index:
    followed: pd.Index = pd.Index([successors.get(each, each) for each in ids.tolist()], dtype=object)
    return followed
