"""The genes in some regions, and the artificial locus around a gene."""

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Integers


def nearest_genes(genes: pd.DataFrame, gene: int, count: int) -> Integers:
    """The gene and the `coding` genes nearest to it on its `chromosome`, by midpoint: `count` in all, at most."""
    midpoint = ((genes["start"] + genes["end"]) / 2).to_numpy(float, na_value=np.nan)
    distance = np.abs(midpoint - midpoint[gene])
    beside = genes["chromosome"].eq(genes["chromosome"].iloc[gene]) & genes["coding"]
    others = np.setdiff1d(np.flatnonzero(beside.to_numpy(bool) & ~np.isnan(distance)), [gene])
    return np.array([gene, *others[np.argsort(distance[others], kind="stable")[: count - 1]]])


def overlapping(genes: pd.DataFrame, regions: pd.DataFrame) -> tuple[Flags, Flags]:
    """The genes that overlap a region, and the regions that no gene does. Both have `chromosome`, `start`, `end`."""
    inside, is_empty = np.zeros(len(genes), dtype=bool), np.ones(len(regions), dtype=bool)
    placed = genes.reset_index(drop=True).dropna(subset=["start", "end"])
    on_chromosome = dict(iter(placed.groupby("chromosome", observed=True)))
    for chromosome, spans in regions.groupby("chromosome"):
        if (own := on_chromosome.get(chromosome)) is not None:
            inside[own.index], is_empty[spans.index] = _overlaps_any(own, spans), ~_overlaps_any(spans, own)
    return inside, is_empty


def _overlaps_any(spans: pd.DataFrame, others: pd.DataFrame) -> Flags:
    """Of the others that start by a span's end, all overlap it but those that end before its start."""
    started = np.searchsorted(np.sort(others["start"]), spans["end"], side="right")
    return np.asarray(started > np.searchsorted(np.sort(others["end"]), spans["start"]))


def members_of(genes: pd.DataFrame, loci: pd.DataFrame, window: float) -> pd.DataFrame:
    """A row for each `locus` and each `gene` in it, as their positions in the two tables.

    A locus that starts where it ends takes the genes within the `window`, and has their `distance` from it in bases.
    """
    starts, ends = genes["start"].to_numpy(float), genes["end"].to_numpy(float)
    on_chromosome = genes.reset_index(drop=True).groupby("chromosome", observed=True).indices
    tables = []
    for locus, (chromosome, start, end) in enumerate(loci[["chromosome", "start", "end"]].to_numpy()):
        own = np.asarray(on_chromosome.get(chromosome, []), dtype=int)
        gaps = np.maximum(0, np.maximum(starts[own] - end, start - ends[own]))
        inside = gaps <= (window if start == end else 0)
        distances = gaps[inside] if start == end else np.full(inside.sum(), np.nan)
        tables.append(np.column_stack([np.full(inside.sum(), locus), own[inside], distances]))
    return pd.DataFrame(np.vstack(tables), columns=["locus", "gene", "distance"]).astype({"locus": int, "gene": int})
