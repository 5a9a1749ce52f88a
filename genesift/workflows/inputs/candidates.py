"""The genes to rank: a list, some regions, or the neighbours of a gene on its chromosome."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.genes.assemblies import assembly_name, assembly_named_in
from genesift.genes.index import Genes
from genesift.genes.loci import nearest_genes, overlapping
from genesift.genes.region import Region
from genesift.graph.snapshot import Snapshot
from genesift.loader.document import Document, Readable
from genesift.loader.gene_list import gene_list_document, genes_in
from genesift.loader.limits import GENE_LIST
from genesift.loader.regions import holds_regions, regions_in
from genesift.loader.table import Table, listed
from genesift.model import specs
from genesift.model.parameters import FILE, list_of
from genesift.model.species import name_of
from genesift.notes import Notes, advise
from genesift.workflows.inputs.gene_ids import listed_genes


@dataclass(frozen=True, eq=False)
class Locus:
    """The candidates, as `flags` over the `genes`. Without flags, the whole genome is ranked.

    `unmatched` has the ids of a list that name no gene. `assembly` is that of the genes' positions, and is set only
    if they chose the candidates or the user named it.
    """

    genes: Genes
    flags: Flags | None = None
    description: str | None = None
    unmatched: pd.DataFrame | None = None
    assembly: str | None = None

    @property
    def settings(self) -> dict[str, str]:
        """What a run records of it."""
        return {name: text for name, text in (("locus", self.description), ("assembly", self.assembly)) if text}


@dataclass(frozen=True, eq=False)
class ReadCandidates:
    """The candidates that were asked for, with their files read. A region is typed text, or a table of regions."""

    genes: Table | None
    regions: Sequence[str | Table]
    near: str | None
    nearest: int
    assembly: str | None

    @classmethod
    def of(cls, asked: specs.Candidates) -> "ReadCandidates":
        genes = None if asked.candidates is None else Table.read(gene_list_document(asked.candidates))
        regions = [] if asked.region is None else list(map(_typed_or_file, list_of(FILE).read(asked.region)))
        if asked.region is not None and not regions:
            raise GenesiftError("The list of regions is empty.")
        if genes is not None and holds_regions(genes):
            regions, genes = [genes], None
        return cls(genes, regions, asked.near, asked.nearest, _assembly(asked.assembly, regions))

    @property
    def typed(self) -> list[str]:
        """The regions that are not files."""
        return [each for each in self.regions if isinstance(each, str)]

    @property
    def files(self) -> dict[str, str]:
        """The checksums of the files that were read."""
        tables = (each for each in (self.genes, *self.regions) if isinstance(each, Table))
        return {f"{table.document.name} (candidates)": table.document.sha256 for table in tables}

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
            notes.add(f"The candidates are the {flags.sum():,} genes in {description}, on {assembly}.")
            if others := [name for name in genes.assemblies if name != genes.assembly and not self.assembly]:
                advise(f"If the coordinates are on {others[0]}, add ‹assembly={others[0]}›.")
        return Locus(genes, flags, description, assembly=genes.assembly or "unnamed")


def _typed_or_file(region: Readable) -> str | Table:
    if isinstance(region, str) and not os.path.isfile(os.path.expanduser(region)):  # noqa: PTH111, PTH113
        return region.strip()
    if not holds_regions(table := Table.read(Document.of(region, GENE_LIST))):
        raise table.document.error(
            "this is not BED, or a table of chromosome, start and end. Genes go to ‹candidates›."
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
            f"GRCh37, and you can load your own positions with ‹assembly={wanted}›."
        )
    places = snapshot.places(genes.taxon, assembly)
    return replace(
        genes, table=genes.table.assign(**{name: places[name] for name in places.columns}), assembly=assembly
    )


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
    gene, table = genes.find(text), genes.table
    if np.isnan(table["start"].iloc[gene]):
        raise GenesiftError(f"The loaded positions do not place {text}.")
    return np.isin(np.arange(len(table)), nearest_genes(table.assign(coding=genes.is_coding), gene, count))
