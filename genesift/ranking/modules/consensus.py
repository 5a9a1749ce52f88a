"""Consensus: a weighted sum of what each source says of a gene's likeness to the known genes."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.model.parameters import NOT_NEGATIVE, number, parameter, weights_file
from genesift.ranking.modules.contract import Cohort, Knowledge, ModuleRanking, Ranker
from genesift.ranking.modules.features import (
    expression_features,
    go_features,
    module_features,
    standardised,
    study_features,
)
from genesift.ranking.modules.membership import Modules, NoUsableModule, usable_modules
from genesift.ranking.modules.parts import PARTS, PENALTIES, Part, classifier_part, walk_part

WEIGHTS = weights_file(tomllib.loads)
FEW_KNOWN = 5
MISSING = {
    "network": "No network is loaded",
    "go": "No GO annotations are loaded",
    "modules": "No modules of a usable size are loaded",
    "expression": "No cohort was given",
    "study": "No network, GO annotations or modules are loaded",
}


@dataclass(frozen=True)
class Consensus(Ranker):
    """score = Σ weight · z, where z is a source's score in standard deviations of the genes not known.

    All that is learned about genes is learned from the user's known genes, as the ranking runs. The
    weights only say how far to trust each source; a weight of 0 leaves that source out.
    """

    name = "consensus"
    description = "Adds up likeness to the known genes in networks, GO, modules and expression"
    citation = (
        "genesift's own combination of a random walk with restart (Köhler et al. 2008, Am J Hum Genet "
        "82:949) and classifiers trained on the known genes (after Liu et al. 2020, Bioinformatics 36:3457)"
    )

    restart: float = parameter(0.5, number("at least 0.01 and below 1", ge=0.01, lt=1), "how often the walk restarts")
    network_weight: float = parameter(None, NOT_NEGATIVE, "the network part's weight, in place of the fitted one")
    go_weight: float = parameter(None, NOT_NEGATIVE, "likewise for the GO part")
    modules_weight: float = parameter(None, NOT_NEGATIVE, "likewise for the modules part")
    expression_weight: float = parameter(None, NOT_NEGATIVE, "likewise for the expression part")
    study_weight: float = parameter(None, NOT_NEGATIVE, "likewise for how well a gene is studied")
    weights: Any = parameter(None, WEIGHTS, "other weights than the shipped ones")
    """A file or a mapping, which fills in the parts' weights that are not given."""

    def __post_init__(self) -> None:
        super().__post_init__()
        fitted = (
            WEIGHTS.read(Path(__file__).with_name("consensus_weights.toml")) if self.weights is None else self.weights
        )
        if fitted.keys() != PARTS.keys():
            raise GenesiftError(f"‹weights› must give consensus a weight for each of {', '.join(PARTS)}.")
        for part, weight in self.part_weights.items():
            self._settle(f"{part}_weight", NOT_NEGATIVE.checked("weights", fitted[part]) if weight is None else weight)

    @property
    def parts(self) -> dict[str, str]:
        return PARTS

    @property
    def part_weights(self) -> dict[str, float]:
        return {name: getattr(self, f"{name}_weight") for name in PARTS}

    def rank(self, knowledge: Knowledge, known: Flags, cohort: Cohort | None = None) -> ModuleRanking:
        others = knowledge.rankable & ~known
        if not known.any() or not others.any():
            raise GenesiftError(
                f"consensus needs known genes and other genes to rank, and has {known.sum():,} and "
                f"{others.sum():,}. Check that the known genes are of the species ranked."
            )
        modules = self._modules(knowledge, known)
        learned = self._learn(knowledge, modules, known, cohort)
        used = {name: part for name, part in learned.items() if part and self.part_weights[name]}
        notes = tuple(self._note(name, learned, known) for name in PARTS)
        # Every gene has some number of edges, terms and modules, so `study` alone says nothing of these genes.
        if not any(part for name, part in learned.items() if name != "study"):
            raise GenesiftError(
                f"consensus has nothing to rank by: none of the {known.sum():,} known genes is in the network, in a "
                "module of a usable size or in the cohort, or has a GO term."
            )
        if not used:
            raise GenesiftError(f"consensus has nothing to rank by. {' '.join(notes)}")
        if known.sum() < FEW_KNOWN:
            notes += (f"With fewer than {FEW_KNOWN} known genes there is little to learn from.",)
        parts = pd.DataFrame(
            {
                name: self.part_weights[name] * standardised(part.scores, part.scores[others])
                for name, part in used.items()
            }
        )
        genes = _best_first(parts[knowledge.rankable], known)
        tables = _module_tables(modules, used.get("modules"), genes, known)
        return ModuleRanking(*tables, {name: PARTS[name] for name in used}, "score", notes)

    def _modules(self, knowledge: Knowledge, known: Flags) -> Modules | None:
        """Known genes stay in their modules even if they were not measured, since they are the examples."""
        if knowledge.modules is None:
            return None
        try:
            return usable_modules(knowledge.modules, knowledge.rankable | known, self.min_size, self.max_size)
        except NoUsableModule:
            return None

    def _learn(
        self, knowledge: Knowledge, modules: Modules | None, known: Flags, cohort: Cohort | None
    ) -> dict[str, Part | None]:
        """A part for each source at hand, or None where it holds none of the known genes."""
        features = {}
        if knowledge.ontology is not None:
            features["go"] = go_features(knowledge.ontology)
        if modules is not None:
            features["modules"] = module_features(modules)
        if cohort is not None and cohort.expression is not None:
            features["expression"] = expression_features(cohort, knowledge.rankable)
        if (study := study_features(knowledge)).size:
            features["study"] = study
        parts = {} if knowledge.network is None else {"network": walk_part(knowledge.network, known, self.restart)}
        others = knowledge.rankable & ~known
        return parts | {name: classifier_part(each, known, others, PENALTIES[name]) for name, each in features.items()}

    def _note(self, name: str, learned: dict[str, Part | None], known: Flags) -> str:
        if name not in learned:
            return f"{MISSING[name]}, so the score has no {name} part."
        if not self.part_weights[name]:
            return f"The {name} part has a weight of 0, and is left out."
        if (part := learned[name]) is None:
            return f"The {name} part is left out: its source holds none of the known genes."
        return f"The {name} part learned from {part.examples:,} of the {known.sum():,} known genes."


def _best_first(parts: pd.DataFrame, known: Flags) -> pd.DataFrame:
    genes = pd.DataFrame({"score": parts.sum(axis=1), "known": known[parts.index]}).join(parts)
    genes = genes.sort_values("score", ascending=False, kind="stable").rename_axis("gene")
    genes.insert(0, "rank", np.arange(1, len(genes) + 1))
    return genes


def _module_tables(
    modules: Modules | None, part: Part | None, genes: pd.DataFrame, known: Flags
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The genes, each with its most important module; the modules; and their members in order of score.

    A module's importance is its coefficient in the classifier: positive if it marks the known genes.
    """
    table = pd.DataFrame({"module": [], "importance": [], "size": [], "ncr": [], "ecr": [], "known": []})
    held = pd.DataFrame({"module": [], "gene": []}, dtype=np.int64)
    if modules is not None and part is not None:
        columns = modules.names, part.coefficients, modules.sizes, np.nan, np.nan, modules.count(known)
        table = pd.DataFrame(dict(zip(table, columns, strict=True)))
        table = table.sort_values("importance", ascending=False, kind="stable")
        held = pd.DataFrame(dict(zip(held, modules.membership[table.index].nonzero(), strict=True)))
        table = table.reset_index(drop=True)
    table.insert(1, "rank", table.index + 1)
    scored = genes.drop(columns="known").rename(columns={"score": "importance"})
    members = held.join(scored, on="gene", how="inner").sort_values(["module", "rank"], ignore_index=True)
    members["rank"] = members.groupby("module").cumcount() + 1
    marking = table["importance"].to_numpy()[members["module"]] > 0
    members["module"] = table["module"].to_numpy(object)[members["module"]]
    best = members[marking].drop_duplicates("gene").set_index("gene")["module"].reindex(genes.index)
    return genes.assign(module=best.where(best.notna(), None), reason=None), table, members
