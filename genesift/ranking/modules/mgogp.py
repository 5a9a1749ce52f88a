"""MGOGP: rank modules, rank the genes within each, and fuse the rankings."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Floats
from genesift.errors import GenesiftError
from genesift.model.parameters import FLAG, parameter
from genesift.model.specs import Resampling
from genesift.ranking.modules.contract import Cohort, Knowledge, ModuleRanking, Ranker
from genesift.ranking.modules.fusion import fuse_ranks
from genesift.ranking.modules.importance import (
    PARTS,
    gene_importance,
    known_gene_information,
    module_importance,
)
from genesift.ranking.modules.membership import partners_within


@dataclass(frozen=True)
class Mgogp(Resampling, Ranker):
    """Su et al. 2018, from module importance on; `genesift.expression.resampling` does the steps before."""

    name = "mgogp"
    description = "Fuses each module's gene ranking in proportion to the module's importance"
    citation = (
        "Su et al. 2018, MGOGP: a gene module-based heuristic algorithm for cancer-related gene "
        "prioritization, BMC Bioinformatics 19:215"
    )
    needs = ("modules", "annotations")
    needs_cohort = True
    module_role = "The module that picked it"

    charge_all: bool = parameter(False, FLAG, "charge a pick to every module that holds the gene, as the paper does")

    @property
    def parts(self) -> dict[str, str]:
        return PARTS

    @property
    def resampling(self) -> Resampling:
        return Resampling(**{each.name: getattr(self, each.name) for each in Resampling.declared()})

    def rank(self, knowledge: Knowledge, known: Flags, cohort: Cohort | None = None) -> ModuleRanking:
        if cohort is None or cohort.deg is None or cohort.dee is None:
            raise GenesiftError(
                "mgogp needs the counts of a case and control cohort: give them, or use the method consensus."
            )
        usable = self.usable_modules(knowledge)
        partners = partners_within(usable, cohort.dee)
        modules = module_importance(usable, known, cohort.deg, partners)
        if not modules["importance"].any():
            raise GenesiftError(
                "The groups do not differ: no module has a differential gene or pair, so there is nothing "
                "to rank by. Check the sample groups, or loosen the thresholds."
            )
        info = known_gene_information(usable, known, knowledge.ontology)
        members = gene_importance(usable, cohort.padj, partners, info)
        picks = fuse_ranks(
            modules["importance"].to_numpy(),
            usable.sizes,
            members["gene"].to_numpy(),
            charge_all=self.charge_all,
        )
        members["module"] = modules["module"].to_numpy()[members["module"]]
        picked = members.iloc[picks].set_index("gene").drop(columns="rank").assign(reason=None)
        genes = pd.concat([picked, self._outside_modules(knowledge, picked.index, cohort.padj)])
        notes = self._notes(knowledge, known, modules, picked.index)
        return ModuleRanking(_score(genes, known), *_best_first(modules, members), PARTS, "importance", notes)

    def _outside_modules(self, knowledge: Knowledge, picked: pd.Index, padj: Floats) -> pd.DataFrame:
        """The genes that no module picked. Significance is all that is left of their importance."""
        assert knowledge.modules is not None
        genes = np.setdiff1d(np.flatnonzero(knowledge.rankable), picked)
        genes = genes[np.argsort(padj[genes], kind="stable")]
        listed = knowledge.modules.membership.sum(axis=0)[genes] > 0
        wrong_size = f"only in modules with fewer than {self.min_size} or more than {self.max_size} measured genes"
        columns = dict.fromkeys(PARTS, 0.0) | dict.fromkeys(("importance", "significance"), 1 - padj[genes])
        reason = np.where(listed, wrong_size, "in no module")
        return pd.DataFrame(columns, index=pd.Index(genes, name="gene")).assign(module=None, reason=reason)

    def _notes(self, knowledge: Knowledge, known: Flags, modules: pd.DataFrame, picked: pd.Index) -> tuple[str, ...]:
        assert knowledge.modules is not None
        notes = [
            f"Used the {len(modules):,} of {len(knowledge.modules.names):,} modules that have "
            f"{self.min_size} to {self.max_size} measured genes.",
            f"{known[picked].sum():,} of the {known.sum():,} known genes are measured and in one of them.",
        ]
        if outside := knowledge.rankable.sum() - len(picked):
            notes.append(f"{outside:,} measured genes are in none of them, and come last, in order of padj.")
        if not modules["ecr"].any():
            notes.append("No pair is differentially correlated, so correlations add nothing to this ranking.")
        if knowledge.ontology is None:
            notes.append("No GO annotations are loaded, so similarity to the known genes adds nothing.")
        return tuple(notes)


def _score(genes: pd.DataFrame, known: Flags) -> pd.DataFrame:
    """Fusion gives only an order, so score = 1 − (rank − 1)/n."""
    rank = np.arange(1, len(genes) + 1)
    lead = {"rank": rank, "score": 1 - (rank - 1) / len(genes), "known": known[genes.index]}
    return pd.DataFrame(lead, index=genes.index).join(genes)


def _best_first(modules: pd.DataFrame, members: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rank the modules by importance, and put their members in the same order."""
    order = np.argsort(-modules["importance"].to_numpy(), kind="stable")
    member_order = np.argsort(np.repeat(np.argsort(order), modules["size"]), kind="stable")
    modules = modules.iloc[order].reset_index(drop=True)
    modules.insert(1, "rank", np.arange(1, len(modules) + 1))
    return modules, members.iloc[member_order].reset_index(drop=True)
