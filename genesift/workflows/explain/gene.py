"""Why a gene ranks where it does, from what its run stored."""

import pandas as pd

from genesift.model.answer import Section
from genesift.model.explanation import Explanation
from genesift.model.ranking import Ranking
from genesift.ranking.registry import MODULES, NETWORK
from genesift.wording import as_clause, percent
from genesift.workflows.explain import likeness
from genesift.workflows.explain.expression import of_expression
from genesift.workflows.explain.reopened import ReopenedRun
from genesift.workflows.session import Session, consistent


@consistent
def explain(db: Session, text: str, ranking: Ranking, top: int) -> Explanation:
    """`top` is how many neighbours to show."""
    run, table = ReopenedRun(db.pulled(), ranking), ranking.table
    if len(rows := table[table["gene"] == text]) == 1:
        return _of_row(run, rows.iloc[0], top)
    gene = run.genes.find(text)
    for is_it in (table["id"].to_numpy() == run.genes.index[gene], run.genes.positions(table["id"]) == gene):
        if is_it.any():
            return _of_row(run, table[is_it].iloc[0], top)
    symbol = run.genes.symbols[gene]
    sentence = f"{symbol} was not ranked in {_named(ranking)}: {_why_not(ranking, text, symbol)}."
    return Explanation([sentence], gene=symbol, run=ranking.name)


def _of_row(run: ReopenedRun, row: pd.Series, top: int) -> Explanation:
    ranking, details = run.ranking, run.ranking.run.details
    reason, probability = (row[name] if pd.notna(row.get(name)) else None for name in ("reason", "probability"))
    sentences, sections = [_lead(ranking, row, reason), f"Its score is {row['score']:.4g}."], {}
    if probability:
        among = "its locus' genes" if "locus" in row else "those ranked"
        sentences.append(
            f"If the gene sought is among {among}, the chance that it is this one is {percent(probability)}."
        )
    if "locus" in row:
        away = f", {row['distance']:,} bases from its position" if pd.notna(row.get("distance")) else ""
        sentences.append(f"It is number {row['locus_rank']:,} in the locus {row['locus']}{away}.")
    if details.parts:
        parts = [(part.removeprefix("part_"), float(row[part]), meaning) for part, meaning in details.parts.items()]
        table = pd.DataFrame(parts, columns=["part", "value", "meaning"])
        sections["parts"] = Section(f"The parts of its {details.total}", table)
    more = [
        *([likeness.of_patient(row)] if "patient" in ranking.tables else []),
        *([of_expression(run, row, top)] if "expression" in ranking.tables else []),
        *([likeness.in_modules(run, row)] if details.family == MODULES.name else []),
        likeness.partners(run, row, top),
        likeness.shared_sets(run, row),
        likeness.nearest_known(run, row),
    ]
    return Explanation(
        sentences + [sentence for each in more for sentence in each.sentences],
        sections | {key: own for each in more for key, own in each.sections.items()},
        gene=row["gene"],
        run=ranking.name,
        rank=int(row["rank"]),
        score=float(row["score"]),
        probability=probability and float(probability),
        reason=reason,
    )


def _lead(ranking: Ranking, row: pd.Series, reason: str | None) -> str:
    described = f" ({row['name']})" if pd.notna(row["name"]) else ""
    place = f"ranks {row['rank']:,} of {ranking.run.details.genes:,} by {ranking.run.method} in {_named(ranking)}"
    return f"{row['gene']}{described} {place}{f': {as_clause(reason)}' if reason else ''}."


def _named(ranking: Ranking) -> str:
    return f"the run {ranking.name}" if ranking.name else "this unstored run"


def _why_not(ranking: Ranking, text: str, symbol: str) -> str:
    details, unmatched = ranking.run.details, ranking.unmatched
    if details.settings.get("locus"):
        return f"it is not among the candidates ({details.settings['locus']})"
    if len(reasons := unmatched["reason"][unmatched["id"].isin([text, symbol])]):
        return f"its row was left out ({reasons.iloc[0]})"
    if details.family == NETWORK.name or details.settings.get("evidence") == ["expression"]:
        return "it was not measured, and has no edge in the network"
    if "case" in details.settings and details.family == MODULES.name:
        return "it was not measured"
    return "it is in no module or network, and has no GO term"
