"""Everything that a module ranker is given: knowledge, known genes, and a tested cohort."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pandas as pd

from genesift.errors import GenesiftError
from genesift.genes.index import Genes
from genesift.notes import Notes
from genesift.ranking.modules import Cohort, Knowledge, Ranker
from genesift.workflows.inputs.cohort import MatchedCohort
from genesift.workflows.inputs.knowledge import KnowledgeSources
from genesift.workflows.inputs.known import Known, KnownListing, species_to_rank
from genesift.workflows.inputs.samples import Study, read_study
from genesift.workflows.rank.series import with_geo_series
from genesift.workflows.requests import ModuleEvidence
from genesift.workflows.session import Session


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
    listing = KnownListing.of(asked)
    study = None if asked.expression is None else read_study(with_geo_series(db, asked.expression), asked, notes)

    snapshot = db.pulled(asked.refresh)
    ids = study.ids if study else listing.ids
    genes = snapshot.genes(species_to_rank(snapshot, ids, asked.species))
    sources = KnowledgeSources.of(snapshot, genes.taxon, kinds, asked)
    return ModuleInputs(sources, genes, listing.known(sources, notes), study)
