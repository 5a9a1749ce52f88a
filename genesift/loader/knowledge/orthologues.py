"""Orthologues: MGI's homology classes, or a table of pairs such as a BioMart export."""

import re

import pandas as pd

from genesift.genes.columns import gene_columns, plain
from genesift.loader.document import Document
from genesift.loader.knowledge.options import Options
from genesift.loader.rows import Rows
from genesift.loader.table import Table
from genesift.loader.taxa import taxa_in
from genesift.model.species import HUMAN, MOUSE, SPECIES

MAX_CLASS_SIZE = 1000
CLASS_KEY = "dbclasskey|homologeneid"


def read_classes(document: Document, options: Options) -> Rows:
    """Pair each human gene with the other species' genes of its class."""
    members = _members(document)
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


def as_human_genes(rows: Rows, classes: Document) -> Rows:
    """Replace the rows' mouse symbols by human genes: the namesake in the same class, or else its only human gene.

    A symbol that the classes have for neither species may be older than they are, and stays as it is.
    """
    members = _members(classes)
    if not {"symbol", "entrez"} <= set(members):
        raise classes.error("MGI's homology has the columns 'Symbol' and 'EntrezGene ID', and this file does not.")
    members = members.astype({"symbol": "string", "entrez": "string"})
    members["name"] = members["symbol"].str.upper()
    mice, humans = (members[members["taxon"] == taxon] for taxon in (MOUSE, HUMAN))
    pairs = mice[["key", "name"]].merge(humans, on="key", suffixes=("_mouse", ""))
    pairs = pairs.drop_duplicates(["name_mouse", "entrez"])
    is_namesake = pairs["name_mouse"] == pairs["name"]
    chosen = pairs[is_namesake | ~pairs["name_mouse"].duplicated(keep=False)]
    chosen = chosen.drop_duplicates("name_mouse", keep=False).set_index("name_mouse")

    names = rows.frame["gene.symbol"].astype("string").str.upper()
    is_lost = names.isin(members["name"].dropna()) & ~names.isin(chosen.index)
    rows.drop(is_lost, "no human orthologue, or several")
    names = names[~is_lost]
    symbols = names.map(chosen["symbol"]).where(names.isin(chosen.index), rows.frame["gene.symbol"].to_numpy())
    ids = {"gene.symbol": symbols, "gene.entrez": names.map(chosen["entrez"])}
    rows.frame = rows.frame.assign(**{name: pd.Categorical(column) for name, column in ids.items()})
    return rows


def _members(document: Document) -> pd.DataFrame:
    """Each gene's ids, its `taxon`, and the `key` of its class."""
    table = Table.read(document, only=f"ncbitaxonid|{CLASS_KEY}")
    taxa = taxa_in(table.text(table.need("the taxon ids of MGI's homology", "ncbitaxonid")))
    keys = table.text(table.need("the keys of homology classes", CLASS_KEY))
    members = table.genes().assign(key=keys.cat.codes, taxon=taxa)
    if members["key"].value_counts().max() > MAX_CLASS_SIZE:
        raise document.error(f"a homology class has more than the limit of {MAX_CLASS_SIZE:,} genes.")
    return members
