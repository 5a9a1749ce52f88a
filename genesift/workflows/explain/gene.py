"""Why a gene ranks where it does, from what its run stored."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.model.answer import Answer, Section
from genesift.model.ranking import Ranking
from genesift.ranking import modules
from genesift.ranking.network.response import MEASURE_NAMES
from genesift.ranking.registry import MODULES, NETWORK
from genesift.workflows.explain.patient import of_patient, partners
from genesift.workflows.explain.reopened import ReopenedRun
from genesift.workflows.session import Session, consistent

OWN_VALUES = {"log2fc": "log2 ratio", "de_pvalue": "p", "statistic": "statistic"}


@consistent
def explain(db: Session, gene: str, ranking: Ranking, top: int) -> Answer:
    return Explainer(db.snapshot(), ranking, top).of_text(gene)


@dataclass(frozen=True, eq=False)
class Explainer(ReopenedRun):
    """`top` is how many neighbours to show."""

    top: int = 10

    def of_text(self, text: str) -> Answer:
        table = self.ranking.table
        if len(rows := table[table["gene"] == text]) == 1:
            return self.of_row(rows.iloc[0])
        gene = self.genes.find(text)
        for is_it in (table["id"].to_numpy() == self.genes.index[gene], self.genes.positions(table["id"]) == gene):
            if is_it.any():
                return self.of_row(table[is_it].iloc[0])
        symbol = self.genes.symbols[gene]
        return Answer([f"{symbol} was not ranked in this run: {self._why_not(text, symbol)}."])

    def of_row(self, row: pd.Series) -> Answer:
        details = self.ranking.run.details
        described = f" ({row['name']})" if pd.notna(row["name"]) else ""
        sentences = [
            f"{row['gene']}{described} ranks {row['rank']:,} of {details.genes:,} by {self.ranking.run.method}, "
            f"with a score of {row['score']:.4g}."
        ]
        if row.get("probability", 0) > 0:
            chance, among = _percent(row["probability"]), "its locus' genes" if "locus" in row else "those ranked"
            sentences.append(f"If the gene sought is among {among}, the chance that it is this one is {chance}.")
        sections = {}
        if details.parts:
            parts = [(part.removeprefix("part_"), float(row[part]), meaning) for part, meaning in details.parts.items()]
            table = pd.DataFrame(parts, columns=["part", "value", "meaning"])
            sections["parts"] = Section(f"The parts of its {details.total}", table)
        if "locus" in row:
            away = f", {row['distance']:,} bases from its position" if pd.notna(row.get("distance")) else ""
            sentences.append(f"It is number {row['locus_rank']:,} in the locus {row['locus']}{away}.")
        more = [self._in_modules(row)] if details.family == MODULES.name else []
        more += [of_patient(row)] if "patient" in self.ranking.tables else []
        more += [self._on_network(row)] if "expression" in self.ranking.tables else []
        more += [partners(self, row, self.top)] if "evidence" in details.settings else []
        sentences += [sentence for each in more for sentence in each.sentences]
        return Answer(sentences, sections | {key: own for each in more for key, own in each.sections.items()})

    def _on_network(self, row: pd.Series) -> Answer:
        measured = [f"{label} {row[name]:.3g}" for name, label in OWN_VALUES.items() if pd.notna(row[name])]
        sentences = [f"Its own result: {', '.join(measured)}." if measured else "It was not measured."]
        if "z" in row:
            sentences.append(f"That score is {row['z']:.1f} standard deviations from what shuffled values give it.")
        if pd.notna(row.get("pvalue")):
            sentences.append(f"By permutation, p = {row['pvalue']:.3g} and FDR = {row['fdr']:.3g}.")
        gene = int(self.positions(pd.Series([row["id"]]))[0])
        if gene < 0 and self.has_the_same_digest:
            return Answer([*sentences, "It had no neighbours."])
        if self.network is None or gene < 0:
            return Answer([*sentences, "The network has changed since this run. Rank again to see its neighbours."])
        graph, response = self.network.network, self.response
        weights = graph.adjacency[[gene]].toarray()[0]
        sentences.append(f"It has {np.count_nonzero(weights):,} neighbours in {' + '.join(self.network.parts)}.")
        if self.ranker is None or (shares := self.ranker.contributions(graph, response, gene)) is None:
            strongest = _largest(weights * np.nan_to_num(response.values[:, 0]), self.top)
            table = self._neighbours(gene, strongest, weights).drop(columns="value")
            section = Section("Its neighbours that respond most", table)
            return Answer(sentences, {"neighbours": section} if len(table) else {})
        shown = np.array([gene, *_largest(np.where(np.arange(len(shares)) == gene, 0, shares), self.top)])
        table = self._neighbours(gene, shown, weights)
        table.insert(1, "contribution", shares[shown])
        if len(rest := np.setdiff1d(np.flatnonzero(shares), shown)):
            table.loc[len(table), ["gene", "contribution", "networks"]] = [
                f"{len(rest):,} other genes",
                shares[rest].sum(),
                "",
            ]
        title = f"What adds up to its score (value: absolute {MEASURE_NAMES[response.measure]})"
        return Answer(sentences, {"neighbours": Section(title, table)})

    def _neighbours(self, gene: int, others: np.ndarray, weights: np.ndarray) -> pd.DataFrame:
        assert self.network is not None
        rows = {name: part[[gene]].toarray()[0] for name, part in self.network.parts.items()}
        behind = [
            "(itself)"
            if other == gene
            else ", ".join(name for name, row in rows.items() if row[other]) or "(through others)"
            for other in others
        ]
        columns = {
            "gene": self.genes.symbols[others],
            "value": self.response.values[others, 0],
            "log2fc": self.response.log2fc[others, 0],
            "weight": np.where(weights[others] > 0, weights[others], np.nan),
        }
        return pd.DataFrame(columns | {"networks": behind})

    def _in_modules(self, row: pd.Series) -> Answer:
        stored, sentences, sections = self.ranking.tables, [], {}
        if row["known"]:
            sentences.append("It is one of the known genes.")
        if pd.notna(row.get("padj")):
            sentences.append(f"In the cohort its log2 ratio is {row['log2fc']:.3g}, with padj {row['padj']:.3g}.")
        if pd.notna(row.get("reason")):
            sentences.append(f"No module picked it, because it is {row['reason']}.")
        if pd.notna(row.get("module")):
            role = MODULES.methods.get(self.ranking.run.method, modules.Ranker).module_role
            module = stored["modules"][stored["modules"]["module"] == row["module"]]
            sections["module"] = Section(role, module.drop(columns="id").dropna(axis=1))
        if len(paired := self._evidence("partners", row)):
            count, best = paired["partners"].iloc[0], ", ".join(paired["partner"])
            sentences.append(f"Its correlation with {count:,} genes differs between the groups, among them {best}.")
        elif "partners" in stored:
            sentences.append("It has no differential partners.")
        if len(nearest := self._evidence("nearest", row)):
            sections["nearest"] = Section("The nearest known genes by GO, with the rarest shared terms", nearest)
        return Answer(sentences, sections)

    def _evidence(self, name: str, row: pd.Series) -> pd.DataFrame:
        table = self.ranking.tables.get(name, pd.DataFrame(columns=["gene"]))
        return table[table["gene"].eq(row["id"])].drop(columns="gene").reset_index(drop=True)

    def _why_not(self, text: str, symbol: str) -> str:
        details, unmatched = self.ranking.run.details, self.ranking.unmatched
        if details.settings.get("locus"):
            return f"it is not among the candidates ({details.settings['locus']})"
        if len(reasons := unmatched["reason"][unmatched["id"].isin([text, symbol])]):
            return f"its row was left out ({reasons.iloc[0]})"
        if details.family == NETWORK.name or details.settings.get("evidence") == ["expression"]:
            return "it was not measured, and has no edge in the network"
        return (
            "it was not measured"
            if "case" in details.settings and details.family == MODULES.name
            else "it is in no module or network, and has no GO term"
        )


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    return np.argsort(-np.abs(values), kind="stable")[: min(count, np.count_nonzero(values))]


def _percent(chance: float) -> str:
    """Never 0% or 100%, which would claim certainty."""
    return "below 0.1%" if chance < 0.001 else "above 99%" if chance > 0.99 else f"{100 * chance:.2g}%"
