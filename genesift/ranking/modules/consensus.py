"""Consensus: a weighted sum of what each source says of a gene's likeness to the known genes."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Floats
from genesift.errors import GenesiftError
from genesift.model.parameters import NOT_NEGATIVE, number, parameter, weights_file
from genesift.ranking.modules.contract import Cohort, Knowledge, ModuleRanking, Ranker
from genesift.ranking.modules.likeness import Likeness
from genesift.ranking.modules.membership import Modules, NoUsableModule, usable_modules
from genesift.ranking.modules.parts import PARTS, Sources
from genesift.ranking.modules.recovery import check_known
from genesift.ranking.odds import Verdict

WEIGHTS = weights_file(tomllib.loads)


@dataclass(frozen=True, eq=False)
class Scored:
    """The `parts` of every gene's score, the `notes` on them, and the `sources` that they came from."""

    parts: pd.DataFrame
    notes: tuple[str, ...]
    sources: Sources


@dataclass(frozen=True)
class Consensus(Ranker):
    """log-odds = Σ weight · z, where z is a source's score in standard deviations of the protein-coding genes.

    All that is learned about genes is learned from the user's known genes, as the ranking runs. The
    weights only say how far to trust each source; a weight of 0 leaves that source out.
    """

    name = "consensus"
    description = "Adds up a gene's likeness to the known genes in each source of knowledge"
    citation = (
        "genesift's own combination of a random walk with restart (Köhler et al. 2008, Am J Hum Genet "
        "82:949) and classifiers trained on the known genes (after Liu et al. 2020, Bioinformatics 36:3457)"
    )
    needs = (*Ranker.needs, "mouse-phenotypes", "tissues", "constraint")
    gives_log_odds = True

    restart: float = parameter(0.3, number("at least 0.01 and below 1", ge=0.01, lt=1), "how often the walk restarts")
    network_weight: float = parameter(None, NOT_NEGATIVE, "the network part's weight, in place of the fitted one")
    go_weight: float = parameter(None, NOT_NEGATIVE, "likewise for the GO part")
    modules_weight: float = parameter(None, NOT_NEGATIVE, "likewise for the modules part")
    mouse_weight: float = parameter(None, NOT_NEGATIVE, "likewise for the mouse phenotypes")
    tissues_weight: float = parameter(None, NOT_NEGATIVE, "likewise for the tissues")
    constraint_weight: float = parameter(None, NOT_NEGATIVE, "likewise for the constraint part")
    expression_weight: float = parameter(None, NOT_NEGATIVE, "likewise for the expression part")
    study_weight: float = parameter(None, NOT_NEGATIVE, "likewise for how well a gene is studied")
    weights: Any = parameter(None, WEIGHTS, "other weights than the shipped ones")
    """A file or a mapping, which fills in the parts' weights that are not given. A part that it lacks gets 0."""

    def __post_init__(self) -> None:
        super().__post_init__()
        fitted = (
            WEIGHTS.read(Path(__file__).with_name("consensus_weights.toml")) if self.weights is None else self.weights
        )
        if not fitted or not fitted.keys() <= PARTS.keys():
            raise GenesiftError(f"‹weights› must give consensus weights for some of {', '.join(PARTS)}.")
        for part, weight in self.part_weights.items():
            if weight is None:
                self._settle(f"{part}_weight", NOT_NEGATIVE.checked("weights", fitted.get(part, 0)))

    @property
    def parts(self) -> dict[str, str]:
        return {name: part.meaning for name, part in PARTS.items()}

    @property
    def part_weights(self) -> dict[str, float]:
        return {name: getattr(self, f"{name}_weight") for name in PARTS}

    def rank(self, knowledge: Knowledge, known: Flags, cohort: Cohort | None = None) -> ModuleRanking:
        scored = self.log_odds(knowledge, known, cohort)
        ranked = knowledge.rankable if knowledge.candidates is None else knowledge.rankable | knowledge.candidates
        genes = _best_first(scored.parts[ranked], known)
        by_modules = scored.sources.scorers["modules"] if "modules" in scored.parts else None
        importances = by_modules.coefficients(known[:, None] * 1.0)[:, 0] if isinstance(by_modules, Likeness) else None
        tables = _module_tables(scored.sources.modules, importances, genes, known)
        return ModuleRanking(
            genes, *tables, {name: self.parts[name] for name in scored.parts.columns}, "score", scored.notes
        )

    def log_odds(self, knowledge: Knowledge, known: Flags, cohort: Cohort | None = None) -> Scored:
        others = knowledge.rankable & ~known
        if not known.any() or not others.any():
            raise GenesiftError(
                f"consensus needs known genes and other genes to rank, and has {known.sum():,} and "
                f"{others.sum():,}. Check that the known genes are of the species ranked."
            )
        sources = self.sources(knowledge, cohort)
        examples = {name: int(known[scorer.described].sum()) for name, scorer in sources.scorers.items()}
        used = {name: self.part_weights[name] for name in examples if examples[name] and self.part_weights[name]}
        notes = self._notes(examples, int(known.sum()))
        # Every gene has some number of edges, terms and modules, so `study` alone says nothing of these genes.
        if not any(count for name, count in examples.items() if name != "study"):
            raise GenesiftError(
                f"consensus has nothing to rank by: no source says anything of any of the {known.sum():,} known genes."
            )
        if not used:
            raise GenesiftError(f"consensus has nothing to rank by. {' '.join(notes)}")
        verdict, seeds = self.verdict(sources, knowledge, known), known[:, None].astype(np.float32)
        parts = {name: verdict.trust * weight * sources.z(name, seeds)[:, 0] for name, weight in used.items()}
        return Scored(pd.DataFrame(parts, dtype=float), (*notes, *verdict.notes), sources)

    def sources(self, knowledge: Knowledge, cohort: Cohort | None = None) -> Sources:
        return Sources.of(knowledge, self._modules(knowledge), self.restart, cohort)

    def verdict(self, sources: Sources, knowledge: Knowledge, known: Flags) -> Verdict:
        """How well the known genes find each other."""

        def total(seeds: Floats) -> Floats:
            return np.asarray(sum(self.part_weights[name] * sources.z(name, seeds) for name in sources.scorers))

        return check_known(total, knowledge, known)

    def _modules(self, knowledge: Knowledge) -> Modules | None:
        """Genes stay in their modules even if they were not measured, since known ones are the examples."""
        if knowledge.modules is None:
            return None
        try:
            return usable_modules(knowledge.modules, knowledge.described, self.min_size, self.max_size)
        except NoUsableModule:
            return None

    def _notes(self, examples: dict[str, int], known: int) -> list[str]:
        """`examples` has, for each source at hand, how many of the known genes it says anything about."""
        notes, learned = [], []
        for name, part in PARTS.items():
            if name not in examples:
                notes.append(f"{part.if_missing}, so the score has no {name} part.")
            elif not self.part_weights[name]:
                notes.append(f"The {name} part has a weight of 0, and is left out.")
            elif not examples[name]:
                notes.append(f"The {name} part is left out: its source holds none of the known genes.")
            else:
                learned.append(f"{name} {examples[name]:,}")
        return [*notes, f"Of the {known:,} known genes, each part learned from: {', '.join(learned) or 'none'}."]


def _best_first(parts: pd.DataFrame, known: Flags) -> pd.DataFrame:
    genes = pd.DataFrame({"score": parts.sum(axis=1), "known": known[parts.index]}).join(parts)
    genes = genes.sort_values("score", ascending=False, kind="stable").rename_axis("gene")
    genes.insert(0, "rank", np.arange(1, len(genes) + 1))
    return genes


def _module_tables(
    modules: Modules | None, importances: Floats | None, genes: pd.DataFrame, known: Flags
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The modules, and their members in order of score.

    A module's importance is its coefficient in the classifier: positive if it marks the known genes.
    """
    table = pd.DataFrame({"module": [], "importance": [], "size": [], "ncr": [], "ecr": [], "known": []})
    held = pd.DataFrame({"module": [], "gene": []}, dtype=np.int64)
    if modules is not None and importances is not None:
        columns = modules.names, importances.astype(float), modules.sizes, np.nan, np.nan, modules.count(known)
        table = pd.DataFrame(dict(zip(table, columns, strict=True)))
        table = table.sort_values("importance", ascending=False, kind="stable")
        held = pd.DataFrame(dict(zip(held, modules.membership[table.index].nonzero(), strict=True)))
        table = table.reset_index(drop=True)
    table.insert(1, "rank", table.index + 1)
    scored = genes.drop(columns="known").rename(columns={"score": "importance"})
    members = held.join(scored, on="gene", how="inner").sort_values(["module", "rank"], ignore_index=True)
    members["rank"] = members.groupby("module").cumcount() + 1
    members["module"] = table["module"].to_numpy(object)[members["module"]]
    return table, members
