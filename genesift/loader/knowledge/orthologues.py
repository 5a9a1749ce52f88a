"""Orthologues: MGI's homology classes, or a table of pairs such as a BioMart export."""

import re

import pandas as pd

from genesift.genes.columns import gene_columns, plain
from genesift.loader.document import Document
from genesift.loader.knowledge.options import Options
from genesift.loader.rows import Rows
from genesift.loader.table import Table
from genesift.loader.taxa import taxa_in
from genesift.model.species import HUMAN, SPECIES

MAX_CLASS_SIZE = 1000


def read_classes(document: Document, options: Options) -> Rows:
    """Pair each human gene with the other species' genes of its class."""
    table = Table.read(document, only="ncbitaxonid")
    members = table.genes().assign(
        key=table.text(0).cat.codes, taxon=taxa_in(table.text(table.need("taxon ids", "ncbitaxonid")))
    )
    if members["key"].value_counts().max() > MAX_CLASS_SIZE:
        raise document.error(f"a homology class has more than the limit of {MAX_CLASS_SIZE:,} genes.")
    is_human = members["taxon"] == HUMAN
    others, humans = (
        members[~is_human].add_prefix("a.").reset_index(),
        members[is_human].add_prefix("b.").reset_index(),
    )
    pairs = others.merge(humans, how="outer", left_on="a.key", right_on="b.key")
    pairs.index = pd.Index(pairs["line_x"].fillna(pairs["line_y"]).astype(int), name="line")
    rows = Rows(pairs.drop(columns=["line_x", "line_y", "a.key", "b.key"]))
    rows.drop(rows.frame[["a.taxon", "b.taxon"]].isna().any(axis=1), "no orthologue")
    return rows


def read_pairs(document: Document, options: Options) -> Rows:
    """Columns are told apart by a species in their names, as in 'Human gene name'."""
    table = Table.read(document)
    by_species: dict[int, list[str]] = {}
    for position, name in enumerate(map(plain, table.names)):
        taxon = next((taxon for taxon, species in SPECIES.items() if species.name in name), 0)
        names = by_species.setdefault(taxon, ["other"] * table.layout.width)
        names[position] = (re.sub(SPECIES[taxon].name, "", name) or "gene") if taxon else name
    sides = {taxon: columns for taxon, names in by_species.items() if (columns := gene_columns(names))}
    if len(sides) == 2:
        (taxon_a, a), (taxon_b, b) = sorted(sides.items(), key=lambda side: side[0] == HUMAN)
    elif table.layout.width == 2:
        (taxon_a, a), (taxon_b, b) = (0, {"id": 0}), (0, {"id": 1})
    else:
        raise table.lacks("the genes of two species", "Name them like 'mouse gene' and 'human gene'.")
    rows = Rows.of({"a": table.genes(a), "b": table.genes(b)}, **{"a.taxon": taxon_a, "b.taxon": taxon_b})
    rows.drop(rows.ids("a").isna().all(axis=1) | rows.ids("b").isna().all(axis=1), "no orthologue")
    return rows
