"""A file of loci: regions, or positions such as the lead variants of a GWAS."""

import re

import pandas as pd

from genesift.genes.ids import mostly
from genesift.genes.region import chromosome_name
from genesift.loader.id_columns import holds_whole_numbers
from genesift.loader.regions import CHROMOSOME, CHROMOSOME_COLUMN, holds_regions, regions_in
from genesift.loader.table import Table

MOST_LOCI = 10_000
POSITION_COLUMN = r"(chr|base(pair)?|gen|lead)?(pos(ition)?|bp|location)(b3[78]|hg\d\d|grch3[78])?"
NAME_COLUMNS = ("locus(name|id)?", "name", "(lead|index)?(rs|snp|variant|marker)s?(id|name)?", "id")
# chr1:12345, and the variant ids 1:12345:A:G and chr1_12345_A_G_b38.
VARIANT = re.compile(r"(?i)((?:chr)?\w{1,2})[:_](\d[\d,]*)(?:[:_ ][ACGT]+[:_/>][ACGT]+(?:_b3[78])?)?")


def read_loci(table: Table, assembly: str | None) -> pd.DataFrame:
    """A row for each locus: its `name`, `chromosome`, `start` and `end`. A position starts where it ends."""
    if len(table.lines) > MOST_LOCI:
        raise table.document.error(f"it has more than the limit of {MOST_LOCI:,} loci. Give only the lead variants.")
    if (loci := _positions(table)) is None:
        if not holds_regions(table):
            advice = (
                "Give BED, the columns chromosome and position, or positions like chr1:12345. An rs id is not enough."
            )
            raise table.lacks("loci", advice)
        loci = pd.DataFrame(map(vars, regions_in(table, assembly)), index=table.lines)
    places = [
        f"{row.chromosome}:{row.start:.0f}"
        + ("" if row.start == row.end else f"-{row.end:.0f}".replace("-inf", "-end"))
        for row in loci.itertuples()
    ]
    loci["name"] = pd.Series(places, loci.index)
    if (column := _name_column(table)) is not None:
        names = table.text(column, optional=True, missing=("", ".", "na")).astype(object)
        names = names.where(names.notna(), loci["name"])
        loci["name"] = names.where(~names.duplicated(keep=False), names + " " + loci["name"])
    return loci


def _positions(table: Table) -> pd.DataFrame | None:
    if table.has_header:
        columns = [table.find(f"{CHROMOSOME_COLUMN}|chrid"), table.find(POSITION_COLUMN)]
    else:
        width = table.layout.width
        is_pair = width > 1 and holds_whole_numbers(table, 1) and not (width > 2 and holds_whole_numbers(table, 2))
        columns = [0, 1] if is_pair and mostly(table.sample(0), CHROMOSOME.fullmatch) else [None, None]
    if columns[0] is not None and columns[1] is not None:
        chromosomes, bases = table.text(columns[0]).astype(object), pd.Series(table.numbers(columns[1]), table.lines)
    elif ids := [at for at in range(table.layout.width) if mostly(table.sample(at), VARIANT.fullmatch)]:
        parts = table.text(ids[0]).astype("string").str.extract(f"(?i)^{VARIANT.pattern[4:]}$")
        chromosomes, bases = parts[0].astype(object), parts[1].str.replace(",", "").astype(float)
    else:
        return None
    if (wrong := chromosomes.isna() | ~(bases >= 1) | (bases % 1 != 0)).any():
        raise table.document.error("a position needs a chromosome and a whole number of bases.", wrong.idxmax())
    return pd.DataFrame({"chromosome": chromosomes.map(chromosome_name), "start": bases, "end": bases})


def _name_column(table: Table) -> int | None:
    if table.has_header:
        return table.find(*NAME_COLUMNS)
    return next((at for at in range(1, min(table.layout.width, 4)) if not table.is_numeric(at, if_empty=True)), None)
