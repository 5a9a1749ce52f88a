"""Give each gene of a finished ranking its reason: one sentence, from the largest parts of its score."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Floats, Integers, Texts
from genesift.genes.index import Genes
from genesift.model.marks import KNOWN, MATCHING, Changes, compared_genes
from genesift.model.ranking import BEST_GENES, Ranking
from genesift.ranking.modules import Modules
from genesift.ranking.network import Simple
from genesift.reasons import clauses
from genesift.reasons.clauses import NAMED_NEIGHBOURS, Clause, where
from genesift.reasons.disease_names import names_a_disease
from genesift.reasons.enrichment import MAX_FDR, Enrichment
from genesift.reasons.neighbours import strongest_neighbours
from genesift.wording import counted
from genesift.workflows.inputs.knowledge import KnowledgeSources
from genesift.workflows.inputs.networks import ChosenNetwork
from genesift.workflows.rank.subnetwork import edges_of

SETS = {
    "go": ("GO", "shares {}"),
    "modules": ("module", "shares the module {}"),
    "mouse": ("mouse phenotype", "shares the mouse phenotype {}"),
    "tissues": ("highest tissue", "shares its highest expression, in {},"),
}
"""By the part that they stand for: what the sets are, and how a clause begins."""
STAND_INS = {"go": "info", "modules": "info", "expression": "significance"}
"""MGOGP's parts for the same facts."""
OWN_CHANGE = ("statistic", "change", "expected_direction")


def with_reasons(
    ranking: Ranking, genes: Genes, chosen: ChosenNetwork | None, sources: KnowledgeSources | None = None
) -> Ranking:
    """Adds the column `reason`, and the tables `shared` and `edges`, which outlast the run's sources."""
    found, table = _Reasons(ranking, genes, chosen, sources), ranking.table
    reasons, tables = clauses.sentences(list(found.clauses()), found.otherwise()), dict(ranking.tables)
    if "reason" in table:  # The method has its own word on some genes.
        reasons = np.where(table["reason"].notna(), table["reason"].to_numpy(object), reasons)
    if found.shared:
        tables["shared"] = pd.concat(found.shared, ignore_index=True)
    if "modules" in tables:
        tables["modules"], module = found.modules()
        table = table if "module" in table else table.assign(module=module)
    if chosen:
        best = ranking.worth_showing(BEST_GENES)
        tables["edges"] = edges_of(best, found.rows[best.index], genes, chosen, shared=True)
    return replace(ranking, tables=tables | {"genes": table.assign(reason=reasons)})


@dataclass(frozen=True, eq=False)
class _Reasons:
    """Every clause has a text for each row of the ranking. `shared` collects the sets that the clauses name."""

    ranking: Ranking
    genes: Genes
    chosen: ChosenNetwork | None
    sources: KnowledgeSources | None
    shared: list[pd.DataFrame] = field(default_factory=list)
    _tests: dict[str, Enrichment] = field(default_factory=dict)

    @cached_property
    def rows(self) -> Integers:
        return self.genes.positions(self.ranking.table["id"])

    def clauses(self) -> Iterator[Clause]:
        table, is_combined = self.ranking.table, "evidence" in self.ranking.run.details.settings
        if "known" in table:
            yield Clause(where(table["known"].to_numpy(), "is a known gene"), np.inf)
            yield from self._likeness(KNOWN, "known_genes_" * is_combined)
        if "patient" in self.ranking.tables:
            yield from self._phenotype()
        if "expression" in self.ranking.tables:
            yield from self._expression("expression_" if is_combined else "part_")
        elif self._changes:
            yield from self._cohort()
        if "part_distance" in table:
            away = table["distance"].dropna()
            texts = [
                f"lies {bases / 1000:,.0f} kb from the lead position" if bases else "holds the lead position"
                for bases in away
            ]
            yield Clause(where(table["distance"].notna().to_numpy(), texts), self._weight("part_distance"))

    def otherwise(self) -> Texts:
        """For a gene of which no clause holds."""
        plain = np.full(len(self.rows), "has no single fact that stands out", dtype=object)
        if self._changes:
            plain[self._measured < 0] = "was not measured, and no other fact stands out"
            plain[self._measured >= 0] = "shows no clear change, and no other fact stands out"
        return plain

    def modules(self) -> tuple[pd.DataFrame, Texts]:
        """The table of modules with their enrichment, and each gene's most enriched one."""
        table = self.ranking.modules
        fdr, own = pd.Series(np.nan, table.index), np.full(len(self.rows), None)
        if test := self._tests.get("modules"):
            fdr = table["module"].map(dict(zip(test.sets.names, test.table["fdr"], strict=True)))
            own = np.array([*test.sets.names, None], dtype=object)[test.best_sets[self.rows]]
        table = table.assign(fdr=fdr, names_a_disease=[names_a_disease(name) for name in table["module"]])
        return table.assign(enriched=table["fdr"] <= MAX_FDR), own

    def _likeness(self, mark: str, prefix: str) -> Iterator[Clause]:
        assert self.sources is not None
        compared, is_given = compared_genes(self.ranking.tables), np.zeros(len(self.genes.table), dtype=bool)
        is_given[self.genes.positions(compared["id"][compared["mark"] == mark])] = True
        if (weight := self._weight(f"{prefix}network")).any():
            yield Clause(self._interacts(is_given * 1.0, self.genes.symbols, mark), weight)
        for part in SETS:
            weight = self._weight(prefix + part, STAND_INS.get(part))
            if (weight.any() or part == "modules") and (sets := self.sources.telling_sets(part)):
                yield Clause(self._shares(part, sets, is_given, mark), weight)
        if (weight := self._weight(f"{prefix}constraint")).any() and (
            known := self.sources.knowledge().constraint
        ) is not None:
            yield Clause(
                clauses.intolerant(np.where(weight > 0, known[self.rows, 0], np.nan), known[is_given, 0], mark), weight
            )

    def _shares(self, part: str, sets: Modules, is_given: Flags, mark: str) -> Texts:
        (source, wording), is_observed = SETS[part], part in ("mouse", "tissues")
        test = self._tests[part] = Enrichment.of(sets, is_given, any_size=part == "tissues", diseases_too=is_observed)
        best = test.best_sets[self.rows]
        rows = np.flatnonzero(best >= 0)
        used, own = np.unique(best[rows], return_inverse=True)
        named = test.table.iloc[used].assign(set=[sets.names[row] for row in used], source=source, among=mark)
        shared = named[["source", "set", "size", "overlap", "among", "fdr"]].iloc[own]
        self.shared.append(shared.assign(rank=rows + 1))
        return clauses.shares(wording, named, best, is_given[self.rows], mark)

    def _phenotype(self) -> Iterator[Clause]:
        table = self.ranking.table
        matches = table["matching"].notna() | table["related"].notna()
        own = table[matches]
        texts = "is linked to " + own["disease"] + ", which has " + own["matched"] + " observed terms"
        # A disease that is among the best is what a geneticist checks first, however large its part.
        compared = compared_genes(self.ranking.tables)
        is_best = table["id"].isin(compared["id"][compared["mark"] == MATCHING])
        weight = np.where(is_best, np.inf, self._weight("phenotype_disease").clip(1e-9))
        yield Clause(where(matches.to_numpy(), texts.to_numpy(object)), weight)
        if "mouse_matching" in table:
            has_any = table["mouse_matching"].notna()
            texts = "has mouse mutants with something like " + table["mouse_matching"][has_any].str.replace(";", ",")
            yield Clause(where(has_any.to_numpy(), texts.to_numpy(object)), self._weight("phenotype_mouse_match"))
        yield from self._likeness(MATCHING, "phenotype_")

    def _expression(self, prefix: str) -> Iterator[Clause]:
        assert self._changes is not None
        own, around = (
            np.sum([self._weight(prefix + part) for part in OWN_CHANGE], axis=0),
            self._weight(f"{prefix}neighbours"),
        )
        if not any(part.startswith(prefix) for part in self.ranking.run.details.parts if part != "part_distance"):
            own, around = 1, np.full(len(self.rows), 0.5 * (self.ranking.run.method != Simple.name))
        yield Clause(self._own_changes(), own)
        changed = self._changes.table[self._changes.table["strength"] > 0]
        strength, names = np.zeros(len(self.genes.table)), self.genes.symbols.copy()
        strength[positions := self.genes.positions(changed["id"])] = changed["strength"]
        names[positions] += " (" + changed["change"].to_numpy(object) + ")"
        yield Clause(self._interacts(strength, names, "changed", around > 0), around)

    def _cohort(self) -> Iterator[Clause]:
        yield Clause(self._own_changes(), self._weight("expression", STAND_INS["expression"]))
        if "partners" in self.ranking.tables:
            counts = self.ranking.tables["partners"].drop_duplicates("gene").set_index("gene")["partners"]
            own = self.ranking.table["id"].map(counts)
            texts = [
                f"is correlated with {counted(int(count), 'gene')} differently in the cases" for count in own.dropna()
            ]
            yield Clause(where(own.notna().to_numpy(), texts), self._weight("correlation"))

    def _own_changes(self) -> Texts:
        assert self._changes is not None
        measured = self._measured >= 0
        return where(
            measured, clauses.changes(self._changes.table.iloc[self._measured[measured]], self._changes.p_name)
        )

    def _interacts(self, strength: Floats, names: Texts, kind: str, wanted: Flags | bool = True) -> Texts:
        if self.chosen is None:
            return np.full(len(self.rows), "", dtype=object)
        telling = np.flatnonzero(strength)
        edges = self.chosen.over(len(strength)).adjacency[telling].T.tocsr()[self.rows]
        neighbours, totals = strongest_neighbours(edges, strength[telling], NAMED_NEIGHBOURS)
        return clauses.interacts(neighbours, totals * wanted, np.append(names[telling], ""), kind)

    def _weight(self, *parts: str | None) -> Floats:
        """The first of these parts that the score has, or else 0."""
        part = next((part for part in parts if part in self.ranking.run.details.parts), None)
        return np.zeros(len(self.rows)) if part is None else self.ranking.table[part].to_numpy(float)

    @cached_property
    def _changes(self) -> Changes | None:
        return Changes.of(self.ranking.tables)

    @cached_property
    def _measured(self) -> Integers:
        """Each ranked gene's row of the changes, or −1."""
        assert self._changes is not None
        table, rows = self._changes.table, np.full(len(self.genes.table), -1)
        has_value = (table["log2fc"].notna() | table["statistic"].notna()).to_numpy()
        rows[self.genes.positions(table["id"])[has_value]] = np.flatnonzero(has_value)
        return rows[self.rows]
