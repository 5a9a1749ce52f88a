"""How much of a gene's score is its own change in expression, and which neighbours bring the rest."""

import numpy as np
import pandas as pd

from genesift.arrays import Floats, Integers
from genesift.model.answer import Answer, Section
from genesift.model.marks import Changes
from genesift.ranking.network.response import MEASURE_NAMES
from genesift.wording import counted, joined
from genesift.workflows.explain.reopened import ReopenedRun
from genesift.workflows.rank.reasons import OWN_CHANGE

OWN_VALUES = {"log2fc": "log2 ratio", "de_pvalue": "p", "statistic": "statistic"}
NEARLY_ALL = 0.9
NAMED = 3


def of_expression(run: ReopenedRun, row: pd.Series, top: int) -> Answer:
    measured = [f"{label} {row[name]:.3g}" for name, label in OWN_VALUES.items() if pd.notna(row[name])]
    sentences = [f"Its own result: {', '.join(measured)}." if measured else "It was not measured."]
    if "z" in row:
        sentences.append(f"Its score is {row['z']:.1f} standard deviations from what shuffled values give it.")
    if pd.notna(row.get("pvalue")):
        sentences.append(f"By permutation, p = {row['pvalue']:.3g} and FDR = {row['fdr']:.3g}.")
    gene = run.position_of(row)
    if gene < 0 and run.has_the_same_digest:
        return Answer([*sentences, "It had no neighbours."])
    if run.network is None or gene < 0:
        return Answer([*sentences, "The network has changed since this run. Rank again to see its neighbours."])
    weights = run.network.network.adjacency[[gene]].toarray()[0]
    sentences.append(f"It has {counted(int((weights > 0).sum()), 'neighbour')} in {' + '.join(run.network.parts)}.")
    shares = run.ranker.contributions(run.network.network, run.response, gene) if run.ranker else None
    more = (
        _changed_neighbours(run, row, gene, weights, top)
        if shares is None
        else _summed(run, gene, weights, shares, top)
    )
    return Answer([*sentences, *more.sentences], more.sections)


def _changed_neighbours(run: ReopenedRun, row: pd.Series, gene: int, weights: Floats, top: int) -> Answer:
    changes, strength = Changes.of(run.ranking.tables), np.zeros(len(weights) + 1)
    assert changes is not None
    strength[run.positions(changes.table["id"])] = changes.table["strength"]
    strongest = _largest(weights * strength[:-1], top)
    prefix = "expression_" if "expression_neighbours" in row else "part_"
    own, around = sum(row.get(prefix + part, 0) for part in OWN_CHANGE), row.get(f"{prefix}neighbours", np.nan)
    is_alone = not np.isnan(around) and run.ranking.run.details.settings.get("evidence", ["expression"]) == [
        "expression"
    ]
    sentences = _own_share(own, own + abs(around)) if is_alone else []
    if around < 0 and not sentences:
        sentences = ["Its neighbours change less than most genes' do, which counts against it."]
    table = _neighbours(run, gene, strongest, weights).drop(columns="value")
    section = {"neighbours": Section("Its neighbours among the most changed genes", table)} if len(table) else {}
    return Answer(sentences or _counting(run, strongest), section)


def _summed(run: ReopenedRun, gene: int, weights: Floats, shares: Floats, top: int) -> Answer:
    others = _largest(np.where(np.arange(len(shares)) == gene, 0, shares), top)
    table = _neighbours(run, gene, shown := np.array([gene, *others]), weights)
    table.insert(1, "contribution", shares[shown])
    if len(rest := np.setdiff1d(np.flatnonzero(shares), shown)):
        table.loc[len(table), ["gene", "contribution", "networks"]] = [
            f"{len(rest):,} other genes",
            shares[rest].sum(),
            "",
        ]
    title = f"What adds up to its score (value: absolute {MEASURE_NAMES[run.response.measure]})"
    sentences = _own_share(shares[gene], np.abs(shares).sum()) or _counting(run, others)
    return Answer(sentences, {"neighbours": Section(title, table)})


def _own_share(own: float, total: float) -> list[str]:
    is_most = own > 0 and own >= NEARLY_ALL * total
    return (
        [f"Its own change is nearly all of its score ({own / total:.0%}), and the network adds little."]
        if is_most
        else []
    )


def _counting(run: ReopenedRun, others: Integers) -> list[str]:
    names = joined(run.genes.symbols[others[:NAMED]].tolist())
    return [f"Among its neighbours, the change of {names} counts most."] if names else []


def _neighbours(run: ReopenedRun, gene: int, others: Integers, weights: Floats) -> pd.DataFrame:
    assert run.network is not None
    rows = {name: part[[gene]].toarray()[0] for name, part in run.network.parts.items()}
    behind = [
        "(itself)"
        if other == gene
        else ", ".join(name for name, row in rows.items() if row[other]) or "(through others)"
        for other in others
    ]
    columns = {
        "gene": run.genes.symbols[others],
        "value": run.response.values[others, 0],
        "log2fc": run.response.log2fc[others, 0],
        "weight": np.where(weights[others] > 0, weights[others], np.nan),
    }
    return pd.DataFrame(columns | {"networks": behind})


def _largest(values: Floats, count: int) -> Integers:
    return np.argsort(-np.abs(values), kind="stable")[: min(count, np.count_nonzero(values))]
