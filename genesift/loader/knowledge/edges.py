"""Any table of interacting pairs, which covers STRING's links and exports, I2D and IID."""

import re

import numpy as np

from genesift.arrays import Floats
from genesift.genes.columns import id_kind, plain
from genesift.loader.document import Document
from genesift.loader.knowledge.id_maps import STRING_TAXON
from genesift.loader.knowledge.options import Options
from genesift.loader.rows import Rows
from genesift.loader.table import Table
from genesift.loader.taxa import taxa_in
from genesift.notes import advise, log

SIDES = (("1", "2"), ("a", "b"), ("from", "to"), ("source", "target"), ("bait", "prey"))
WEIGHT_COLUMNS = ("combinedscore", "score", "weight")
STRING_SCALE = 1000
PREDICTED = r"(?i)(?:(?:pred|ortho)\w*\W*)+"
"""IID's kinds of evidence, other than exp."""


def read_edges(document: Document, options: Options) -> Rows:
    top = Table.glimpse(document)
    if top.layout.width < 2:
        raise document.error("a network needs two columns of genes, and this has one.", top.lines[0])
    first, second = _gene_columns(top)
    ends, evidence = {*first.values(), *second.values()}, top.find("evidencetypes?")
    column = top.chosen(options.weight) if options.weight else _weight_column(top, ends)
    table = Table.read(document, top.layout, only=[at for at in (*ends, column, evidence) if at is not None])
    genes = {"a": table.genes(first), "b": table.genes(second)}
    taxa = {f"{side}.taxon": taxa_in(ids["id"], STRING_TAXON) for side, ids in genes.items() if "id" in ids}
    rows = with_weights(Rows.of(genes, **taxa), table, column)
    if evidence is not None and not options.predicted:
        is_predicted = table.text(evidence, optional=True).str.fullmatch(PREDICTED, na=False).astype(bool)
        rows.drop(is_predicted.loc[rows.frame.index], "predicted, and not shown by experiment")
        if is_predicted.any():
            advise(
                "Pairs that are only predicted, or known from orthologues, are left out. ‹predicted=True› keeps them."
            )
    return rows


def with_weights(rows: Rows, table: Table, column: int | None) -> Rows:
    if column is not None:
        rows.frame["weight"] = _weights(table, column)
        rows.drop(~(rows.frame["weight"] > 0), "weight missing or zero")
    return rows


def _gene_columns(table: Table) -> tuple[dict[str, int], dict[str, int]]:
    """Pairs of columns whose names differ only in the side, such as symbol_a and symbol_b."""
    names = [plain(name) for name in table.names] if table.has_header else []
    first: dict[str, int] = {}
    second: dict[str, int] = {}
    for position, name in enumerate(names):
        for one, other in SIDES:
            for found in re.finditer(one, name):
                before, after = name[: found.start()], name[found.end() :]
                stem = re.sub("^(node|interactor)$", "symbol", re.sub("^node(?=.)", "", before + after))
                if before + other + after in names and (kind := id_kind(stem)) and kind not in first:
                    first[kind], second[kind] = position, names.index(before + other + after)
    if first:
        return first, second
    start = int(table.has_numbers_for_row_names and table.layout.width > 2)
    has_one_gene = table.has_header and table.is_numeric(start + 1) and not table.is_numeric(start)
    if table.layout.width > start + 4 or has_one_gene:
        raise table.lacks("the two genes of a pair", "Name them 'gene_a' and 'gene_b'.")
    return {"id": start}, {"id": 2 if _is_sif(table) and not start else start + 1}


def _is_sif(table: Table) -> bool:
    """Cytoscape's simple format has the kind of interaction between the two genes."""
    if table.layout.width != 3:
        return False
    return bool(table.text(1).cat.categories.str.fullmatch("pp|pd|interacts.with|binds").all())


def _weight_column(table: Table, taken: set[int]) -> int | None:
    if (named := table.find(*WEIGHT_COLUMNS)) is not None:
        return named
    numeric = [column for column in range(table.layout.width) if column not in taken and table.is_numeric(column)]
    if not table.has_header and len(numeric) == 1:
        return numeric[0]
    if numeric:
        advise("No column is named combined_score, score or weight, so every edge counts 1. See ‹weight›.")
    return None


def _weights(table: Table, column: int) -> Floats:
    weights = table.numbers(column)
    if (wrong := (weights < 0) | np.isinf(weights)).any():
        raise table.document.error("a weight must be finite and not negative.", table.lines[int(wrong.argmax())])
    known = weights[~np.isnan(weights)]
    least = 1 if table.find("combinedscore") == column else 100
    if known.size and least < known.max() <= STRING_SCALE and (known % 1 == 0).all():
        log.info("Weights in %s are on STRING's scale, and were divided by 1000", table.names[column])
        return weights / STRING_SCALE
    return weights
