"""The genes of the passing variants in a VCF that VEP or SnpEff annotated. The variants themselves are not judged."""

import re
from collections import Counter
from dataclasses import dataclass
from urllib.parse import unquote

import pandas as pd

from genesift.genes.ids import Ids
from genesift.loader.document import Document

ANNOTATION = re.compile(r"##INFO=<ID=(\w+),.*Description=\".*?(?:Format: |annotations: ')(.*\|.*?)['\" ]*>")
SYMBOL_FIELDS, GENE_FIELDS = ("symbol", "gene_name"), ("gene", "gene_id")
EFFECT_FIELDS = ("consequence", "annotation")
BESIDE = {"upstream_gene_variant", "downstream_gene_variant"}
BETWEEN = {"intergenic_variant", "intergenic_region"}


@dataclass(frozen=True, eq=False)
class Variants:
    """The `genes` of a file's variants, and a `note` that accounts for every variant."""

    document: Document
    genes: Ids
    note: str


def is_vcf(document: Document) -> bool:
    return any(line.lstrip('"').startswith(("##fileformat=VCF", "#CHROM\tPOS\tID\tREF")) for line in document.head[:5])


def read_variants(document: Document) -> Variants:
    layouts: dict[str, list[str]] = {}
    genes: dict[tuple[str, str], None] = {}
    counts = Counter[str]()
    for number, line in document.lines():
        if found := ANNOTATION.match(line):
            fields = [field.strip().lower() for field in found[2].split("|")]
            layouts |= {found[1]: fields} if {*SYMBOL_FIELDS, *GENE_FIELDS} & set(fields) else {}
        elif line.strip() and not line.startswith("#"):
            if not layouts:
                raise document.error("its header names no annotation with genes. Annotate it with VEP or SnpEff.")
            if len(cells := line.split("\t", 8)) < 8:
                raise document.error("a variant needs the eight columns from CHROM to INFO. Is it truncated?", number)
            own = _genes(cells[7], layouts) if cells[6].strip().upper() in ("PASS", ".", "") else None
            counts["did not pass FILTER" if own is None else "used" if own else "in no gene"] += 1
            genes |= dict.fromkeys(own or [])
    others = "".join(f"; {reason}: {count:,}" for reason, count in counts.items() if reason != "used")
    if not genes:
        raise document.error(f"no passing variant lies in a gene{others}.")
    columns = pd.DataFrame(list(genes), columns=["gene id", "symbol"]).replace("", None).dropna(axis=1, how="all")
    note = f"The candidates are the genes of {counts['used']:,} of {counts.total():,} variants{others}."
    return Variants(document, Ids(document.name, columns.astype("category"), stated=True), note)


def _genes(info: str, layouts: dict[str, list[str]]) -> list[tuple[str, str]]:
    """The genes that a variant lies in, or else those that it lies just beside."""
    inside, beside = list[tuple[str, str]](), list[tuple[str, str]]()
    for key, _, value in (entry.partition("=") for entry in info.strip().split(";")):
        for annotation in value.split(",") if key in layouts else ():
            fields = dict(zip(layouts[key], annotation.split("|"), strict=False))
            gene, symbol, effect = (
                next((unquote(fields[name]) for name in names if name in fields), "")
                for names in (GENE_FIELDS, SYMBOL_FIELDS, EFFECT_FIELDS)
            )
            if (gene or symbol) and not (effects := set(effect.split("&"))) <= BETWEEN:
                # SnpEff joins the genes of a large variant with &.
                genes, symbols = gene.split("&"), symbol.split("&")
                pairs = zip(genes if len(genes) == len(symbols) else [""] * len(symbols), symbols, strict=True)
                (beside if effects <= BESIDE else inside).extend(pairs)
    return inside or beside
