"""One species' genes, merged from its catalogues, positions and id maps."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from genesift.genes import assemblies
from genesift.genes.ids import ids_of_side
from genesift.genes.resolver import UNKNOWN, Match, Matches, Resolver
from genesift.genes.spellings import bare
from genesift.model.change import RETIRED
from genesift.model.source import Source

LISTS = ["aliases", "retired_symbols", "xrefs", "sources"]
SCALARS = ["symbol", "name", "entrez", "ensembl", "official", "biotype", "chromosome", "start", "end"]
PROPERTIES = [*SCALARS, *LISTS]
ENSEMBL_GENE = r"ENS[A-Z]{0,4}G\d{11}"


@dataclass(frozen=True, eq=False)
class GeneTable:
    """The checked rows of one source of the kind `genes`, `positions` or `ids`. `origin` is its names and version."""

    source: str
    name: str
    kind: str
    frame: pd.DataFrame
    origin: str = ""

    @classmethod
    def of(cls, source: Source, frame: pd.DataFrame) -> "GeneTable":
        return cls(source.id, source.name, source.kind, frame, f"{source.name} {source.file} {source.version or ''}")


@dataclass(frozen=True, eq=False)
class Catalogue:
    """A species' genes, and the sources' tables that describe them.

    `genes` is indexed by id and has the columns `PROPERTIES`. `tables` are in the order of loading.

    A gene that no catalogue lists is provisional: it came from a file that was loaded under its own ids.
    """

    taxon: int
    genes: pd.DataFrame = field(default_factory=lambda: as_genes(pd.DataFrame()))
    tables: tuple[GeneTable, ...] = ()

    @classmethod
    def listed_by(cls, taxon: int, catalogues: tuple[GeneTable, ...]) -> "Catalogue":
        return cls(taxon, _merged(taxon, list(catalogues)), catalogues)

    @classmethod
    def of_nodes(cls, taxon: int, nodes: pd.DataFrame, tables: tuple[GeneTable, ...]) -> "Catalogue":
        """The genes of the graph that have not retired, in order of id."""
        return cls(taxon, nodes.loc[nodes[RETIRED].isna(), PROPERTIES].sort_index(), tables)

    @property
    def is_provisional(self) -> bool:
        return not self.of_kind("genes")

    def of_kind(self, kind: str) -> list[GeneTable]:
        return [table for table in self.tables if table.kind == kind]

    @cached_property
    def _own_names(self) -> Resolver:
        return Resolver.of(self.genes)

    @cached_property
    def resolver(self) -> Resolver:
        resolver = self._own_names
        for table in self.of_kind("positions"):
            if {"gene.ensembl", "gene.symbol"} <= set(table.frame):
                resolver = resolver.with_map(table.name, table.frame["gene.ensembl"], self._placed_in(table))
            if "transcripts" in table.frame:
                transcripts = table.frame["transcripts"].dropna().astype(str).str.split("|").explode().map(bare)
                genes = self._placed_in(table).take(transcripts.index.to_numpy(dtype=int))
                resolver = resolver.with_map(table.name, transcripts, genes, Match.TRANSCRIPT)
        # STRING's aliases point at its protein ids, which another map explains, so they come last.
        for table in sorted(self.of_kind("ids"), key=lambda table: "gene.id" in table.frame):
            match = Match.TRANSCRIPT if "transcript" in table.frame else Match.ID_MAP
            genes = resolver.resolve(ids_of_side(table.frame, "gene"))
            resolver = resolver.with_map(table.name, table.frame["id"], genes, match)
        return resolver

    @cached_property
    def positions(self) -> dict[str | None, GeneTable]:
        """The newest source of positions on each assembly, the default first. None is an assembly without a name.

        The default is the newest assembly, unless the newest source is on one that we cannot name.
        """
        by_assembly: dict[str | None, GeneTable] = {}
        for table in self.of_kind("positions"):
            by_assembly.pop(assembly := self.assembly_of(table), None)
            by_assembly[assembly] = table
        if not by_assembly:
            return {}
        default = assembly if assembly is None else assemblies.newest([name for name in by_assembly if name])
        return {default: by_assembly[default]} | by_assembly

    def assembly_of(self, table: GeneTable) -> str | None:
        """As the user or the file's header said, or else as its genes or its name show."""
        if "assembly" in table.frame:
            return str(table.frame["assembly"].iloc[0])
        return self.landmark_assembly(table.frame) or assemblies.assembly_named_in(table.origin)

    def landmark_assembly(self, positions: pd.DataFrame) -> str | None:
        symbols = positions.get("gene.symbol")
        if symbols is None:
            names = np.append(self.genes["symbol"].to_numpy(dtype=object), "")
            symbols = pd.Series(names[np.maximum(self.placed(positions).gene, -1)], positions.index)
        return assemblies.assembly_of(symbols, positions["start"], positions["end"])

    def places(self, table: GeneTable) -> pd.DataFrame:
        """Each gene's `chromosome`, `start`, `end` and `biotype` by one source of positions, or NaN."""
        matches = self._placed_in(table)
        chosen = best_rows(matches)
        places = table.frame.iloc[chosen].set_index(self.genes.index[matches.gene[chosen]])
        places = places[["chromosome", "start", "end", "biotype"]].astype({"chromosome": object, "biotype": object})
        # RefSeq names a chromosome by its accession. The catalogue says which one holds those genes.
        for accession in filter(re.compile("NC_").match, places["chromosome"].unique()):
            on_it = places.index[places["chromosome"] == accession]
            places.loc[on_it, "chromosome"] = next(iter(self.genes.loc[on_it, "chromosome"].mode()), accession)
        return places.reindex(self.genes.index)

    def _placed_in(self, table: GeneTable) -> Matches:
        if table.source not in self._placements:
            self._placements[table.source] = self.placed(table.frame)
        return self._placements[table.source]

    @cached_property
    def _placements(self) -> dict[str, Matches]:
        return {}

    def placed(self, positions: pd.DataFrame) -> Matches:
        """The gene at each position. A name alone is trusted only if it is current, or the chromosome agrees."""
        matches = self._own_names.resolve(ids_of_side(positions, "gene"))
        listed = np.append(self.genes["chromosome"].to_numpy(dtype=object), "")[np.maximum(matches.gene, -1)]
        elsewhere = listed != positions["chromosome"].to_numpy(dtype=object)
        doubtful = matches.found & elsewhere & (matches.match > Match.CROSS_REFERENCE)
        return Matches(np.where(doubtful, UNKNOWN, matches.gene), matches.match)

    def with_unknown(self, ids: pd.DataFrame, sources: list[str]) -> "Catalogue":
        """Add a provisional gene for each row of ids that names none yet, and credit all to the sources."""
        ids = ids.drop_duplicates()
        matches = self.resolver.resolve(ids)
        named = np.isin(np.arange(len(self.genes)), matches.gene)
        credits = [
            sorted({*(old or []), *sources}) if new else old
            for old, new in zip(self.genes["sources"], named, strict=True)
        ]
        genes = self.genes.assign(sources=pd.Series(credits, self.genes.index, dtype=object))
        if len(unknown := ids[matches.gene == UNKNOWN]):
            added = _provisional(self.taxon, unknown)
            added["sources"] = pd.Series([sources] * len(added), added.index)
            genes = pd.concat([genes, added]) if len(genes) else added
        return replace(self, genes=genes[~genes.index.duplicated()])

    def without_duplicates(self) -> "Catalogue":
        """Drop each provisional gene that an id map shows to be another. An Entrez id is an identity of its own."""
        targets = [self._own_names.resolve(ids_of_side(table.frame, "gene")).gene for table in self.of_kind("ids")]
        is_target = np.isin(np.arange(len(self.genes)), np.concatenate([[], *targets]))
        loose = self.genes[~is_target & self.genes["entrez"].isna()]
        if loose.empty or not is_target.any():
            return self
        matches = replace(self, genes=self.genes[is_target]).resolver.resolve(loose[["ensembl", "symbol"]])
        return replace(self, genes=self.genes.drop(loose.index[matches.found]))

    def with_id_maps(self, tables: tuple[GeneTable, ...]) -> "Catalogue":
        """These genes with other tables, which differ from the present ones in their id maps alone."""
        return self._sharing(replace(self, tables=tables), "_own_names", "_placements")

    def with_tables(self, tables: tuple[GeneTable, ...]) -> "Catalogue":
        """These genes with further tables, from which they get their positions on the default assembly."""
        return self._sharing(self._sharing(replace(self, tables=tables), "_own_names")._positioned(), "_own_names")

    def _sharing(self, other: "Catalogue", *cached: str) -> "Catalogue":
        """Hand over cached properties that are slow to work out, and the same for the other catalogue."""
        vars(other).update({name: getattr(self, name) for name in cached})
        return other

    def _positioned(self) -> "Catalogue":
        genes = self.genes.assign(start=None, end=None)
        for places in map(self.places, list(self.positions.values())[:1]):
            genes = genes.assign(start=places["start"], end=places["end"])
            genes["chromosome"] = places["chromosome"].where(places["start"].notna(), genes["chromosome"])
            genes["biotype"] = genes["biotype"].where(genes["biotype"].notna(), places["biotype"])
        return replace(self, genes=as_genes(genes))


def best_rows(matches: Matches, *preferences: np.ndarray) -> np.ndarray:
    """One row for each gene: the surest match, then the lowest of each preference in turn, then the first."""
    order = np.lexsort([*reversed(preferences), matches.match, matches.gene])
    order = order[matches.found[order]]
    return np.sort(order[np.diff(matches.gene[order], prepend=-1) != 0])


def gene_ids(taxon: int, genes: pd.DataFrame) -> pd.Index:
    """TAXON:ENTREZ; without an Entrez id, the Ensembl id or else the name."""
    entrez = pd.to_numeric(genes["entrez"]).astype("Int64").astype("string")
    key = entrez.fillna(genes["ensembl"].astype("string")).fillna(genes["symbol"].astype("string"))
    ids: pd.Index = pd.Index((f"{taxon}:" + key).to_numpy(dtype=object), name="id", dtype=object)
    return ids


def as_genes(frame: pd.DataFrame) -> pd.DataFrame:
    """All of `PROPERTIES`, as Python objects with None for what is not known."""
    genes = frame.reindex(columns=PROPERTIES).rename_axis("id")
    for name in ("entrez", "start", "end"):
        genes[name] = pd.to_numeric(genes[name], errors="coerce").round().astype("Int64")
    return genes.astype(object).where(genes.notna(), None)


def _merged(taxon: int, tables: list[GeneTable]) -> pd.DataFrame:
    """Later catalogues win, and a symbol that they change is kept as a retired one."""
    if not tables:
        return as_genes(pd.DataFrame())
    rows = pd.concat([as_genes(table.frame).assign(sources=table.source) for table in tables], ignore_index=True)
    if len(tables) > 1:
        with_entrez, without = rows[rows["entrez"].notna()], rows["entrez"].isna()
        known = with_entrez.assign(aliases=None, retired_symbols=None).drop_duplicates("entrez", keep="last")
        matches = Resolver.of(known).resolve(rows.loc[without, ["ensembl", "symbol"]])
        rows.loc[rows.index[without][matches.found], "entrez"] = known["entrez"].to_numpy()[matches.gene[matches.found]]
    rows = rows.set_index(gene_ids(taxon, rows))
    genes = rows[SCALARS].groupby("id", sort=False).last()
    former = {"retired_symbols": "symbol", "xrefs": "ensembl"}
    for name in LISTS:
        values = rows[name].astype(object).str.split("|").explode().dropna()
        if name in former:
            values = pd.concat([values, rows[former[name]].dropna()])
            values = values[values != genes[former[name]].reindex(values.index)]
        lists: dict[str, dict[str, None]] = {}
        for gene, value in zip(values.index.tolist(), values.tolist(), strict=True):
            lists.setdefault(gene, {})[value] = None
        genes[name] = pd.Series({gene: list(items) for gene, items in lists.items()}, dtype=object)
    return as_genes(genes)


def _provisional(taxon: int, ids: pd.DataFrame) -> pd.DataFrame:
    texts = pd.DataFrame({kind: column.astype(object).map(bare, na_action="ignore") for kind, column in ids.items()})
    genes = pd.DataFrame(
        {
            "entrez": _first_matching(texts, r"[1-9][0-9]{0,11}"),
            "ensembl": _first_matching(texts, ENSEMBL_GENE),
            "symbol": _first_matching(texts[sorted(texts, key=lambda kind: kind != "symbol")], "(?s).*"),
        }
    )
    return as_genes(genes.set_index(gene_ids(taxon, genes)))


def _first_matching(texts: pd.DataFrame, pattern: str) -> pd.Series:
    found = pd.Series(None, index=texts.index, dtype="string")
    for _, column in texts.astype("string").items():
        found = found.fillna(column.where(column.str.fullmatch(pattern, na=False)))
    return found
