import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.stats import bootstrap, rankdata

from genesift.errors import GenesiftError
from genesift.evaluation.blend_fit import assign_folds, cross_validate_blend, fit_blend
from genesift.evaluation.bootstrap import mean_interval
from genesift.evaluation.knockouts import Knockouts, evaluate, roc_points, summarise
from genesift.ranking.network import Blend, Heat, Network, Response, Ridge, Simple


@pytest.fixture(scope="module")
def knockouts():
    """Thirty targets that fall, and whose complex of ten genes responds. The last has no statistic."""
    random, size, count = np.random.default_rng(0), 600, 30
    complexes = random.permutation(size) // 10
    adjacency = (complexes[:, None] == complexes) & ~np.eye(size, dtype=bool)
    start = random.permutation(size) * 1000.0
    genes = pd.DataFrame({"symbol": [f"G{i}" for i in range(size)], "start": start, "end": start + 501})
    genes = genes.assign(chromosome=np.where(np.arange(size) % 2, "1", "X"), coding=np.arange(size) % 7 > 0)
    targets = random.choice(size, count, replace=False)
    log2fc = random.normal(0, 0.5, (size, count)) + 1.2 * adjacency[:, targets]
    log2fc[targets, np.arange(count)] = -1.2
    statistic = np.where(np.arange(count) < count - 1, 3 * log2fc, np.nan)
    experiments = pd.DataFrame({"id": [f"E{i}" for i in range(count)], "target": targets})
    return Knockouts(
        Network(csr_array(adjacency)),
        genes,
        Response(log2fc, np.exp(-4 * np.abs(log2fc)), statistic),
        experiments.assign(collection=np.tile(["a", "b", "c"], count // 3)),
    )


def test_ranks_equal_those_in_a_plainly_built_locus(knockouts):
    ranks = evaluate([knockouts], [Simple()], ["significant"])
    genes = knockouts.genes
    for experiment, target in enumerate(knockouts.targets):
        near = genes[(genes.chromosome == genes.chromosome[target]) & (genes.coding | (genes.index == target))]
        locus = (near.start - genes.start[target]).abs().nsmallest(100).index
        assert ranks["rank"][experiment] == rankdata(-knockouts.response.values[locus, experiment])[0]
    assert (ranks.degree_rank == 50.5).all()


def test_the_controls_tell_the_transcript_from_the_network(knockouts):
    ranks = evaluate([knockouts], [Simple(), Heat(alpha=1.5, steps=3)], ["log2"])
    simple, heat = summarise(ranks).query("collection == 'all'").itertuples()
    assert simple.auc > 0.9
    assert simple.network_gain_low < 0 < simple.network_gain_high
    assert heat.network_gain_low > 0.2
    assert heat.parameters == "alpha=1.5 steps=3"


def test_the_summary_counts_only_experiments_that_have_the_measure(knockouts):
    ranks = evaluate([knockouts], [Heat(preference="candidates")])
    summary = summarise(ranks).set_index(["measure", "collection"])
    assert summary.n["statistic"].to_dict() == {"a": 10, "b": 10, "c": 9, "all": 29}
    log2 = ranks.query("measure == 'log2'")["rank"]
    assert summary.auc["log2", "all"] == pytest.approx(1 - (log2.mean() - 1) / 99)
    assert summary.top10["log2", "all"] == (log2 <= 10).sum()
    pd.testing.assert_frame_equal(ranks, evaluate([knockouts], [Heat(preference="candidates")]))


def test_the_area_under_the_roc_points_is_the_auc(knockouts):
    ranks = evaluate([knockouts], [Simple()], ["log2"])
    curve = roc_points(ranks)
    area = np.trapezoid(curve.true_positive_rate, curve.false_positive_rate)
    assert area == pytest.approx(summarise(ranks).auc.iloc[-1], abs=0.006)


def test_a_target_without_a_position_is_left_out_and_named(knockouts, caplog):
    unknown = knockouts.experiments.assign(target=[-1, *knockouts.targets[1:]])
    assert len(evaluate([replace(knockouts, experiments=unknown)], [Simple()], ["log2"])) == 29
    assert "Left out 1 of 30" in caplog.text
    with pytest.raises(GenesiftError, match="gene positions"):
        evaluate([replace(knockouts, genes=knockouts.genes.assign(start=np.nan))], [Simple()])


def test_one_experiment_has_no_swap_and_no_interval(knockouts):
    summary = summarise(evaluate([knockouts.select(np.arange(30) == 0)], [Simple()], ["log2"]))
    assert summary[["swapped_auc", "auc_low"]].isna().all(axis=None)


def test_the_interval_agrees_with_scipy():
    values = np.random.default_rng(0).exponential(size=80)
    expected = bootstrap([values], np.mean, method="percentile", random_state=1).confidence_interval
    assert mean_interval([*values, np.nan]) == pytest.approx(tuple(expected), abs=0.03)


def test_swapped_and_sibling_ranks_are_means_over_the_other_tables(knockouts):
    first = evaluate([knockouts], [Simple()], ["log2"]).iloc[0]
    locus = np.abs(knockouts.response.log2fc[[knockouts.targets[0], *knockouts.rivals[0]]])
    by_table = rankdata(-locus, axis=0)[0]
    assert first.swapped_rank == pytest.approx(by_table[1:].mean())
    assert first.sibling_rank == pytest.approx(by_table[3::3].mean())


def test_a_refit_finds_the_planted_evidence(knockouts):
    weights = json.loads(fit_blend([knockouts]))
    assert weights["experiments"] == {"a": 10, "b": 10, "c": 10}
    assert weights["directed"]["expected_direction"] > 0
    assert "expected_direction" not in weights["either"]
    refitted = Blend(weights=weights)
    overall = summarise(evaluate([knockouts], [refitted])).iloc[-1]
    assert overall.auc > 0.97
    assert overall.sibling_gain_low > 0.2


def test_held_out_ranks_come_from_a_fit_that_never_saw_their_collection(knockouts, monkeypatch):
    fitted, refit = [], Blend.with_parameters
    monkeypatch.setattr(Blend, "with_parameters", lambda self, **new: fitted.append(new) or refit(self, **new))
    ranks = cross_validate_blend([knockouts], [Blend()])
    assert sorted(ranks.id) == sorted(knockouts.experiments.id)
    assert list(ranks.columns) == list(evaluate([knockouts], [Blend()]).columns)

    in_a = (knockouts.experiments.collection == "a").to_numpy()
    donors = np.where(in_a, np.arange(600)[::-1, None], np.arange(600)[:, None])
    cross_validate_blend([replace(knockouts, response=knockouts.response.taken_from(donors))], [Blend()])
    assert fitted[3] == fitted[0]
    assert fitted[4] != fitted[1]


def test_small_collections_share_a_fold(knockouts, monkeypatch):
    monkeypatch.setattr("genesift.evaluation.blend_fit.SMALLEST_FOLD", 10)
    labelled = knockouts.experiments.assign(collection=np.repeat(list("abcd"), [12, 12, 3, 3]))
    folds = assign_folds([replace(knockouts, experiments=labelled)])
    assert folds["c"] == folds["d"]
    assert len(set(folds.values())) == 3


def test_one_collection_can_be_fitted_but_not_cross_validated(knockouts):
    single = [replace(knockouts, experiments=knockouts.experiments.assign(collection="a"))]
    assert min(json.loads(fit_blend(single))["either"].values()) >= 0
    with pytest.raises(GenesiftError, match="two or more"):
        cross_validate_blend(single)


def test_runs_are_labelled_by_the_parameters_that_left_their_defaults(knockouts):
    ranks = evaluate([knockouts], [Ridge(kernel="commute"), Ridge(kernel="commute", alpha=0.5)], ["log2"])
    assert ranks.parameters.unique().tolist() == ["kernel=commute", "kernel=commute alpha=0.5"]
