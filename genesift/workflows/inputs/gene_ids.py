"""Match the ids in a user's file to one species' genes."""

from collections import Counter
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Floats, Integers
from genesift.errors import GenesiftError
from genesift.genes.catalogue import best_rows
from genesift.genes.gene_column import GeneColumns, choose_gene_columns, species_of_ids
from genesift.genes.ids import Ids
from genesift.genes.index import Genes
from genesift.genes.matching import ENOUGH_GENES
from genesift.genes.resolver import UNKNOWN, Match, Matches
from genesift.graph.snapshot import Snapshot
from genesift.loader.table import listed
from genesift.model.species import name_of, taxon_of
from genesift.notes import Notes


@dataclass(frozen=True, eq=False)
class Matched:
    """The `rows` of a table that stand for the `genes`, and each other row with the reason."""

    rows: Integers
    genes: Integers
    unmatched: pd.DataFrame


def species_for(snapshot: Snapshot, ids: Ids, stated: str | int | None) -> int:
    """The species that the file or the user states, or else the one that the ids fit."""
    if not snapshot.taxa:
        for source in snapshot.sources:
            if source.state == "incomplete":
                raise GenesiftError(f"The load of '{source.name}' has not finished. Run it again.")
        raise GenesiftError("The database is empty. Run `genesift fetch human`, or try `genesift demo`.")
    if ids.taxon and stated is not None and taxon_of(stated) != ids.taxon:
        raise GenesiftError(f"{ids.name}: it says that it is {name_of(ids.taxon)}, not {stated}.")
    if (stated := ids.taxon or stated) is None:
        return species_of_ids(ids, snapshot.taxa, lambda taxon: snapshot.genes(taxon).resolver)
    if (taxon := taxon_of(stated)) not in snapshot.taxa:
        raise GenesiftError(f"Nothing is loaded for {name_of(taxon)}. Run `genesift fetch {name_of(taxon)}`.")
    return taxon


def match_ids(genes: Genes, ids: Ids, notes: Notes) -> GeneColumns:
    """Each row's gene. A file of the wrong species, or one in which few ids match, is refused."""
    found = choose_gene_columns(ids, genes.resolver, genes.taxon, min(ENOUGH_GENES, len(genes.table) / 2))
    notes.add(*(f"{PurePath(ids.name).name}: {note}" for note in found.notes))
    return found


def one_row_a_gene(
    name: str, values: pd.DataFrame, found: GeneColumns, notes: Notes, tiebreak: Floats | None = None
) -> Matched:
    """Of several rows for a gene, keep the surest match, then the highest mean, then the strongest result.

    Rows that tie in all that are told apart by their other values, and never by their order.
    """
    log2fc, pvalue, padj, statistic, mean = (
        values[column].to_numpy() for column in ("log2fc", "pvalue", "padj", "statistic", "mean")
    )
    matches, empty = found.matches, np.isnan(statistic if np.isnan(log2fc).all() else log2fc)
    usable = Matches(np.where(empty, UNKNOWN, matches.gene), matches.match)
    strength = pvalue, -np.abs(statistic), -np.abs(log2fc)
    rows = best_rows(usable, -mean, *strength, padj, log2fc, statistic if tiebreak is None else tiebreak)
    left = np.delete(np.arange(len(empty)), rows)
    reasons = np.where(empty[left], "no value", "another row is the same gene")
    reasons = np.where(matches.found[left], reasons, matches.take(left).how)
    unmatched = pd.DataFrame({"id": as_given(found.ids.iloc[left]), "reason": reasons.astype(object)})
    others = "".join(f"; {reason}: {count:,}" for reason, count in Counter(reasons.tolist()).most_common())
    if not len(rows):
        raise GenesiftError(f"{name}: no row has both a gene and a value{others}.")
    notes.add(f"{PurePath(name).name}: used {len(rows):,} of {len(empty):,} rows{others}.")
    if dates := np.count_nonzero(matches.match[rows] == Match.DATE):
        notes.add(f"Symbols that a spreadsheet had turned into dates, and were repaired: {dates}.")
    return Matched(rows, matches.gene[rows].astype(np.int64), unmatched)


def listed_genes(genes: Genes, ids: Ids, what: str, notes: Notes) -> tuple[Flags, pd.DataFrame]:
    """Flag the genes of a list, and return the ids that name none."""
    found = match_ids(genes, ids, notes if len(ids.columns.columns) > 1 else Notes(quiet=True))
    reasons = found.matches.how + f", among the {what}"
    unmatched = pd.DataFrame({"id": as_given(found.ids), "reason": reasons})[~found.matches.found]
    if len(unmatched):
        shown = listed(unmatched["id"].tolist())
        notes.add(f"Left out {len(unmatched):,} of {len(ids):,} {what}, unknown or ambiguous: {shown}.")
    return np.isin(np.arange(len(genes.table)), found.matches.gene), unmatched


def as_given(ids: pd.DataFrame) -> np.ndarray:
    """Each row's first id that is not blank."""
    texts = np.full(len(ids), "", dtype=object)
    for _, column in reversed(list(ids.items())):
        texts = np.where(column.notna(), column.to_numpy(dtype=object), texts)
    return texts
