"""What a module ranker takes and gives. Every array is over one gene index, and a gene is its position."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from genesift.arrays import Flags, Floats
from genesift.errors import GenesiftError
from genesift.model.parameters import parameter, whole_number
from genesift.model.specs import Resampling
from genesift.ranking.method import Method
from genesift.ranking.modules.likeness import Likeness
from genesift.ranking.modules.membership import Modules, pairs_sharing_a_module, usable_modules
from genesift.ranking.modules.sugeno import Ontology
from genesift.ranking.network import Network, combine_networks


@dataclass(frozen=True, eq=False)
class Knowledge:
    """What is known of a species' genes, whatever the disease.

    GO densities come from the species' whole corpus, so the index covers every annotated gene, and
    `rankable` marks those to rank: the measured genes, when there is a cohort. Networks are symmetric.

    `mouse` has the genes behind each mouse phenotype, `tissues` is genes × log levels, and `constraint` is genes ×
    LOEUF, pLI and coding length. `candidates` are further genes to rank, for a method that can score any gene.

    `cache` keeps what was prepared from these very sources for a later ranking.
    """

    rankable: Flags
    modules: Modules | None = None
    ontology: Ontology | None = None
    networks: Mapping[str, sparse.csr_array] = field(default_factory=dict)
    mouse: Modules | None = None
    tissues: Floats | None = None
    constraint: Floats | None = None
    coding: Flags | None = None
    candidates: Flags | None = None
    cache: Callable[[object, Callable[[], Likeness]], Likeness] | None = None
    _prepared: dict[object, Likeness] = field(default_factory=dict, init=False, repr=False)

    def prepared(self, key: object, prepare: Callable[[], Likeness]) -> Likeness:
        if key not in self._prepared:
            self._prepared[key] = self.cache(key, prepare) if self.cache else prepare()
        return self._prepared[key]

    @cached_property
    def described(self) -> Flags:
        """The genes in a module or a network or with a term, and the protein-coding ones that any source knows."""
        return np.asarray(self.counts.to_numpy().any(axis=1) | (np.any(self.further_coverage, axis=0) & self._coding))

    @cached_property
    def further_coverage(self) -> list[Flags]:
        """The genes that each of `tissues`, `constraint` and `mouse` says anything about."""
        numbers = [np.isfinite(table).sum(axis=1) > 0 for table in (self.tissues, self.constraint) if table is not None]
        return numbers + ([self.mouse.membership.sum(axis=0) > 0] if self.mouse else [])

    @cached_property
    def typical(self) -> Flags:
        """The described protein-coding genes. Unlike `reference`, they are the same for every cohort."""
        return next(genes for genes in (self.described & self._coding, self.described, self.rankable) if genes.any())

    @cached_property
    def reference(self) -> Flags:
        """The rankable protein-coding genes, against which scores are measured."""
        return self.rankable & self._coding if (self.rankable & self._coding).sum() > 1 else self.rankable

    @property
    def _coding(self) -> Flags:
        return np.ones(len(self.rankable), dtype=bool) if self.coding is None else self.coding

    @cached_property
    def network(self) -> Network | None:
        """All the networks as one."""
        return Network(combine_networks(list(self.networks.values()))) if self.networks else None

    @cached_property
    def counts(self) -> pd.DataFrame:
        """Each gene's weighted `degree`, and numbers of `terms` and `modules`, for the sources at hand."""
        counts = pd.DataFrame(index=range(len(self.rankable)))
        if self.network is not None:
            counts["degree"] = self.network.degree
        if self.ontology is not None:
            counts["terms"] = self.ontology.direct.sum(axis=1)
        if self.modules is not None:
            counts["modules"] = (self.modules.membership != 0).sum(axis=0)
        return counts.astype(float)


@dataclass(frozen=True, eq=False)
class Cohort:
    """What a case and control cohort says of each gene. A gene that was not measured has padj 1.

    `expression` is genes × samples, log2(normalised count + 1). `deg` flags the differential genes and
    `dee` holds each differential pair once; both come from resampling, and are None without it.
    """

    padj: Floats
    log2fc: Floats
    expression: Floats | None = None
    deg: Flags | None = None
    dee: sparse.csr_array | None = None

    @classmethod
    def of_measured(
        cls,
        measured: Flags,
        table: pd.DataFrame,
        expression: Floats | None = None,
        deg: Flags | None = None,
        dee: sparse.csr_array | None = None,
    ) -> "Cohort":
        """Spread results that have a row for each `measured` gene, in index order, over the whole index."""
        spread = sparse.eye_array(len(measured), dtype=bool, format="csr")[:, np.flatnonzero(measured)]
        return cls(
            padj=np.where(measured, spread @ table["padj"].fillna(1.0).to_numpy(), 1.0),
            log2fc=spread @ table["log2fc"].fillna(0.0).to_numpy(),
            expression=None if expression is None else spread @ expression,
            deg=None if deg is None else spread @ deg,
            dee=None if dee is None else spread @ dee @ spread.T,
        )


@dataclass(frozen=True, eq=False)
class ModuleRanking:
    """A ranking and its evidence. Every table is best first.

    - `genes`, indexed by gene, a row for each rankable one: `rank`, `score`, `known` and the `parts`. If modules
      pick the genes, also `module` (the name of the one that did, or None) and `reason` (why none did, or None).
    - `modules`: `module`, `rank`, `importance`, `size`, `ncr`, `ecr`, `known`.
    - `members`, each module's own ranking: `module`, `gene`, `rank`, `importance` and the `parts`.
    - `parts` maps the columns of `genes` that add up to its column `total` to what each one means.
    - `notes` are sentences for the user on what was used and what was missing.

    In `consensus`, `ncr` and `ecr` are empty. Without modules, their two tables have no rows.
    """

    genes: pd.DataFrame
    modules: pd.DataFrame
    members: pd.DataFrame
    parts: Mapping[str, str]
    total: str
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Ranker(Method, ABC):
    """A method that ranks genes by their likeness to a disease's known genes. It needs only `rank`."""

    needs: ClassVar[tuple[str, ...]] = ("network", "modules", "annotations")
    """The kinds of knowledge that it uses, where they are loaded. No others are pulled for it."""
    needs_cohort: ClassVar[bool] = False
    module_role: ClassVar[str] = "Its module"
    """What a gene's `module` is to it, as `explain` says it."""

    min_size: int = parameter(10, whole_number(2), "the fewest genes in a module")
    max_size: int = parameter(500, whole_number(2), "the most genes in a module")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.min_size > self.max_size:
            raise GenesiftError(f"‹min_size› {self.min_size} must be no larger than ‹max_size› {self.max_size}.")

    @property
    def resampling(self) -> Resampling | None:
        """How to resample the cohort for this method, or None if one test of all samples will do."""
        return None

    def usable_modules(self, knowledge: Knowledge) -> Modules:
        """The modules that this ranker works with, cut to the rankable genes."""
        if knowledge.modules is None:
            raise GenesiftError(f"{self.name} needs gene modules: load a GMT file with `load modules`.")
        return usable_modules(knowledge.modules, knowledge.rankable, self.min_size, self.max_size)

    def pairs(self, knowledge: Knowledge) -> sparse.csr_array:
        """The pairs for resampling to test: an upper triangle over the rankable genes, in index order."""
        membership = self.usable_modules(knowledge).membership
        return pairs_sharing_a_module(membership[:, np.flatnonzero(knowledge.rankable)])

    @abstractmethod
    def rank(self, knowledge: Knowledge, known: Flags, cohort: Cohort | None = None) -> ModuleRanking:
        """Rank the rankable genes, given the disease's `known` ones."""
