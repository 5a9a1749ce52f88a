"""The names under which people and programs write the columns that we look for."""

import re
from collections.abc import Sequence

from genesift.model.kinds import KINDS, Shape

# What R, pandas and readr call a column of row names. It may hold ids, or only number the rows.
ROW_NAMES = re.compile(r"|x|1|unnamed0|rownames?|index")
# Patterns are matched against plain names. The order is that of trust: a row's first known id decides.
GENE_COLUMNS = {
    "entrez": re.compile(r"(gene)?(entrez|ncbi)(gene)?(id)?(formerlyentrezgeneid)?|locuslink"),
    "ensembl": re.compile(r"ensembl(gene)?(id)?|genestableid(version)?|ensg(ene|id)?"),
    "id": re.compile(
        r"|x|unnamed0|rownames?|index|id|idref|geneids?|feature(id)?|names?|identifier|node(name)?|targetid"
        r"|probe(set)?(id|name)?|(external|string)(protein)?id|protein(id)?|interactor"
        r"|(swissprot|uniprot(kb)?)(id|ac|accession)?"
    ),
    "symbol": re.compile(
        r"(official|approved|hgnc|mgi|hugo)?(gene)?symbols?|genes?|(external)?gene(short)?names?"
        r"|genenormalized|preferredname|ilmngene"
    ),
}
TRANSCRIPT_COLUMN = re.compile(r"(ensembl)?(transcript|tx|isoform)(stable)?(id|name)?(version)?")
OTHER_HEADINGS = re.compile(
    r"sample(s|id|name)?|group|condition|patient|candidates?(genes?)?|(known|disease)genes?|disease(name|id)?"
    r"|from|to|source|target|weight|(combined)?score|chromosome|start|end|taxid|goid|log2?(fc|foldchange)|pvalue"
    + "".join(f"|{kind.link.column}" for kind in KINDS.values() if kind.shape is Shape.SETS)
)


def plain(name: str) -> str:
    """`Gene.Symbol`, `gene symbol` and `#GENE_SYMBOL` are one name."""
    return re.sub(r"[^a-z0-9]", "", name.lower().replace("₂", "2"))


def headings(cells: Sequence[str]) -> list[str]:
    """The cells that are familiar column names. `gene1` is one only beside `gene2`, and `ID1` is a gene."""
    names = [plain(cell) for cell in cells]
    pairs = {name[:-1] for name in names if name.endswith(("1", "a"))} & {
        name[:-1] for name in names if name.endswith(("2", "b"))
    }
    stems = (name[:-1] if name[:-1] in pairs and len(name) > 4 else name for name in names)
    return [
        cell
        for cell, stem in zip(cells, stems, strict=True)
        if len(stem) > 1 and (id_kind(stem) or OTHER_HEADINGS.fullmatch(stem))
    ]


def id_kind(name: str) -> str | None:
    return next((kind for kind, pattern in GENE_COLUMNS.items() if pattern.fullmatch(plain(name))), None)


def is_row_names(name: str) -> bool:
    return bool(ROW_NAMES.fullmatch(plain(name)))


def gene_columns(names: Sequence[str]) -> dict[str, int]:
    """The first column of each kind of gene id, by its heading. Row names count only if no column is named so."""
    found: dict[str, int] = {}
    for position, name in sorted(enumerate(names), key=lambda column: is_row_names(column[1])):
        if (kind := id_kind(name)) and (plain(name) or position == 0):
            found.setdefault(kind, position)
    return dict(sorted(found.items(), key=lambda column: column[1]))
