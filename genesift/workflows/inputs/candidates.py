"""The genes to rank: a list or a VCF's, and those in some regions or loci, or near a gene."""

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
from genesift.genes.loci import members_of, nearest_genes, overlapping
from genesift.genes.region import Region
from genesift.graph.snapshot import Snapshot
from genesift.loader.document import Document, Readable
from genesift.loader.gene_list import gene_list_document, genes_in
from genesift.loader.limits import GENE_LIST
from genesift.loader.loci import read_loci
from genesift.loader.regions import holds_regions, regions_in
from genesift.loader.table import Table, listed
from genesift.loader.variants import Variants, is_vcf, read_variants
from genesift.model import specs
from genesift.model.parameters import FILE, list_of
from genesift.model.species import name_of
from genesift.notes import Notes, advise
from genesift.workflows.inputs.gene_ids import listed_genes

MOST_MEMBERS = 1_000_000


@dataclass(frozen=True, eq=False)
class Locus:
    """The candidates, as `flags` over the `genes`. Without flags, the whole genome is ranked.

    `unmatched` has the ids of a list that name no gene. `assembly` is that of the genes' positions, and is set only
    if they chose the candidates or the user named it. With loci, `members` has a row for each `locus` and each
    `gene` in it, with its `distance` if the locus is a position.
    """

    genes: Genes
    flags: Flags | None = None
    description: str | None = None
    unmatched: pd.DataFrame | None = None
    assembly: str | None = None
    members: pd.DataFrame | None = None

    @property
    def settings(self) -> dict[str, str]:
        """What a run records of it."""
        return {name: text for name, text in (("locus", self.description), ("assembly", self.assembly)) if text}


@dataclass(frozen=True, eq=False)
class ReadCandidates:
    """The candidates that were asked for, with their files read. A region is typed text, or a table of regions.

    `listing` is what `candidates` gave: a table of genes or of regions, or the genes of a VCF.
    """

    asked: specs.Candidates
    listing: Table | Variants | None
    regions: Sequence[str | Table]
    loci: Table | None

    @classmethod
    def of(cls, asked: specs.Candidates) -> "ReadCandidates":
        listing: Table | Variants | None = None
        if asked.candidates is not None:
            document = gene_list_document(asked.candidates)
            listing = read_variants(document) if is_vcf(document) else Table.read(document)
        regions = [] if asked.region is None else list(map(_typed_or_file, list_of(FILE).read(asked.region)))
        if asked.region is not None and not regions:
            raise GenesiftError("The list of regions is empty.")
        return cls(
            asked, listing, regions, None if asked.loci is None else Table.read(Document.of(asked.loci, GENE_LIST))
        )

    @property
    def typed(self) -> list[str]:
        """The regions that are not files."""
        return [each for each in self.regions if isinstance(each, str)]

    @property
    def files(self) -> dict[str, str]:
        """The checksums of the files that were read."""
        documents = (
            each.document for each in (self.listing, *self.regions, self.loci) if isinstance(each, Table | Variants)
        )
        return {f"{document.name} (candidates)": document.sha256 for document in documents}

    def locus(self, snapshot: Snapshot, genes: Genes, notes: Notes) -> Locus:
        """The genes that meet all that was asked."""
        bed = [self.listing] if isinstance(self.listing, Table) and holds_regions(self.listing) else []
        stated = _assembly(self.asked.assembly, [*bed, *self.regions, *filter(None, [self.loci])])
        by_position = bool(bed or self.regions or self.loci) or self.asked.near is not None
        if by_position and genes.table["start"].isna().all():
            species = name_of(genes.taxon)
            raise GenesiftError(f"No {species} gene positions are loaded. Run `genesift load positions FILE`.")
        genes = _on_assembly(snapshot, genes, stated)
        assembly = genes.assembly or "an assembly that the loaded positions do not name"
        chosen = [self._listed(genes, notes)] if self.listing and not bed else []
        chosen += [_in_regions(genes, regions, assembly, notes) for regions in (bed, self.regions) if regions]
        chosen += [_near_gene(genes, self.asked.near, self.asked.nearest, assembly, notes)] if self.asked.near else []
        chosen += [_in_loci(genes, self.loci, self.asked, assembly, notes)] if self.loci else []
        others = [name for name in genes.assemblies if name != genes.assembly]
        if others and (bed or self.regions or self.loci) and not stated:
            advise(f"If the coordinates are on {others[0]}, add ‹assembly={others[0]}›.")
        locus = _common(chosen[0], chosen[1], notes) if len(chosen) > 1 else next(iter(chosen), Locus(genes))
        return replace(locus, assembly=(genes.assembly or "unnamed") if by_position else stated)

    def _listed(self, genes: Genes, notes: Notes) -> Locus:
        assert self.listing is not None
        if isinstance(self.listing, Variants):
            notes.add(self.listing.note)
        ids = self.listing.genes if isinstance(self.listing, Variants) else genes_in(self.listing)
        flags, unmatched = listed_genes(genes, ids, "candidates", notes)
        return Locus(genes, flags, f"a list of {flags.sum():,} genes", unmatched)


def _common(listing: Locus, places: Locus, notes: Notes) -> Locus:
    """The listed genes that lie in the places."""
    assert listing.flags is not None
    assert places.flags is not None
    if not (flags := listing.flags & places.flags).any():
        raise GenesiftError(f"None of the {listing.flags.sum():,} candidates lies in {places.description}.")
    outside = pd.DataFrame(
        {"id": listing.genes.symbols[listing.flags & ~flags], "reason": "a candidate that lies elsewhere"}
    )
    notes.add(f"Of the {listing.flags.sum():,} listed candidates, {flags.sum():,} lie there and are ranked.")
    members = None if places.members is None else places.members[flags[places.members["gene"]]]
    unmatched = pd.concat([listing.unmatched, outside], ignore_index=True)
    return Locus(listing.genes, flags, f"{listing.description}, in {places.description}", unmatched, members=members)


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


def _in_regions(genes: Genes, given: Sequence[str | Table], assembly: str, notes: Notes) -> Locus:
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
    description = ", ".join(each if isinstance(each, str) else Path(each.document.name).name for each in given)
    notes.add(f"The candidates are the {inside.sum():,} genes in {description}, on {assembly}.")
    return Locus(genes, inside, description)


def _in_loci(genes: Genes, table: Table, asked: specs.Candidates, assembly: str, notes: Notes) -> Locus:
    loci, window = read_loci(table, genes.assembly), int(asked.window)
    if repeats := loci["name"].duplicated().sum():
        notes.add(f"Loci that are listed again: {repeats:,}.")
        loci = loci.drop_duplicates("name")
    has_positions = (loci["start"] == loci["end"]).any()
    if not has_positions and "window" in asked.given():
        raise table.document.error("its loci are regions, and ‹window› goes with positions only.")
    members, names = members_of(genes.table, loci, window), loci["name"].to_numpy()
    if members.empty:
        raise GenesiftError(f"No {name_of(genes.taxon)} gene lies in {listed(list(names), 3)}, on {assembly}.")
    if len(members) > MOST_MEMBERS:
        raise table.document.error(f"its loci hold more than the limit of {MOST_MEMBERS:,} genes, with repeats.")
    if len(empty := np.delete(names, members["locus"])):
        notes.add(f"Loci without a gene: {len(empty):,} ({listed(list(empty), 3)}).")
    flags = np.isin(np.arange(len(genes.table)), members["gene"])
    description = f"the {len(loci):,} loci of {Path(table.document.name).name}"
    reach = f", within {window:,} bases of a position" * bool(has_positions)
    notes.add(f"The candidates are the {flags.sum():,} genes in {description}{reach}, on {assembly}.")
    return Locus(genes, flags, description, members=members.assign(locus=names[members["locus"]]))


def _near_gene(genes: Genes, text: str, count: int, assembly: str, notes: Notes) -> Locus:
    """The gene and the protein-coding genes nearest to it, midpoint to midpoint, `count` in all."""
    gene, table = genes.find(text), genes.table
    if np.isnan(table["start"].iloc[gene]):
        raise GenesiftError(f"The loaded positions do not place {text}.")
    flags = np.isin(np.arange(len(table)), nearest_genes(table.assign(coding=genes.is_coding), gene, count))
    description = f"the {flags.sum():,} genes nearest to {text}"
    notes.add(f"The candidates are {description}, on {assembly}.")
    return Locus(genes, flags, description)
