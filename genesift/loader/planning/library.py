"""The loaded sources with their rows, and the genes and terms that follow from those."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import pandas as pd

from genesift.genes.catalogue import Catalogue, GeneTable
from genesift.genes.ids import ids_of_side
from genesift.model.kinds import GENE_KINDS, KINDS, LIST_PROPERTIES, Kind, Link, Shape
from genesift.model.source import Source


class Graph(Protocol):
    """What planning reads from the database."""

    def genes(self, taxon: int) -> pd.DataFrame:
        """Every gene node's `PROPERTIES`, and whether it is `RETIRED`, by id."""

    def kept_rows(self, source: Source) -> pd.DataFrame | None:
        """None for a source of format 1 that made relationships."""

    def links_of(self, source: Source, link: Link) -> pd.DataFrame:
        """The ids `start` and `end`, as categories, and the properties."""

    def nodes_of(self, source: Source) -> pd.DataFrame:
        """The properties of its terms or sets, by id."""


@dataclass
class Library:
    """Reads each thing from the graph once. The planner adds to it, so that it holds what the graph soon will."""

    graph: Graph
    gene_nodes: dict[int, pd.DataFrame] = field(default_factory=dict)
    kept: dict[str, pd.DataFrame] = field(default_factory=dict)
    unsaved: set[str] = field(default_factory=set)
    """The sources whose rows the graph does not hold yet."""
    written: dict[str, pd.DataFrame] = field(default_factory=dict)
    """For a source of format 1, the links that it has in the graph."""
    _derived: dict[tuple[object, ...], Catalogue] = field(default_factory=dict)

    def nodes(self, taxon: int) -> pd.DataFrame:
        if taxon not in self.gene_nodes:
            self.gene_nodes[taxon] = self.graph.genes(taxon)
        return self.gene_nodes[taxon]

    def rows(self, source: Source) -> pd.DataFrame:
        if source.id not in self.kept:
            kept = self.graph.kept_rows(source)
            self.keep(source, self._rows_from_graph(source) if kept is None else kept, is_new=kept is None)
        return self.kept[source.id]

    def keep(self, source: Source, rows: pd.DataFrame, is_new: bool = True) -> None:
        self.kept[source.id] = rows.reset_index(drop=True)
        self.unsaved |= {source.id} if is_new else set()

    def tables(self, taxon: int, sources: Iterable[Source]) -> tuple[GeneTable, ...]:
        own = (source for source in sources if source.kind in GENE_KINDS and source.species == taxon)
        return tuple(GeneTable.of(source, self.rows(source)) for source in own)

    def derived(self, taxon: int, sources: Sequence[Source]) -> Catalogue:
        """A species' genes as these sources alone make them, without what analysts did."""
        tables = self.tables(taxon, sources)
        listing = tuple(table for table in tables if table.kind == "genes")
        makers = [] if listing else [source for source in sources if source.species == taxon]
        key = taxon, *(table.source for table in tables), *(source.id for source in makers)
        if key not in self._derived:
            if not listing:
                self._derived[key] = self._provisional(taxon, tables, makers)
            elif listing == tables:
                self._derived[key] = Catalogue.listed_by(taxon, listing)
            else:
                catalogues = [source for source in sources if source.kind == "genes"]
                self._derived[key] = self.derived(taxon, catalogues).with_tables(tables)
        return self._derived[key]

    def terms(self, ontology: Kind, sources: Iterable[Source]) -> pd.DataFrame:
        """By id, each with its `source`. Of several sources that have a term, the last one describes it."""
        columns = ["id", *ontology.properties, "source"]
        own = [self.rows(each).assign(source=each.id)[columns] for each in sources if each.kind == ontology.name]
        terms = pd.concat(own) if own else pd.DataFrame(columns=columns)
        for name in terms.columns.intersection(list(LIST_PROPERTIES)):
            terms[name] = terms[name].map(list, na_action="ignore")
        return terms.drop_duplicates("id", keep="last").set_index("id")

    def _provisional(self, taxon: int, tables: tuple[GeneTable, ...], sources: Sequence[Source]) -> Catalogue:
        """Without a catalogue, each id that names no gene yet makes one. Id maps go first, so that all can use them."""
        catalogue = Catalogue(taxon)
        for count, table in enumerate(tables, 1):
            catalogue = catalogue.with_unknown(ids_of_side(table.frame, "gene"), [table.source])
            catalogue = replace(catalogue, tables=tables[:count]).without_duplicates()
        # The first spelling of a gene gives its id, so the order must not depend on which kind was loaded first.
        for source in sorted(sources, key=lambda source: list(KINDS).index(source.kind)):
            kind = KINDS[source.kind]
            if kind.shape in (Shape.PAIRS, Shape.SETS, Shape.ANNOTATIONS) and not kind.of_mice:
                for side in kind.sides:
                    catalogue = catalogue.with_unknown(ids_of_side(self.rows(source), side), [source.id])
        return catalogue.with_tables(tables)

    def _rows_from_graph(self, source: Source) -> pd.DataFrame:
        """Format 1 kept no such rows. These are the rows of a file that would make what the graph has of the source."""
        kind = KINDS[source.kind]
        if kind.shape is Shape.ONTOLOGY:
            return self.graph.nodes_of(source).reset_index()
        links = self.written[source.id] = self.graph.links_of(source, kind.link)
        rows = links[list(kind.link.properties)]
        for side, end in zip(kind.sides, ("start", "end"), strict=False):
            rows = rows.assign(**self._ids_of_genes(side, links[end]))
        if kind.shape is Shape.ANNOTATIONS:
            rows[kind.link.column] = links["end"]
        if kind.shape is Shape.SETS:
            sets = self.graph.nodes_of(source).rename(columns={"name": kind.link.column})
            rows = rows.join(sets.reindex(links["end"].astype(object)).reset_index(drop=True))
        return rows

    def _ids_of_genes(self, side: str, genes: pd.Series) -> dict[str, pd.Series]:
        """Our ids start with the taxon."""
        ids = genes.cat.categories
        taxa = sorted({int(taxon) for taxon in ids.str.partition(":").get_level_values(0)}) if len(ids) else []
        known = pd.concat(map(self.nodes, taxa)) if taxa else pd.DataFrame()
        names = known.reindex(index=ids, columns=["entrez", "ensembl", "symbol"]).astype("string").astype("category")
        columns = {f"{side}.{kind}": names[kind].iloc[genes.cat.codes].set_axis(genes.index) for kind in names.columns}
        return columns | {f"{side}.taxon": pd.Series(taxa[0] if taxa else 0, genes.index)}
