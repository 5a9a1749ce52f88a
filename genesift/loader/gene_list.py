"""Lists of genes: candidates, or a disease's known genes."""

import os
import re
from collections.abc import Iterable
from typing import TypeAlias

import pandas as pd

from genesift.errors import GenesiftError
from genesift.genes.ids import Ids
from genesift.loader.document import Document, Readable
from genesift.loader.expression.geo import read_geo
from genesift.loader.expression.headings import value_columns
from genesift.loader.id_columns import id_columns
from genesift.loader.limits import GENE_LIST, Limit
from genesift.loader.soft import SIGNATURE
from genesift.loader.table import Table

GeneList: TypeAlias = "Readable | Iterable[str | int]"


def gene_list_document(genes: GeneList, limit: Limit = GENE_LIST) -> Document:
    if isinstance(genes, str | os.PathLike | pd.DataFrame | Document):
        return Document.of(genes, limit, keep_index=True)
    if not (listed := list(genes)):
        raise GenesiftError("The list of genes is empty.")
    return Document.of(pd.DataFrame({"gene": listed}), limit)


def genes_in(table: Table) -> Ids:
    """The columns that could name genes, or all the cells of a list that was typed along lines."""
    positions = range(table.layout.width)
    has_columns = table.layout.delimiter == "\t" or any(map(table.is_numeric, positions))
    if table.has_header or table.layout.width == 1 or (len(table.lines) > 1 and has_columns):
        values = value_columns(table)
        return id_columns(table, [position for position in positions if position not in values])
    cells = [table.text(column, optional=True).dropna().astype(object) for column in positions]
    return Ids(table.document.name, pd.concat(cells).sort_index(kind="stable").astype("category").to_frame("gene"))


def any_ids(document: Document) -> Ids:
    """The ids in a list, a table or a GEO file."""
    return read_geo(document).ids if re.match(SIGNATURE, document.head[0]) else genes_in(Table.read(document))
