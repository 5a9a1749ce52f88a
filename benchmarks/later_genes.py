"""Genes that were discovered later, beside PyGenePlexus. It also prints the weights that `consensus` ships with.

uv run --group bench python benchmarks/later_genes.py DATA
"""

import logging
from pathlib import Path

import numpy as np
import pandas as pd
from harness import HUMAN, OF_2020, cohort, data_folder, load, scratch_database, show

from genesift import Genesift
from genesift.evaluation.placings import summarise_by_gene
from genesift.ranking.modules import Consensus
from genesift.workflows.benchmark.later_genes import read_cases
from genesift.workflows.requests import LaterGenesRequest

FILE = "phenotype/later_genes.tsv.gz"
REPORTED_CANCERS = ("PRAD", "LUAD", "NSCLC", "HCC")


def other_cancers(db: Genesift, data: Path) -> pd.DataFrame:
    """The cancers with 44 drivers or more that are not reported on. They take the three cohorts in turn."""
    names = db.query(
        "MATCH (cancer:Disease {collection: 'intogen'}) WHERE COUNT { (cancer)<--() } >= 44 "
        "RETURN cancer.name AS name ORDER BY name"
    )["name"]
    return pd.DataFrame(
        cohort(data, ("PRAD", "LUAD", "LIHC")[number % 3]) | {"disease": f"intogen:{name}"}
        for number, name in enumerate(names[~names.isin(REPORTED_CANCERS)])
    )


def later_genes(db: Genesift, data: Path, **options: object) -> pd.DataFrame:
    cancers = other_cancers(db, data)
    print(db.fit_on_later_genes(data / FILE, with_diseases=cancers, **options), flush=True)
    result = db.benchmark_later_genes(data / FILE, cross_validate=True, with_diseases=cancers, **options)
    show("Later genes", result.summary)
    without = dict.fromkeys(("mouse_weight", "tissues_weight", "constraint_weight"), 0)
    show("Without the three", db.benchmark_later_genes(data / FILE, **without, **options).summary.head(1))
    return result.ranks.query("method == 'consensus'")


def geneplexus(db: Genesift, data: Path, all_others: bool, **options: object) -> None:
    """Its training step on the rows of our adjacency matrix, against all other genes or other diseases' genes.

    Its own choice of negatives and its embeddings need its downloads, which know of the later genes.
    """
    from geneplexus import _geneplexus, util

    _, test = read_cases(db, LaterGenesRequest(data / FILE, **options), [Consensus()])
    network = test.knowledge.network
    rows = network.adjacency[network.connected][:, network.connected]
    util.load_gene_features = lambda *_: rows
    logging.getLogger("geneplexus").setLevel(logging.WARNING)
    genes = np.arange(rows.shape[0])

    def scorer(known: np.ndarray) -> np.ndarray:
        is_known = known[network.connected]
        negatives = genes[~is_known & (all_others | ~test.rivals[network.connected])]
        arguments = "", "Human", "STRING", "Adjacency", genes[is_known], negatives, genes
        classifier = _geneplexus._run_sl(*arguments, {}, 15, 3, -10, 0, False, False)[2]
        scores = np.full(network.size, classifier.intercept_[0])
        scores[network.connected] = classifier.decision_function(rows)
        return scores

    show(
        f"PyGenePlexus, against all others: {all_others}",
        summarise_by_gene(test.ranks(scorer).assign(method="PyGenePlexus"), ["method"]),
    )


def checks(db: Genesift, data: Path, **options: object) -> None:
    """How often real and random lists are said to be no better than chance."""
    _, test = read_cases(db, LaterGenesRequest(data / FILE, **options), [ranker := Consensus()])
    knowledge, random = test.knowledge, np.random.default_rng(1)
    sources, genes = ranker.sources(knowledge), np.arange(len(knowledge.rankable))

    def drawn(pool: np.ndarray, size: int) -> np.ndarray:
        return np.isin(genes, random.choice(np.flatnonzero(pool), size, replace=False))

    well_studied = knowledge.counts["terms"].to_numpy() >= 30
    lists = {"real": [case.known for case in test.cases]}
    lists["10 of the real"] = [drawn(case.known, 10) for case in test.cases]
    lists |= {f"{size} random": [drawn(knowledge.reference, size) for _ in range(100)] for size in (10, 30, 100)}
    lists["30 random, well studied"] = [drawn(well_studied, 30) for _ in range(100)]
    for name, each in lists.items():
        failed = [ranker.verdict(sources, knowledge, known).trust < 1 for known in each]
        print(f"{name}: {sum(failed)} of {len(failed)} are no better than chance", flush=True)


if __name__ == "__main__":
    data = data_folder(__doc__)
    with scratch_database() as db:
        load(db, data, [*OF_2020, HUMAN[-1]])
        later_genes(db, data)
        geneplexus(db, data, all_others=False)
        geneplexus(db, data, all_others=True)
        checks(db, data)
