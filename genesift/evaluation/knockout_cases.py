"""Knockout experiments as test cases: each target's locus, and the inputs of the controls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Floats, Integers
from genesift.errors import GenesiftError
from genesift.genes.loci import nearest_genes
from genesift.notes import log
from genesift.ranking.network import Measure, Network, Response
from genesift.ranking.network.evidence import upper_tail
from genesift.ranking.network.response import known

LOCUS_SIZE = 100


@dataclass(frozen=True, eq=False)
class Knockouts:
    """The experiments of one species, in each of which one known gene was perturbed.

    `genes` has a row for each gene of the network: symbol, chromosome, start, end and coding.
    `experiments` has a row for each column of the response: id, collection, and target, which is the row
    of the perturbed gene, or −1 if it is unknown.
    """

    network: Network
    genes: pd.DataFrame
    response: Response
    experiments: pd.DataFrame

    def __post_init__(self) -> None:
        if not len(self.genes) == self.network.size == self.response.genes:
            raise GenesiftError("The gene table, the network and the response must cover the same genes.")
        if len(self.experiments) != self.response.experiments:
            raise GenesiftError("The experiment table must have one row for each column of the response.")

    @cached_property
    def targets(self) -> Integers:
        return np.asarray(self.experiments["target"], dtype=np.int64)

    @cached_property
    def loci(self) -> Flags:
        """Genes × experiments: the target and the protein-coding genes nearest to it, by midpoint."""
        loci = np.zeros((len(self.genes), len(self.targets)), dtype=bool)
        for experiment in np.flatnonzero(self.targets >= 0):
            loci[nearest_genes(self.genes, self.targets[experiment], LOCUS_SIZE), experiment] = True
        return loci

    def select(self, chosen: Flags, measure: Measure | None = None) -> "Knockouts":
        response = self.response.select(chosen, measure)
        return replace(self, response=response, experiments=self.experiments[chosen])

    def placed(self) -> "Knockouts | None":
        """The experiments whose target has a locus, with that locus as their candidates."""
        usable = self.loci.sum(axis=0) > 1
        if not usable.all():
            names = ", ".join(self.experiments["id"][~usable].astype(str))
            log.warning(
                f"Left out {(~usable).sum()} of {len(usable)} experiments, because the perturbed gene has no "
                f"position, or no protein-coding gene on its chromosome: {names}."
            )
        located = replace(self, response=replace(self.response, candidates=self.loci))
        return located.select(usable) if usable.any() else None

    def masked(self, random: np.random.Generator) -> Response:
        """The response with each target's own values replaced by those of a random measured gene."""
        donors = np.tile(np.arange(self.response.genes)[:, None], len(self.targets))
        for experiment, target in enumerate(self.targets):
            donors[target, experiment] = random.choice(np.flatnonzero(self.response.measured[:, experiment]))
        return self.response.taken_from(donors)

    def swap_partners(self, same_collection: bool) -> Flags:
        """For each experiment (row), the others that perturbed another gene."""
        collections = pd.factorize(self.experiments["collection"])[0] * same_collection
        return np.asarray((self.targets[:, None] != self.targets) & (collections[:, None] == collections))

    @cached_property
    def rivals(self) -> list[Integers]:
        """The other genes of each experiment's locus."""
        loci = (np.flatnonzero(locus) for locus in self.loci.T)
        return [locus[locus != target] for locus, target in zip(loci, self.targets, strict=True)]

    @cached_property
    def genome_rivals(self) -> Flags:
        """Genes × experiments: all other genes that a ranking without candidates has."""
        rivals = self.response.measured | (self.network.degree > 0)[:, None]
        rivals[self.targets, np.arange(len(self.targets))] = False
        return np.asarray(rivals)

    def genome_ranks(self, scores: Floats) -> Floats:
        """The rank of each target in the genome, by its own experiment's scores."""
        margins = scores - scores[self.targets, np.arange(len(self.targets))]
        return np.asarray(1 + _beaten_by(margins).sum(axis=0, where=self.genome_rivals))

    @cached_property
    def plain_sort(self) -> Floats:
        """Scores that order genes by p-value, and where that ties or is missing by statistic, or else by ratio."""
        response = self.response
        size = np.abs(np.where(known(response.statistic), response.statistic, response.log2fc))
        by_pvalue, by_size = (np.nan_to_num(upper_tail(each), nan=1) for each in (-response.pvalue, size))
        return np.asarray(-by_pvalue - by_size / (4 * response.genes))

    def target_ranks(self, scores: Floats) -> Floats:
        """The rank of each target (row) in its locus, by each column of scores. Ties share their average."""
        margins = (scores[rivals] - scores[target] for rivals, target in zip(self.rivals, self.targets, strict=True))
        return np.array([1 + _beaten_by(margin).sum(axis=0) for margin in margins])


def _beaten_by(margin: Floats) -> Floats:
    """1 for a rival whose score is ahead of the target's by this margin, ½ for a tie, and otherwise 0."""
    return np.asarray((np.sign(margin) + 1) / 2)


def placed_knockouts(species: Sequence[Knockouts]) -> list[Knockouts]:
    placed = [cases for cases in (each.placed() for each in species) if cases is not None]
    if not placed:
        raise GenesiftError("No perturbed gene has a position. Load the species' gene positions first.")
    return placed
