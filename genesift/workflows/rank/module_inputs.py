"""Everything that a module ranker is given: knowledge, known genes, and a tested cohort."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.genes.ids import Ids
from genesift.genes.index import Genes
from genesift.graph.snapshot import Snapshot
from genesift.loader.document import Document
from genesift.loader.gene_list import gene_list_document, genes_in
from genesift.loader.table import Table
from genesift.model.source import Source
from genesift.model.species import name_of, taxon_of
from genesift.notes import Notes
from genesift.ranking.modules import Cohort, Knowledge, Ranker
from genesift.workflows.inputs.cohort import MatchedCohort
from genesift.workflows.inputs.diseases import find_disease
from genesift.workflows.inputs.gene_ids import listed_genes, species_for
from genesift.workflows.inputs.knowledge import KnowledgeSources
from genesift.workflows.inputs.samples import Study, read_study
from genesift.workflows.load.fetching import with_geo_series
from genesift.workflows.requests import ModuleEvidence
from genesift.workflows.session import Session


@dataclass(frozen=True, eq=False)
class Known:
    """A disease's known genes, from a loaded source or from a list."""

    title: str
    flags: Flags
    sources: list[Source]
    inputs: dict[str, str]
    unmatched: pd.DataFrame


@dataclass(frozen=True, eq=False)
class ModuleInputs:
    """The files that were read and the sources that were chosen. The cohort is not tested yet."""

    sources: KnowledgeSources
    genes: Genes
    known: Known
    study: Study | None

    @property
    def files(self) -> dict[str, str]:
        """The checksums of the user's files."""
        return (self.study.inputs if self.study else {}) | self.known.inputs

    def evidence(self, rankers: Sequence[Ranker], notes: Notes) -> "Evidence":
        """Pull the knowledge and test the cohort, which is most of a ranking's work."""
        if self.study is None:
            return Evidence(self.sources.knowledge(), None, self.known.unmatched)
        matched = MatchedCohort.of(self.study, self.genes, notes)
        knowledge = self.sources.knowledge(matched.measured)
        # A resampled cohort has all that a plain test gives, so it serves every ranker.
        cohort, test = matched.statistics(max(rankers, key=lambda ranker: bool(ranker.resampling)), knowledge, notes)
        unmatched = pd.concat([matched.unmatched, self.known.unmatched], ignore_index=True)
        return Evidence(knowledge, cohort, unmatched, (test,))


@dataclass(frozen=True, eq=False)
class Evidence:
    """The arrays that a module method ranks from.

    `unmatched` has the ids that were not used, and `tests` names the test that the cohort went through.
    """

    knowledge: Knowledge
    cohort: Cohort | None
    unmatched: pd.DataFrame
    tests: tuple[str, ...] = ()


def gather(
    db: Session, asked: ModuleEvidence, rankers: Sequence[Ranker], notes: Notes, also_needed: Collection[str] = ()
) -> ModuleInputs:
    """Read the files, and choose the sources that these rankers need. `also_needed` are further kinds of knowledge."""
    asked.check()
    kinds = {*also_needed, *(kind for ranker in rankers for kind in ranker.needs)}
    for kind in ("network", "modules"):
        if getattr(asked, kind) and kind not in kinds:
            raise GenesiftError(f"‹{kind}› is not used by {' or '.join(each.name for each in rankers)}. Leave it out.")
    document = None if asked.known is None else gene_list_document(asked.known)
    listed = None if document is None else genes_in(Table.read(document))
    study = None if asked.expression is None else read_study(with_geo_series(db, asked.expression), asked, notes)

    snapshot = db.snapshot(asked.refresh)
    genes = snapshot.genes(_species(snapshot, study, listed, asked.species))
    donor = None if asked.orthologues is None else taxon_of(asked.orthologues)
    sources = KnowledgeSources(snapshot, genes.taxon, kinds, donor, asked.modules, asked.network)
    if document is None or listed is None:
        known = _of_diseases(sources, asked.disease or (), notes)
    else:
        known = _of_list(genes, document, listed, notes)
    species = name_of(genes.taxon)
    notes.add(f"Ranking {species} genes from {known.flags.sum():,} known for {known.title}, with {sources}.")
    return ModuleInputs(sources, genes, known, study)


def _of_diseases(knowledge: KnowledgeSources, names: Sequence[str], notes: Notes) -> Known:
    """The genes of several diseases add up."""
    found = [find_disease(knowledge, name, notes) for name in names]
    sources = dict.fromkeys(source for disease in found for source in disease.sources)
    title, nothing = " + ".join(dict.fromkeys(each.title for each in found)), pd.DataFrame(columns=["id", "reason"])
    return Known(title, np.any([disease.flags for disease in found], axis=0), list(sources), {}, nothing)


def _of_list(genes: Genes, document: Document, ids: Ids, notes: Notes) -> Known:
    flags, unmatched = listed_genes(genes, ids, "known genes", notes)
    title = document.path.name if document.path else "a list"
    return Known(title, flags, [], {f"{document.name} (known genes)": document.sha256}, unmatched)


def _species(snapshot: Snapshot, study: Study | None, known: Ids | None, stated: str | int | None) -> int:
    if (ids := study.ids if study else known) is not None:
        return species_for(snapshot, ids, stated)
    with_diseases = [taxon for taxon in snapshot.taxa if snapshot.ready("diseases", taxon)] or snapshot.taxa
    if stated is None and len(with_diseases) > 1:
        raise GenesiftError(f"Say which species to rank with ‹species›: {' or '.join(map(name_of, with_diseases))}.")
    return species_for(snapshot, Ids("", pd.DataFrame()), stated or next(iter(with_diseases), None))
