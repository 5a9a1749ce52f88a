"""Plan loads and removals, each on top of those before it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from genesift.errors import GenesiftError, Premature
from genesift.genes.catalogue import Catalogue, GeneTable, best_rows
from genesift.genes.ids import ids_of_side
from genesift.genes.matching import check_share, check_species
from genesift.genes.succession import reconcile
from genesift.genes.values import fullest_rows
from genesift.loader.planning.library import Graph, Library
from genesift.loader.planning.links import Linked, Side, drop_unmatched, link_rows, ontology_links, term_lookup
from genesift.loader.planning.patches import difference, names_the_same_genes
from genesift.loader.planning.species import LoadedSpecies
from genesift.loader.planning.values import changed_values, shown_values
from genesift.loader.rows import Rows
from genesift.model.change import Change, Nodes, Patch
from genesift.model.kinds import GENE_KINDS, KINDS, Shape, ontology_behind
from genesift.model.source import Source

MAX_LINKS = 50_000_000


class NoRowLeft(GenesiftError):
    """Every row of a file was dropped."""


class Planner:
    """Works out changes, and writes nothing.

    `sources` are those that will be ready once the changes planned so far are written, oldest first.
    """

    def __init__(self, sources: Sequence[Source], graph: Graph) -> None:
        self.sources = [source for source in sources if source.state == "ready"]
        self.library = Library(graph)
        self._catalogues: dict[int, Catalogue] = {}

    def catalogue(self, taxon: int) -> Catalogue:
        """A species' genes as the graph will have them, with what analysts did to them."""
        if taxon not in self._catalogues:
            tables = self.library.tables(taxon, self.sources)
            self._catalogues[taxon] = Catalogue.of_nodes(taxon, self.library.nodes(taxon), tables)
        return self._catalogues[taxon]

    def species_of(self, name: str, kind: str, rows: Rows, stated: int | None) -> int | None:
        """The file's species. Rows of any other are dropped."""
        taxa = sorted({source.species for source in self.sources if source.species})
        return LoadedSpecies(taxa, self.catalogue).of_file(name, KINDS[kind], rows, stated)

    def plan(self, source: Source, rows: Rows, replaces: Source | None) -> Change:
        """A file that is refused leaves the planner as it was."""
        if len(rows.frame) > 2 * MAX_LINKS:
            raise GenesiftError(f"{source.file}: it has more than the limit of {MAX_LINKS:,} pairs.")
        _require_rows(source, rows)
        others = [other for other in self.sources if replaces is None or other.id != replaces.id]
        self.library.keep(source, rows.frame.drop(columns="gene.symbol") if source.kind == "genes" else rows.frame)
        try:
            change = self._own_part(source, rows, [*others, source], replaces)
            _require_rows(source, rows)
        except GenesiftError:
            self.library.unsaved.remove(source.id)
            raise
        source = replace(change.source, rows=len(rows.frame))
        return self._with_consequences(replace(change, source=source), [*others, replace(source, state="ready")])

    def removal(self, source: Source) -> Change:
        nodes = [Nodes(label, pd.DataFrame(), [source.id])] if (label := KINDS[source.kind].label) else []
        return self._with_consequences(
            Change(source, nodes=nodes), [each for each in self.sources if each.id != source.id]
        )

    def _own_part(self, source: Source, rows: Rows, after: Sequence[Source], replaces: Source | None) -> Change:
        """Check the file against the genes and terms, and make its own links and sets."""
        kind = KINDS[source.kind]
        if source.species is None:
            return Change(source, {link: ontology_links(rows.frame, link) for link in kind.links})
        if source.kind == "genes":
            rows.drop(rows.frame["entrez"].notna() & rows.frame["entrez"].duplicated(keep="last"), "repeated")
            return Change(source)
        is_listed = _has_catalogue(source.species, after)
        catalogue = self.catalogue(source.species) if is_listed else self.library.derived(source.species, after)
        if catalogue.genes.empty and (kind.of_mice or kind.shape is Shape.GENE_VALUES):
            raise Premature(
                f"{source.file}: it describes genes that are not loaded. Run `genesift load genes FILE` first."
            )
        sides = self._sides(source, {source.species: catalogue})
        for (name, side), taxon in zip(sides.items(), self._taxa_of(source), strict=True):
            if not kind.of_mice:
                check_species(source.file, rows.ids(name), taxon)
            check_share(source.file, rows.ids(name), side.matches, taxon)
        if kind.shape is Shape.GENE_FACTS:
            drop_unmatched(rows, sides)
            return Change(self._checked_positions(source, rows, catalogue) if source.kind == "positions" else source)
        if kind.shape is Shape.GENE_VALUES:
            fullest = rows.frame.index[fullest_rows(rows.frame, sides["gene"].matches)]
            drop_unmatched(rows, sides)
            rows.drop(~rows.frame.index.isin(fullest), "another row is the same gene")
            return Change(source)
        terms = self._terms_for(source, after)
        if kind.uses_terms and not terms:
            advice = f"Run `genesift load {ontology_behind(kind).name} FILE` first."
            raise Premature(f"{source.file}: {kind.name} need the ontology. {advice}")
        linked = link_rows(source, rows, sides, terms)
        return Change(source, linked.links, _sets(source, linked, replaces))

    def _checked_positions(self, source: Source, rows: Rows, catalogue: Catalogue) -> Source:
        """The source, with its assembly as its version if it has none."""
        chosen = np.isin(np.arange(len(rows.frame)), best_rows(catalogue.placed(rows.frame)))
        rows.drop(~chosen, "a second position for the gene, or an old name on another chromosome")
        table = GeneTable.of(source, self.library.rows(source))
        found, stated = catalogue.landmark_assembly(table.frame), catalogue.assembly_of(table)
        if found not in (None, stated):
            raise GenesiftError(f"{source.file}: its genes lie where they do on {found}, not on {stated}.")
        return replace(source, version=source.version or stated)

    def _with_consequences(self, change: Change, after: list[Source]) -> Change:
        """Add what the change does to the genes, the terms and the other sources' links."""
        source, library = change.source, self.library
        if source.species is None:
            change = self._with_new_terms(change, after)
        elif source.kind in GENE_KINDS or not _has_catalogue(source.species, after):
            change = self._with_new_genes(change, source.species, after)
        elif KINDS[source.kind].shape is Shape.GENE_VALUES:
            change = self._with_new_values(
                change, self.catalogue(source.species), self.catalogue(source.species), after
            )
        kept = {other.id: library.kept[other.id] for other in after if other.id in library.unsaved}
        self.sources, library.unsaved = after, set()
        return replace(change, kept_rows=kept)

    def _with_new_terms(self, change: Change, after: list[Source]) -> Change:
        ontology = KINDS[change.source.kind]
        holders = [source.id for source in [*self.sources, *after] if source.kind == ontology.name]
        change = replace(change, nodes=[Nodes(ontology.link.end, self.library.terms(ontology, after), holders)])
        for source in after:
            if KINDS[source.kind].uses_terms and ontology_behind(KINDS[source.kind]) == ontology:
                sides = self._sides(source, {})
                change = self._with_patch(change, source, sides, sides, after)
        return change

    def _with_new_genes(self, change: Change, taxon: int, after: list[Source]) -> Change:
        if change.source.kind == "ids" and _has_catalogue(taxon, after):  # An id map changes no listed gene.
            old, nodes = self.catalogue(taxon), self.library.nodes(taxon)
            new = present = old.with_id_maps(self.library.tables(taxon, after))
        else:
            old, new = self.library.derived(taxon, self.sources), self.library.derived(taxon, after)
            genes, nodes = reconcile(self.library.nodes(taxon), old, new)
            change, present = replace(change, genes=genes), Catalogue.of_nodes(taxon, nodes, new.tables)
        for source in self._linked_to(taxon, after):
            if source.id != change.source.id:
                before, now = self._sides(source, {taxon: old}), self._sides(source, {taxon: new})
                is_same = all(names_the_same_genes(before[side], now[side], change.genes.successors) for side in now)
                if not is_same or source.id in self.library.written:
                    change = self._with_patch(change, source, before, now, after)
        self.library.gene_nodes[taxon], self._catalogues[taxon] = nodes, present
        return self._with_new_values(change, old, new, after)

    def _with_new_values(self, change: Change, old: Catalogue, new: Catalogue, after: list[Source]) -> Change:
        before, now = shown_values(self.library, self.sources, old), shown_values(self.library, after, new)
        return replace(change, values=changed_values(before, now))

    def _with_patch(
        self, change: Change, source: Source, before: Mapping[str, Side], now: Mapping[str, Side], after: list[Source]
    ) -> Change:
        rows, written = self.library.rows(source), self.library.written.pop(source.id, None)
        if written is None:
            old = link_rows(source, Rows(rows), before, self._terms_for(source, self.sources)).links
        else:
            old = {KINDS[source.kind].link: written}
        new = link_rows(source, Rows(rows), now, self._terms_for(source, after))
        patched = replace(source, rows=sum(map(len, new.links.values())))
        patches = [
            Patch(patched, link, *difference(link, old[link], new.links[link], change.genes.successors)) for link in old
        ]
        if not (patches := [patch for patch in patches if len(patch.stale) or len(patch.fresh)]):
            return change
        return replace(change, patches=[*change.patches, *patches], nodes=[*change.nodes, *_sets(source, new, None)])

    def _linked_to(self, taxon: int, sources: Sequence[Source]) -> Iterator[Source]:
        """The sources that have links to a species' genes."""
        for source in (source for source in sources if source.species and KINDS[source.kind].links):
            if source.species == taxon or taxon in self._taxa_of(source):
                yield source

    def _taxa_of(self, source: Source) -> list[int]:
        """The species of each of a row's genes."""
        assert source.species is not None
        if KINDS[source.kind].shape is Shape.ORTHOLOGUES:
            return [source.species, int(next(iter(self.library.rows(source)["b.taxon"]), source.species))]
        return [source.species] * len(KINDS[source.kind].sides)

    def _sides(self, source: Source, catalogues: Mapping[int, Catalogue]) -> dict[str, Side]:
        """Each row's genes, by the given catalogues or else the graph's."""
        kind = KINDS[source.kind]
        rows, sides = self.library.rows(source), zip(kind.sides, self._taxa_of(source), strict=True)
        return {
            side: Side.of(ids_of_side(rows, side), catalogues.get(taxon) or self.catalogue(taxon), kind.of_mice)
            for side, taxon in sides
        }

    def _terms_for(self, source: Source, sources: Sequence[Source]) -> dict[str, str]:
        kind = KINDS[source.kind]
        return term_lookup(self.library.terms(ontology_behind(kind), sources)) if kind.uses_terms else {}


def _has_catalogue(taxon: int, sources: Sequence[Source]) -> bool:
    return any(source.kind == "genes" and source.species == taxon for source in sources)


def _sets(source: Source, linked: Linked, replaces: Source | None) -> list[Nodes]:
    holders = [source.id, *([replaces.id] if replaces else [])]
    return [] if linked.sets is None else [Nodes(str(KINDS[source.kind].label), linked.sets, holders)]


def _require_rows(source: Source, rows: Rows) -> None:
    if rows.frame.empty:
        reasons = "; ".join(f"{count:,}: {reason}" for reason, count in rows.drop_counts.items())
        raise NoRowLeft(f"{source.file}: no row is left to load ({reasons}).")
