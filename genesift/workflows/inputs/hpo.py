"""The loaded HPO and its diseases, prepared for matching."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.graph.snapshot import Descriptions, Snapshot
from genesift.loader.names import name_key
from genesift.loader.terms import Vocabulary
from genesift.model.source import Source
from genesift.model.species import HUMAN
from genesift.notes import progress
from genesift.ranking.modules import Consensus, Knowledge
from genesift.ranking.modules.sugeno import reachable
from genesift.ranking.phenotype import Diseases, PhenotypeModel
from genesift.ranking.phenotype.mouse import human_terms
from genesift.ranking.phenotype.profiles import Profiles

ABNORMALITY = "HP:0000118"
"""Only the terms below this one are matched. The others are modes of inheritance, onsets and the like."""


@dataclass(frozen=True, eq=False)
class Hpo:
    """`described` is the source of the diseases' phenotypes."""

    snapshot: Snapshot
    described: Source

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Hpo":
        described = snapshot.default("phenotypes", HUMAN)
        if described is None or not snapshot.ready("hpo", None):
            raise GenesiftError(
                "A phenotype needs HPO and its diseases. Run `genesift fetch human`, or `genesift load hpo hp.obo` "
                "and `genesift load phenotypes phenotype.hpoa`."
            )
        return snapshot.remember(("hpo", described.id), lambda: cls(snapshot, described))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.snapshot.terms("hpo"))

    @property
    def descriptions(self) -> Descriptions:
        return self.snapshot.descriptions(self.described)

    @property
    def sources(self) -> list[Source]:
        """HPO, the descriptions, and the collections that give genes to those diseases."""
        return [*self.snapshot.ready("hpo", None), self.described, *self._gene_sources]

    @cached_property
    def is_matched(self) -> Flags:
        if (root := self.vocabulary.positions.get(ABNORMALITY)) is None:
            return np.ones(len(self.vocabulary.terms), dtype=bool)
        return np.asarray(self._ancestors[:, [root]].toarray().ravel() > 0)

    @cached_property
    def diseases(self) -> Diseases:
        def prepare() -> Diseases:
            if not (joined := [self._genes_in(source) for source in self._gene_sources]):
                raise GenesiftError(
                    "No loaded disease has genes and an accession that the phenotypes know, such as OMIM:154700. "
                    "Run `genesift load diseases genes_to_disease.txt`."
                )
            has, matched = self.descriptions.has.copy(), self.is_matched
            has.data[~matched[has.indices]] = 0
            has.eliminate_zeros()
            with progress("Preparing the diseases, once"):
                return Diseases.of(has, self.descriptions.lacks, self._ancestors, sum(joined[1:], joined[0]).sign())

        def basis() -> object:
            return self.descriptions, self.is_matched, [self._genes_in(source) for source in self._gene_sources]

        return self.snapshot.prepared(("described diseases", self.described.id), Diseases, prepare, basis)

    def model(self, knowledge: Knowledge, mouse: Source | None) -> PhenotypeModel:
        def mutants() -> Profiles:
            assert knowledge.mouse is not None
            terms = self.vocabulary.terms
            names = [[name, *synonyms] for name, synonyms in zip(terms["name"], terms["synonyms"], strict=True)]
            as_human = human_terms(
                knowledge.mouse.names, [own * bool(used) for own, used in zip(names, self.is_matched, strict=True)]
            )
            return Profiles.of(csr_array(knowledge.mouse.membership.T @ as_human), self._ancestors)

        def basis() -> object:
            return knowledge.mouse, self.vocabulary.terms, self._ancestors

        profiles = self.snapshot.prepared(("mutants", mouse.id), Profiles, mutants, basis) if mouse else None
        # A gene's own diseases have a part of their own, so they must not count again as a start of the walk.
        return PhenotypeModel(self.diseases, Consensus().sources(knowledge).without_restarts(), profiles)

    @cached_property
    def _ancestors(self) -> csr_array:
        def prepare() -> csr_array:
            return csr_array(reachable(self.descriptions.is_a), dtype=np.float32)

        return self.snapshot.prepared("HPO's ancestors", csr_array, prepare)

    @cached_property
    def _gene_sources(self) -> list[Source]:
        def joining() -> list[str]:
            return [source.id for source in collections if self._genes_in(source).nnz]

        collections = self.snapshot.ready("diseases", HUMAN)
        ids = self.snapshot.prepared(("joined", self.described.id), list[str], joining)
        return [source for source in collections if source.id in ids]

    def _genes_in(self, source: Source) -> csr_array:
        """Genes × the described diseases, joined on their accessions."""
        sets = self.snapshot.gene_sets(source)
        own, described = (
            pd.DataFrame({"key": table["accession"].fillna(table["name"]).map(name_key), "row": range(len(table))})
            for table in (sets.table, self.descriptions.table)
        )
        pairs = own.merge(described, on="key")
        joined = csr_array((np.ones(len(pairs)), (pairs["row_x"], pairs["row_y"])), (len(own), len(described)))
        return csr_array(sets.membership.T @ joined)
