"""Files of regions: BED, a table of coordinates, or a region on each line."""

import re

import numpy as np

from genesift.genes.columns import gene_columns, is_row_names
from genesift.genes.ids import mostly
from genesift.genes.region import BANDS, REGION, Region, chromosome_name
from genesift.loader.id_columns import holds_whole_numbers
from genesift.loader.table import Table

CHROMOSOME = re.compile(r"(?i)chr\w+|\d\d?[LR]?|[XYZW]|MT?|[IVX]{1,4}|NC_\d+(\.\d+)?")
CHROMOSOME_COLUMN = r"chr(om(osome)?)?(scaffold)?(name)?|seqnames?"


def regions_in(table: Table, assembly: str | None) -> list[Region]:
    """The regions of a table for which `holds_regions` is true."""
    if (columns := _coordinate_columns(table)) is None:
        return [Region.parse(text, assembly) for text in table.text(0, missing=()).astype(str)]
    chromosomes, starts, ends = table.text(columns[0]), table.numbers(columns[1]), table.numbers(columns[2])
    if (wrong := chromosomes.isna().to_numpy() | ~(starts <= ends) | (starts < 0)).any():
        raise table.document.error(
            "a region needs a chromosome, a start and then an end.", table.lines[int(wrong.argmax())]
        )
    # BED counts from 0, and leaves out its end.
    is_bed = not table.has_header or table.find("chromstart") is not None
    return list(map(Region, chromosomes.map(chromosome_name), np.minimum(starts + is_bed, ends), ends))


def holds_regions(table: Table) -> bool:
    """Whether this is BED, a table of coordinates without a column of genes, or a region on each line."""
    if _coordinate_columns(table) is None:
        return mostly(table.sample(0), lambda cell: BANDS.fullmatch(cell.lower()) or _is_coordinates(cell))
    named = [table.names[position] for position in gene_columns(table.names).values()]
    return not table.has_header or all(is_row_names(name) or name.lower() in ("name", "id") for name in named)


def _is_coordinates(text: str) -> bool:
    return ":" in text and bool(REGION.fullmatch(re.sub(r"[\s,]", "", text)))


def _coordinate_columns(table: Table) -> list[int] | None:
    if table.has_header:
        patterns = (CHROMOSOME_COLUMN, "(chrom)?start(bp|pos(ition)?)?", "(chrom)?(end|stop)(bp|pos(ition)?)?")
        found = [position for pattern in patterns if (position := table.find(pattern)) is not None]
        return found if len(found) == len(patterns) else None
    has_numbers = table.layout.width >= 3 and holds_whole_numbers(table, 1) and holds_whole_numbers(table, 2)
    return [0, 1, 2] if has_numbers and mostly(table.sample(0), CHROMOSOME.fullmatch) else None
