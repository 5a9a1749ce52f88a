"""Give the genes that a phenotype had at some date, and see where those land that joined it afterwards."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Floats, Integers
from genesift.evaluation.choices import Choice
from genesift.evaluation.disease_controls import Scorer
from genesift.evaluation.disease_weights import fit_consensus, unweighted_parts
from genesift.evaluation.placings import FOLDS, folds_of, placing
from genesift.ranking.modules import Consensus, Knowledge


@dataclass(frozen=True, eq=False)
class Case:
    """A phenotype or a disease, with its `known` genes and its `later` ones."""

    name: str
    known: Flags
    later: Integers


@dataclass(frozen=True, eq=False)
class LaterGenes:
    """The cases, and the `rivals`: the protein-coding genes that had no disease, the later ones among them."""

    knowledge: Knowledge
    cases: Sequence[Case]
    rivals: Flags
    seed: int = 0

    def ranks(self, scorer: Scorer, are_log_odds: bool = False, swapped: bool = False) -> pd.DataFrame:
        """A row for each case and later gene. If `swapped`, each case is given the known genes of a random other."""
        order = np.random.default_rng(self.seed).permutation(len(self.cases))
        donors = dict(zip(order, np.roll(order, int(swapped)), strict=True))

        def scores(number: int) -> Callable[[int], Floats]:
            found = scorer(self.cases[donors[number]].known)
            return lambda _: found

        return self._ranks(scores, are_log_odds)

    def cross_validated(self, ranker: Consensus, hidden: Sequence[Choice]) -> pd.DataFrame:
        """As `ranks`, each from weights that were fitted without the gene's fold."""
        choices = list(self.choices(ranker))
        genes = np.concatenate([case.later for case in self.cases])
        fold, pairs = folds_of(genes, self.seed), list(zip(choices, genes.tolist(), strict=True))
        weights = [fit_consensus([each for each, gene in pairs if fold[gene] != own], hidden) for own in range(FOLDS)]

        def scores(number: int) -> Callable[[int], Floats]:
            known = self.cases[number].known
            parts = unweighted_parts(ranker, self.knowledge, known, None)
            trust = ranker.verdict(ranker.sources(self.knowledge), self.knowledge, known).trust
            return lambda gene: trust * parts.to_numpy() @ [weights[fold[gene]][name] for name in parts.columns]

        return self._ranks(scores, True)

    def choices(self, ranker: Consensus) -> Iterator[Choice]:
        random = np.random.default_rng(self.seed)
        for case in self.cases:
            parts = unweighted_parts(ranker, self.knowledge, case.known, None)
            rivals = parts[self.rivals].drop(index=case.later.tolist())
            yield from (Choice.among(parts.iloc[gene], rivals, random, int(gene)) for gene in case.later)

    def _ranks(self, scores: Callable[[int], Callable[[int], Floats]], are_log_odds: bool) -> pd.DataFrame:
        """`scores` takes a case's number, and then a later gene. A case's other later genes are no rivals."""
        rows = []
        for number, case in enumerate(self.cases):
            for_gene, rivals = scores(number), self.rivals.copy()
            rivals[case.later] = False
            for gene in case.later.tolist():
                figures = placing(for_gene(gene), gene, rivals, (self.seed, number, gene), are_log_odds)
                rows.append({"case": case.name, "gene": gene} | figures)
        return pd.DataFrame(rows)
