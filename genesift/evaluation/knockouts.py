"""The benchmark of Nitsch et al. 2010: rank each knocked-out gene among the 100 genes nearest to it.

Controls stand beside each rank. `sort` is the table sorted by p-value. `degree` ranks by weighted degree, with no
expression. `masked` hides the target's own transcript. `swapped` uses the other experiments' tables.
What masked gains over swapped is what this table tells, beyond a preference for well-studied genes. That includes
its cell type, so `sibling` swaps only within a collection, which leaves the perturbation itself.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Floats
from genesift.errors import GenesiftError
from genesift.evaluation.bootstrap import mean_interval
from genesift.evaluation.knockout_cases import LOCUS_SIZE, Knockouts, placed_knockouts
from genesift.notes import log
from genesift.ranking.network import MEASURES, Measure, Ranker
from genesift.ranking.network.signal import check_table
from genesift.ranking.odds import probabilities

__all__ = ["Knockouts", "evaluate", "rank_targets", "roc_points", "summarise"]

CONTROLS = ("sort", "degree", "masked", "swapped", "sibling")
EVERY_COLUMN = "combined"
"""The measure that is reported for a method that reads all columns."""


def evaluate(
    species: Sequence[Knockouts],
    rankers: Sequence[Ranker],
    measures: Sequence[Measure] = MEASURES,
    seed: int = 0,
    maskings: int = 1,
) -> pd.DataFrame:
    """A row for each ranker, measure and experiment that can give the measure. See `rank_targets`."""
    tables = [
        rank_targets(cases, ranker, seed, maskings)
        for placed in placed_knockouts(species)
        for cases, ranker in _trials(placed, rankers, measures)
    ]
    if not tables:
        raise GenesiftError(f"No experiment has the columns for {' or '.join(measures)} with these methods.")
    return pd.concat(tables, ignore_index=True)


def _trials(
    cases: Knockouts, rankers: Sequence[Ranker], measures: Sequence[Measure]
) -> Iterator[tuple[Knockouts, Ranker]]:
    """Each ranker, with the experiments that it can score under each measure."""
    yield from ((cases, ranker) for ranker in rankers if not ranker.uses_measure)
    by_measure = [ranker for ranker in rankers if ranker.uses_measure]
    for measure in measures if by_measure else ():
        able = cases.response.can_give(measure)
        if not able.all():
            log.info(f"{(~able).sum()} of {len(able)} experiments cannot give the measure {measure}.")
        if not able.any():
            continue
        measured = cases.select(able, measure)
        for ranker in by_measure:
            scorable = ranker.can_score(measured.response)
            if scorable.any():
                yield measured if scorable.all() else measured.select(scorable), ranker


def rank_targets(cases: Knockouts, ranker: Ranker, seed: int = 0, maskings: int = 1) -> pd.DataFrame:
    """Rank the targets of placed experiments, all as one matrix.

    The columns are method, parameters (those off their defaults), measure, id, collection, gene,
    candidates (the size of the locus), rank, and a rank for each control, such as masked_rank. That one is
    the mean of `maskings` random draws, each of which costs as much as the ranking itself. genome_rank is among
    all genes. probability is that of the locus' first gene, and has_signal says whether the table passed its check.
    """
    if maskings < 1 or seed < 0:
        raise GenesiftError(f"Give 1 or more maskings and a seed of 0 or more, not {maskings} and {seed}.")
    network, response, random = cases.network, cases.response, np.random.default_rng(seed)
    ranks = cases.target_ranks(scores := ranker.score(network, response))
    masked = [cases.target_ranks(ranker.score(network, cases.masked(random))).diagonal() for _ in range(maskings)]
    swapped, sibling = (
        _redrawn_ranks(cases, ranker, partners, random) if ranker.uses_candidates else _mean_ranks(ranks, partners)
        for partners in map(cases.swap_partners, (False, True))
    )
    return pd.DataFrame(
        {
            "method": ranker.name,
            "parameters": ranker.label,
            "measure": response.measure if ranker.uses_measure else EVERY_COLUMN,
            "id": cases.experiments["id"].to_numpy(),
            "collection": cases.experiments["collection"].to_numpy(),
            "gene": cases.genes["symbol"].to_numpy()[cases.targets],
            "candidates": cases.loci.sum(axis=0),
            "rank": ranks.diagonal(),
            "degree_rank": cases.target_ranks(network.degree),
            "masked_rank": np.mean(masked, axis=0),
            "swapped_rank": swapped,
            "sibling_rank": sibling,
            "sort_rank": cases.target_ranks(cases.plain_sort).diagonal(),
            "genome_rank": np.nan if ranker.uses_candidates else cases.genome_ranks(scores),
            "sort_genome_rank": cases.genome_ranks(cases.plain_sort),
            **(_confidence(cases, scores) if ranker.gives_log_odds else {"probability": np.nan}),
        }
    )


def _confidence(cases: Knockouts, scores: Floats) -> dict[str, Sequence[float]]:
    columns = range(len(cases.targets))
    trust = [check_table(cases.network, cases.response.select(np.array([column]))).trust for column in columns]
    first = [probabilities(trust[column] * scores[cases.loci[:, column], column]).max() for column in columns]
    return {"probability": first, "has_signal": [each == 1 for each in trust]}


def _mean_ranks(ranks: Floats, partners: Flags) -> Floats:
    """Each target's mean rank over its partners' tables, which are scored already."""
    return np.asarray(ranks.sum(axis=1, where=partners) / np.where(partners.any(axis=1), partners.sum(axis=1), np.nan))


def _redrawn_ranks(cases: Knockouts, ranker: Ranker, partners: Flags, random: np.random.Generator) -> Floats:
    """Each target's rank by one random partner's table, scored anew with the target's own candidates."""
    drawn = np.argmax(partners * random.random(partners.shape), axis=1)
    response = replace(cases.response.select(drawn), candidates=cases.response.candidates)
    ranks = cases.target_ranks(ranker.score(cases.network, response)).diagonal()
    return np.where(partners.any(axis=1), ranks, np.nan)


def summarise(ranks: pd.DataFrame, by: Sequence[str] = (), seed: int = 0) -> pd.DataFrame:
    """Accuracy for each method, measure and collection, and for `all` collections together.

    AUC = 1 − (mean rank − 1) / 99 for loci of 100 genes. `network_gain` is masked minus swapped AUC, and
    `sibling_gain` masked minus sibling. Each figure has a 95% interval over experiments, in the columns
    ending `_low` and `_high`. `first` is the share of targets that are first in their locus, `probability` the mean
    probability of whichever gene is, and `genome_rank` the targets' median rank among all genes.

    `by` names further columns that tell runs apart, such as a network's name.
    """
    rows = [
        {**labels, "collection": collection, **_accuracy(part, seed)}
        for labels, run in _runs(ranks, by)
        for collection, part in [*run.groupby("collection", dropna=False), ("all", run)]
    ]
    summary = pd.DataFrame(rows).drop_duplicates([*_RUN, *by, "collection"], keep="last", ignore_index=True)
    first = ["method", "measure", "collection", "n", "auc", "top10", "top20"]
    return summary[[*first, *summary.columns.drop(first)]]


def roc_points(ranks: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """The share of targets found at each share of their rivals passed, for each method and measure."""
    rates = np.linspace(0, 1, LOCUS_SIZE)
    curves = []
    for labels, run in _runs(ranks, by):
        passed = np.sort(1 - _auc(run, "rank"))
        found = np.searchsorted(passed, rates + 1e-9) / len(passed)
        points = {"false_positive_rate": np.r_[0, rates], "true_positive_rate": np.r_[0, found]}
        curves.append(pd.DataFrame({**labels, **points}))
    return pd.concat(curves, ignore_index=True)


_RUN = ("method", "parameters", "measure")


def _runs(ranks: pd.DataFrame, by: Sequence[str]) -> Iterator[tuple[dict[str, object], pd.DataFrame]]:
    keys = [*_RUN, *by]
    for values, run in ranks.groupby(keys, sort=False, dropna=False):
        yield dict(zip(keys, values, strict=True)), run


def _auc(ranks: pd.DataFrame, column: str) -> pd.Series:
    return 1 - (ranks[column] - 1) / (ranks["candidates"] - 1)


def _accuracy(ranks: pd.DataFrame, seed: int) -> dict[str, float]:
    aucs = {"auc": _auc(ranks, "rank"), **{f"{name}_auc": _auc(ranks, f"{name}_rank") for name in CONTROLS}}
    aucs["network_gain"] = aucs["masked_auc"] - aucs["swapped_auc"]
    aucs["sibling_gain"] = aucs["masked_auc"] - aucs["sibling_auc"]
    row: dict[str, float] = {
        "n": len(ranks),
        "top10": (ranks["rank"] <= 10).sum(),
        "top20": (ranks["rank"] <= 20).sum(),
        "probability": ranks["probability"].mean(),
    }
    for prefix in ("", "sort_"):
        row[f"{prefix}first"] = float((ranks[f"{prefix}rank"] == 1).mean())
        row[f"{prefix}genome_rank"] = float(ranks[f"{prefix}genome_rank"].quantile(0.5))
    for name, values in aucs.items():
        row[name] = values.mean()
        row[f"{name}_low"], row[f"{name}_high"] = mean_interval(values, seed=seed)
    return row
