"""Which species a file of knowledge is of. Its rows of any other are dropped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from genesift.errors import GenesiftError, Premature
from genesift.genes.catalogue import Catalogue
from genesift.genes.gene_column import choose_gene_columns, species_of_ids
from genesift.genes.ids import Ids
from genesift.genes.matching import check_share, choose_species
from genesift.loader.rows import Rows
from genesift.model.kinds import Kind, Shape
from genesift.model.species import HUMAN, MOUSE, name_of
from genesift.notes import advise


@dataclass(frozen=True)
class LoadedSpecies:
    taxa: Sequence[int]
    catalogue: Callable[[int], Catalogue]

    def of_file(self, name: str, kind: Kind, rows: Rows, stated: int | None) -> int | None:
        """An ontology has none. Orthologues are of their first species, and `b.taxon` is set to the second."""
        if kind.shape is Shape.ONTOLOGY:
            return None
        if kind.shape is Shape.ORTHOLOGUES:
            taxon, other = self._of_side(name, rows, "a"), self._of_side(name, rows, "b")
            if other == taxon or {taxon, other} - set(self.taxa):
                raise Premature(f"{name}: orthologues join two species. Load the genes of both first.")
            rows.frame = rows.frame.assign(**{"b.taxon": other})
            return taxon
        if kind.shape is Shape.DESCRIPTIONS:
            if stated not in (None, HUMAN):
                raise GenesiftError(f"{name}: HPO describes human diseases. Leave ‹species› out.")
            return HUMAN
        if kind.of_mice:
            return self._of_mouse_phenotypes(name, rows, stated)
        if rows.undecided is not None:
            return self._of_list(rows, rows.undecided, stated)
        taxa = rows.frame.filter(regex="taxon$")
        counts = pd.Series(taxa.to_numpy().ravel()).value_counts().drop(0, errors="ignore")
        if counts.empty:
            return stated or self._of_side(name, rows, kind.sides[0])
        taxon = self._main(name, counts, stated)
        rows.drop((taxa.ne(taxon) & taxa.ne(0)).any(axis=1), "another species")
        rows.frame = rows.frame.drop(columns=list(taxa))
        return taxon

    def _of_mouse_phenotypes(self, name: str, rows: Rows, stated: int | None) -> int:
        """Only a homology gives them Entrez ids, which are human."""
        if "gene.entrez" in rows.frame:
            if stated not in (None, HUMAN):
                raise GenesiftError(f"{name}: a homology gives these phenotypes to human genes. Leave ‹species› out.")
            return HUMAN
        taxon = stated or (MOUSE if HUMAN not in self.taxa and MOUSE in self.taxa else HUMAN)
        if taxon == HUMAN:
            advise("Mouse genes stand for their human namesakes. With ‹homology›, Trp53 is found to be TP53.")
        return taxon

    def _of_list(self, rows: Rows, ids: Ids, stated: int | None) -> int:
        """The species of a plain list, whose column of genes is chosen on the way."""
        taxon = stated or species_of_ids(ids, self.taxa, lambda taxon: self.catalogue(taxon).resolver)
        genes = ids.columns.iloc[:, :1].set_axis(["id"], axis=1)
        if not (stated and self.catalogue(taxon).is_provisional):
            genes = choose_gene_columns(ids, self.catalogue(taxon).resolver, taxon).ids
        rows.frame = rows.frame.assign(**{f"gene.{kind}": cells.array for kind, cells in genes.items()})
        return taxon

    def _of_side(self, name: str, rows: Rows, side: str) -> int:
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

    def _main(self, name: str, counts: pd.Series, stated: int | None) -> int:
        present = ", ".join(map(name_of, counts.index[:5]))
        if stated and stated not in counts.index:
            raise GenesiftError(f"{name}: its rows are of {present}, not of {name_of(stated)}.")
        if stated or counts.iloc[0] * 2 > counts.sum():
            return stated or int(counts.index[0])
        if len(loaded := counts.index.intersection(list(self.taxa))) == 1:
            return int(loaded[0])
        raise GenesiftError(f"{name}: it mixes several species ({present}). Choose one with ‹species›.")
