"""From a file's checked rows to the change that it makes, worked out in memory before anything is written."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from genesift.arrays import Integers
from genesift.errors import GenesiftError
from genesift.genes.catalogue import Catalogue, GeneTable, best_rows
from genesift.genes.gene_column import choose_gene_columns, species_of_ids
from genesift.genes.ids import Ids
from genesift.genes.matching import check_share, check_species, choose_species
from genesift.genes.resolver import FAILURES
from genesift.loader.rows import Rows
from genesift.model.change import Change
from genesift.model.kinds import GENE_KINDS, KINDS, Kind, Link, Shape, ontology_behind
from genesift.model.source import Source
from genesift.model.species import name_of

MAX_LINKS = 50_000_000


class Planner:
    """Knows the genes and terms as they will be after the changes planned so far."""

    def __init__(
        self, taxa: Iterable[int], catalogue: Callable[[int], Catalogue], terms: Callable[[Kind], dict[str, str]]
    ) -> None:
        self.taxa = list(taxa)
        self._pull_catalogue, self._pull_terms = catalogue, terms
        self._catalogues: dict[int, Catalogue] = {}
        self._new_terms: dict[str, dict[str, str]] = {}

    def catalogue(self, taxon: int) -> Catalogue:
        if taxon not in self._catalogues:
            self._catalogues[taxon] = self._pull_catalogue(taxon)
        return self._catalogues[taxon]

    def species_of(self, name: str, kind: str, rows: Rows, stated: int | None) -> int | None:
        """The file's species. Rows of any other are dropped."""
        shape = KINDS[kind].shape
        if shape is Shape.ONTOLOGY:
            return None
        if shape is Shape.ORTHOLOGUES:
            return self._side_species(name, rows, "a")
        if rows.undecided is not None:
            return self._list_species(rows, rows.undecided, stated)
        taxa = rows.frame.filter(regex="taxon$")
        counts = pd.Series(taxa.to_numpy().ravel()).value_counts().drop(0, errors="ignore")
        if counts.empty:
            return stated or self._side_species(name, rows, "a" if shape is Shape.PAIRS else "gene")
        taxon = self._main_species(name, counts, stated)
        rows.drop((taxa.ne(taxon) & taxa.ne(0)).any(axis=1), "another species")
        rows.frame = rows.frame.drop(columns=list(taxa))
        return taxon

    def plan(self, source: Source, rows: Rows, replaces: Source | None) -> Change:
        if len(rows.frame) > 2 * MAX_LINKS:
            raise GenesiftError(f"{source.file}: it has more than the limit of {MAX_LINKS:,} pairs.")
        _require_rows(source, rows)
        if source.species is None:
            change = self._ontology(source, rows)
        else:
            before = self.catalogue(source.species)
            try:
                change = self._with_genes(source, source.species, rows, replaces)
                _require_rows(source, rows)
            except GenesiftError:
                self._catalogues[source.species] = before
                raise
            change = replace(change, genes=self.catalogue(source.species).changes_from(before))
            self.taxa = sorted({*self.taxa, source.species})
        return replace(change, source=replace(source, rows=len(rows.frame), version=source.version or rows.version))

    def removal(self, source: Source) -> Change:
        """What becomes of the genes without this source."""
        if source.kind not in GENE_KINDS or source.species is None:
            return Change(source)
        before = self.catalogue(source.species)
        after, merges = before.with_tables(tuple(table for table in before.tables if table.source != source.id))
        return Change(source, genes=after.changes_from(before), merges=merges)

    def _with_genes(self, source: Source, taxon: int, rows: Rows, replaces: Source | None) -> Change:
        kind = KINDS[source.kind]
        if kind.shape is Shape.GENE_FACTS:
            return self._gene_table(source, taxon, rows, replaces)
        plan = {
            Shape.PAIRS: self._pairs,
            Shape.ORTHOLOGUES: self._orthologues,
            Shape.ANNOTATIONS: self._annotations,
            Shape.SETS: self._gene_sets,
        }
        return plan[kind.shape](source, kind, taxon, rows)

    def _gene_table(self, source: Source, taxon: int, rows: Rows, replaces: Source | None) -> Change:
        """The table keeps rows that match no gene now, because a later catalogue may know them."""
        frame = rows.frame.drop(columns="gene.symbol") if source.kind == "genes" else rows.frame.copy()
        if source.kind == "genes":
            rows.drop(frame["entrez"].notna() & frame["entrez"].duplicated(keep="last"), "repeated")
        else:
            self._resolve(source, rows, {"gene": taxon})
        if source.kind == "positions":
            matches = self.catalogue(taxon).placed(rows.frame)
            chosen = np.isin(np.arange(len(rows.frame)), best_rows(matches))
            rows.drop(~chosen, "a second position for the gene, or an old name on another chromosome")
            self._check_assembly(source, taxon, frame)
        catalogue = self.catalogue(taxon)
        others = [table for table in catalogue.tables if not replaces or table.source != replaces.id]
        tables = (*others, GeneTable.of(source, frame.reset_index(drop=True)))
        self._catalogues[taxon], merges = catalogue.with_tables(tables)
        if source.kind == "positions":
            rows.version = self.catalogue(taxon).assembly_of(tables[-1])
        return Change(source, merges=merges, table=tables[-1].frame)

    def _check_assembly(self, source: Source, taxon: int, positions: pd.DataFrame) -> None:
        found = self.catalogue(taxon).landmark_assembly(positions)
        if "assembly" in positions and found not in (None, stated := positions["assembly"].iloc[0]):
            raise GenesiftError(f"{source.file}: its genes lie where they do on {found}, not on {stated}.")

    def _ontology(self, source: Source, rows: Rows) -> Change:
        kind, terms, links = KINDS[source.kind], rows.frame.set_index("id"), {}
        self._new_terms.setdefault(kind.name, {}).update(term_lookup(terms.index, terms["alt_ids"]))
        for link in kind.links:
            ends = terms[link.column].explode().dropna()
            pairs = pd.DataFrame({"start": ends.index, "end": ends.to_numpy()}).drop_duplicates()
            links[link] = pairs[pairs["end"].isin(terms.index)].astype("category")
        return Change(source, links, terms[list(kind.properties)])

    def _pairs(self, source: Source, kind: Kind, taxon: int, rows: Rows) -> Change:
        self._resolve(source, rows, {"a": taxon, "b": taxon})
        rows.drop(rows.frame["a"] == rows.frame["b"], "self-loop")
        if "weight" in rows.frame:
            rows.frame = rows.frame.iloc[np.argsort(-rows.frame["weight"].to_numpy(), kind="stable")]
        else:
            rows.frame["weight"] = 1.0
        if not kind.link.directed:
            a, b = rows.frame["a"].to_numpy(), rows.frame["b"].to_numpy()
            rows.frame["a"], rows.frame["b"] = np.minimum(a, b), np.maximum(a, b)
        rows.drop(_repeats(rows.frame["a"], rows.frame["b"]), "pair listed again (the larger weight is kept)")
        return Change(source, _links(kind, rows, self._ids(taxon, rows.frame["a"]), self._ids(taxon, rows.frame["b"])))

    def _orthologues(self, source: Source, kind: Kind, taxon: int, rows: Rows) -> Change:
        other = self._side_species(source.file, rows, "b")
        if other == taxon or {taxon, other} - set(self.taxa):
            raise GenesiftError(f"{source.file}: orthologues join two species. Load the genes of both first.")
        self._resolve(source, rows, {"a": taxon, "b": other}, may_add=False)
        rows.drop(_repeats(rows.frame["a"], rows.frame["b"]), "repeated")
        return Change(source, _links(kind, rows, self._ids(taxon, rows.frame["a"]), self._ids(other, rows.frame["b"])))

    def _annotations(self, source: Source, kind: Kind, taxon: int, rows: Rows) -> Change:
        ontology = ontology_behind(kind)
        self._resolve(source, rows, {"gene": taxon})
        if not (terms := self._pull_terms(ontology) | self._new_terms.get(ontology.name, {})):
            raise GenesiftError(
                f"{source.file}: {kind.name} need the ontology. Run `genesift load {ontology.name} FILE` first."
            )
        rows.frame["current"] = rows.frame[kind.link.column].map(terms).astype("category")
        rows.drop(rows.frame["current"].isna(), "term is obsolete, or newer than the ontology")
        if "evidence" in rows.frame:  # Any evidence beats an electronic annotation.
            rows.frame = rows.frame.iloc[np.argsort(rows.frame["evidence"].isin(["IEA"]).to_numpy(), kind="stable")]
        rows.drop(_repeats(rows.frame["gene"], rows.frame["current"].cat.codes), "gene and term listed again")
        return Change(source, _links(kind, rows, self._ids(taxon, rows.frame["gene"]), rows.frame["current"].array))

    def _gene_sets(self, source: Source, kind: Kind, taxon: int, rows: Rows) -> Change:
        column = kind.link.column
        self._resolve(source, rows, {"gene": taxon})
        rows.frame[column] = rows.frame[column].astype("category").cat.remove_unused_categories()
        rows.drop(_repeats(rows.frame["gene"], rows.frame[column].cat.codes), "repeated")
        sets = rows.frame[column].cat.rename_categories(lambda name: f"{taxon}:{source.name}:{name}")
        nodes = rows.frame[[column, *kind.properties]].set_index(sets.astype(object).rename("id"))
        nodes = nodes[~nodes.index.duplicated()].rename(columns={column: "name"})
        links = _links(kind, rows, self._ids(taxon, rows.frame["gene"]), sets.array)
        return Change(source, links, nodes.assign(collection=source.name, species=taxon))

    def _resolve(self, source: Source, rows: Rows, sides: dict[str, int], may_add: bool = True) -> None:
        """Put each side's gene in a column of the side's name, and drop the rows that lack one."""
        for side, taxon in sides.items():
            ids = rows.ids(side)
            check_species(source.file, ids, taxon)
            if may_add and self.catalogue(taxon).is_provisional:
                self._catalogues[taxon] = self.catalogue(taxon).with_unknown(ids, [source.id])
            matches = self.catalogue(taxon).resolver.resolve(ids)
            check_share(source.file, ids, matches, taxon)
            rows.frame[side] = matches.gene
        for code, reason in FAILURES.items():
            rows.drop(rows.frame[list(sides)].eq(code).any(axis=1), reason)

    def _ids(self, taxon: int, genes: pd.Series) -> pd.Categorical:
        return pd.Categorical.from_codes(genes.to_numpy(), self.catalogue(taxon).genes.index)

    def _list_species(self, rows: Rows, ids: Ids, stated: int | None) -> int:
        """The species of a plain list, whose column of genes is chosen on the way."""
        taxon = stated or species_of_ids(ids, self.taxa, lambda taxon: self.catalogue(taxon).resolver)
        genes = ids.columns.iloc[:, :1].set_axis(["id"], axis=1)
        if not (stated and self.catalogue(taxon).is_provisional):
            genes = choose_gene_columns(ids, self.catalogue(taxon).resolver, taxon).ids
        rows.frame = rows.frame.assign(**{f"gene.{kind}": cells.array for kind, cells in genes.items()})
        return taxon

    def _side_species(self, name: str, rows: Rows, side: str) -> int:
        stated = rows.frame.get(f"{side}.taxon", pd.Series([0])).mode()
        if len(stated) and stated.iloc[0]:
            taxon = int(stated.iloc[0])
            rows.drop(rows.frame[f"{side}.taxon"] != taxon, "another species")
            return taxon
        ids = rows.ids(side)
        taxon = choose_species(name, ids, self.taxa, lambda taxon: self.catalogue(taxon).resolver)
        if self.catalogue(taxon).is_provisional:
            check_share(
                name,
                ids,
                self.catalogue(taxon).resolver.resolve(ids),
                taxon,
                len(self.catalogue(taxon).genes) / 2,
            )
        return taxon

    def _main_species(self, name: str, counts: pd.Series, stated: int | None) -> int:
        present = ", ".join(map(name_of, counts.index[:5]))
        if stated and stated not in counts.index:
            raise GenesiftError(f"{name}: its rows are of {present}, not of {name_of(stated)}.")
        if stated or counts.iloc[0] * 2 > counts.sum():
            return stated or int(counts.index[0])
        if len(loaded := counts.index.intersection(self.taxa)) == 1:
            return int(loaded[0])
        raise GenesiftError(f"{name}: it mixes several species ({present}). Choose one with ‹species›.")


def term_lookup(ids: Iterable[str], alt_ids: Iterable[list[str] | None]) -> dict[str, str]:
    """From a current or former id of a term to the current one."""
    pairs = list(zip(ids, alt_ids, strict=True))
    return {alt: term for term, alts in pairs for alt in alts or []} | {term: term for term, _ in pairs}


def _links(kind: Kind, rows: Rows, starts: ExtensionArray, ends: ExtensionArray) -> dict[Link, pd.DataFrame]:
    properties = {name: rows.frame[name].array for name in kind.link.properties}
    return {kind.link: pd.DataFrame({"start": starts, "end": ends} | properties)}


def _repeats(first: pd.Series, second: pd.Series) -> np.ndarray:
    keys: Integers = first.to_numpy(np.int64) << 32 | second.to_numpy(np.int64)
    return np.asarray(pd.Series(keys).duplicated())


def _require_rows(source: Source, rows: Rows) -> None:
    if rows.frame.empty:
        reasons = "; ".join(f"{count:,}: {reason}" for reason, count in rows.drop_counts.items())
        raise GenesiftError(f"{source.file}: no row is left to load ({reasons}).")
