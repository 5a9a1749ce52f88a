"""Readers for reference knowledge. To add a format, write its reader and add one line to `FORMATS`."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from genesift.errors import GenesiftError
from genesift.loader.document import Document
from genesift.loader.knowledge import (
    annotations,
    biogrid,
    diseases,
    edges,
    genes,
    gtf,
    id_maps,
    modules,
    ontology,
    orthologues,
    positions,
)
from genesift.loader.knowledge.options import Options
from genesift.loader.rows import Rows


@dataclass(frozen=True)
class Format:
    """`signature` is a pattern that some line near the top of such a file has. The first that fits is used."""

    name: str
    signature: str
    read: Callable[[Document, Options], Rows]


ANYTHING = r"\S"

FORMATS = {
    "genes": (
        Format("HGNC", r"hgnc.id\W.*symbol", genes.read_hgnc),
        Format("NCBI gene_info", ANYTHING, genes.read_gene_info),
    ),
    "positions": (
        Format("GTF", gtf.SIGNATURE, positions.read_gtf),
        Format("table of positions", ANYTHING, positions.read_table),
    ),
    "ids": (
        Format("GEO platform", r"^\^(platform|annotation)", id_maps.read_platform),
        Format("STRING aliases", r"string_protein_id\W+alias", id_maps.read_string_aliases),
        Format("GTF", gtf.SIGNATURE, id_maps.read_gtf),
        Format("id table", ANYTHING, id_maps.read_table),
    ),
    "orthologues": (
        Format("MGI homology", r"(db.class.key|homologene.id)\W", orthologues.read_classes),
        Format("table of orthologues", ANYTHING, orthologues.read_pairs),
    ),
    "go": (Format("OBO", r"^\[Term\]|^format-version:", ontology.read_obo),),
    "annotations": (
        Format("GAF", r"^!gaf-version|\tGO:\d+\t.*\ttaxon:\d", annotations.read_gaf),
        Format("gene2go", r"GO:\d|go.id", annotations.read_table),
    ),
    "modules": (Format("GMT", ANYTHING, modules.read_gmt),),
    "diseases": (
        Format("DISEASES", r"^[^\t]+\t[^\t]+\tDOID:\d+\t[^\t]+\t[^\t]+(?<!\d)\t", diseases.read_jensen),
        Format("disease table", ANYTHING, diseases.read_table),
    ),
    "network": (
        Format("MITAB", r"\ttaxid:-?\d.*\ttaxid:-?\d", biogrid.read_mitab),
        Format("BioGRID", r"entrez.gene.interactor.a", biogrid.read_tab),
        Format("edge table", ANYTHING, edges.read_edges),
    ),
}


def read(kind: str, document: Document, options: Options) -> Rows:
    if kind not in FORMATS:
        raise GenesiftError(f"There is no kind '{kind}' to load. Choose from: {', '.join(FORMATS)}.")
    for candidate in FORMATS[kind]:
        if any(re.search(candidate.signature, line[:2000], re.IGNORECASE) for line in document.head[:500]):
            return candidate.read(document, options)
    names = " or ".join(candidate.name for candidate in FORMATS[kind])
    raise document.error(f"this is not {names}, which `load {kind}` takes.", 1)
