"""The genes to rank: a list, some regions, or the neighbours of a gene on its chromosome."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from genesift.api.identifiers import find_gene, listed_genes
from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.evaluation.loci import nearest_genes, overlapping
from genesift.graph.snapshot import Genes, Snapshot
from genesift.loader.assemblies import assembly_name, assembly_named_in
from genesift.loader.document import Document, Readable
from genesift.loader.gene_list import GeneList, gene_list_document, genes_in
from genesift.loader.knowledge.genes import PROTEIN_CODING
from genesift.loader.limits import GENE_LIST
from genesift.loader.region import Region, holds_regions, regions_in
from genesift.loader.species import name_of
from genesift.loader.table import Table, listed
from genesift.notes import Notes

Regions: TypeAlias = "Readable | Sequence[Readable]"
NEAREST = 100


@dataclass(frozen=True, eq=False)
class Locus:
    """Without `flags`, the whole genome. `unmatched` has the ids of a list that name no gene.

    `genes` have their positions on `assembly`, which is set if those chose the candidates or the user named it.
    """

    genes: Genes
    flags: Flags | None = None
    description: str | None = None
    unmatched: pd.DataFrame | None = None
    assembly: str | None = None


@dataclass(frozen=True, eq=False)
class Candidates:
    """What the user asked for, with any files read. `regions` are typed ones, and tables of them."""

    genes: Table | None = None
    regions: Sequence[str | Table] = ()
    near: str | None = None
    nearest: int = NEAREST
    assembly: str | None = None

    @classmethod
    def of(
        cls,
        candidates: "GeneList | None",
        region: "Regions | None",
        near: str | None,
        nearest: int | None,
        assembly: str | int | None,
    ) -> "Candidates":
        if sum(choice is not None for choice in (candidates, region, near)) > 1:
            raise GenesiftError("Give only one of --candidates, --region and --near.")
        if nearest is not None and (near is None or nearest < 1):
            raise GenesiftError("--nearest goes with --near only, and must be 1 or more.")
        genes = None if candidates is None else Table.read(gene_list_document(candidates))
        regions = [] if region is None else list(map(_typed_or_file, _one_or_more(region)))
        if genes is not None and holds_regions(genes):
            regions, genes = [genes], None
        return cls(genes, regions, near, nearest or NEAREST, _assembly(assembly, regions))

    def locus(self, snapshot: Snapshot, genes: Genes, notes: Notes) -> Locus:
        by_position = bool(self.regions) or self.near is not None
        if by_position and genes.table["start"].isna().all():
            species = name_of(genes.taxon)
            raise GenesiftError(f"No {species} gene positions are loaded. Run `genesift load positions FILE`.")
        genes = _on_assembly(snapshot, genes, self.assembly)
        if self.genes is not None:
            flags, unmatched = listed_genes(genes, genes_in(self.genes), "candidates", notes)
            return Locus(genes, flags, f"a list of {flags.sum():,} genes", unmatched, self.assembly)
        if not by_position:
            return Locus(genes, assembly=self.assembly)
        assembly = genes.assembly or "an assembly that the loaded positions do not name"
        if self.near is not None:
            flags = _near_gene(genes, self.near, self.nearest)
            description = f"the {flags.sum():,} genes nearest to {self.near}"
            notes.add(f"The candidates are {description}, on {assembly}.")
        else:
            flags = _in_regions(genes, self.regions, assembly, notes)
            description = ", ".join(
                each if isinstance(each, str) else Path(each.document.name).name for each in self.regions
            )
            others = [name for name in genes.assemblies if name != genes.assembly and not self.assembly]
            advice = f" If the coordinates are on {others[0]}, add --assembly {others[0]}." if others else ""
            notes.add(f"The candidates are the {flags.sum():,} genes in {description}, on {assembly}.{advice}")
        return Locus(genes, flags, description, assembly=genes.assembly or "unnamed")


def _one_or_more(region: Regions) -> Iterable[Readable]:
    if isinstance(region, str | os.PathLike | pd.DataFrame | Document):
        return [region]
    if not len(region):
        raise GenesiftError("The list of regions is empty.")
    return region


def _typed_or_file(region: Readable) -> str | Table:
    if isinstance(region, str) and not os.path.isfile(os.path.expanduser(region)):  # noqa: PTH111, PTH113
        return region.strip()
    if not holds_regions(table := Table.read(Document.of(region, GENE_LIST))):
        raise table.document.error(
            "this is not BED, or a table of chromosome, start and end. Genes go to --candidates."
        )
    return table


def _assembly(stated: str | int | None, regions: Sequence[str | Table]) -> str | None:
    """The assembly that the user names, or else the lines above a table of regions."""
    named = set() if stated is None else {assembly_name(stated)}
    for table in (each for each in regions if isinstance(each, Table)):
        above = "\n".join(table.document.head[: table.layout.first_line - 1])
        named |= set(filter(None, [assembly_named_in(above)]))
        if len(named) > 1:
            raise table.document.error(f"its header and the rest of the command differ: {' and '.join(sorted(named))}.")
    return next(iter(named), None)


def _on_assembly(snapshot: Snapshot, genes: Genes, wanted: str | None) -> Genes:
    if wanted is None or wanted.casefold() == (genes.assembly or "").casefold():
        return genes
    assembly = next((name for name in genes.assemblies if name.casefold() == wanted.casefold()), None)
    if assembly is None:
        species, loaded = name_of(genes.taxon), " and ".join(genes.assemblies) or "no named assembly"
        raise GenesiftError(
            f"The {species} positions are on {loaded}, not on {wanted}. `genesift fetch human` gets GRCh38 and "
            f"GRCh37, and `genesift load positions FILE --assembly {wanted}` loads your own."
        )
    places = snapshot.places(genes.taxon, assembly)
    return replace(genes, table=genes.table.assign(**dict(places.items())), assembly=assembly)


def _in_regions(genes: Genes, given: Sequence[str | Table], assembly: str, notes: Notes) -> Flags:
    """The genes that overlap any of the regions."""
    regions, names = [], []
    for each in given:
        found = [Region.parse(each, genes.assembly)] if isinstance(each, str) else regions_in(each, genes.assembly)
        regions += found
        names += [each] if isinstance(each, str) else [f"line {line} of {each.document.name}" for line in each.lines]
        if isinstance(each, str) and found[0].chromosome not in genes.table["chromosome"].cat.categories:
            cause = "there is no such file" if "." in each and ":" not in each else "there is no such chromosome"
            raise GenesiftError(f"No {name_of(genes.taxon)} gene lies in {each}: {cause}.")
    inside, is_empty = overlapping(genes.table, pd.DataFrame(map(vars, regions)))
    if is_empty.all():
        raise GenesiftError(f"No {name_of(genes.taxon)} gene lies in {listed(names, 3)}, on {assembly}.")
    if is_empty.any():
        notes.add(f"Regions without a gene: {is_empty.sum():,} ({listed(np.array(names)[is_empty].tolist(), 3)}).")
    return inside


def _near_gene(genes: Genes, text: str, count: int) -> Flags:
    """The gene and the protein-coding genes nearest to it, midpoint to midpoint, `count` in all."""
    gene, table = find_gene(genes, text), genes.table
    if np.isnan(table["start"].iloc[gene]):
        raise GenesiftError(f"The loaded positions do not place {text}.")
    return np.isin(np.arange(len(table)), nearest_genes(table.assign(coding=is_coding(genes)), gene, count))


def is_coding(genes: Genes) -> Flags:
    """A gene of no known type counts as protein-coding."""
    return np.asarray((genes.table["biotype"] == PROTEIN_CODING) | genes.table["biotype"].isna())
