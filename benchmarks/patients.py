"""From a patient to the gene: accuracy and speed beside Phrank and hpo3, and two kinds of evidence together.

uv run --group bench python benchmarks/patients.py DATA
"""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import HPO, OF_2020, TABLES, command, compare, data_folder, load, scratch_database, seconds, show
from phenotype_peers import Peers

from genesift import Genesift
from genesift.evaluation.placings import placing, summarise_by_gene
from genesift.workflows.benchmark.patients import read_solved
from genesift.workflows.inputs.hpo import Hpo
from genesift.workflows.requests import PatientsRequest

TIMED, TIMED_BY_PEERS = 1000, 20


def cases_of(data: Path) -> dict[str, Path]:
    return {"cases": data / "phenotype/cases.tsv.gz", "newer_hpo": data / "phenotype/hpo_2025-01/hp.obo.gz"}


def solved_patients(db: Genesift, data: Path, **options: object) -> pd.DataFrame:
    genes, solved = read_solved(db, PatientsRequest(**cases_of(data), **options))
    ids = Hpo.of(db.pulled()).vocabulary.terms["id"].to_numpy()
    terms = {name: [ids[getattr(each, name)].tolist() for each in solved.patients] for name in ("observed", "excluded")}
    about = {"position": solved.genes, "gene": genes.symbols[solved.genes], "patient": solved.patients}
    return pd.DataFrame(about | terms | {"known": solved.model.diseases.has_disease[solved.genes]})


def peers_accuracy(peers: Peers, patients: pd.DataFrame) -> None:
    """Among the genes that have a disease, which are all that the peers rank."""
    rows, everyone = [], np.ones(len(peers.genes), dtype=bool)
    for number, case in enumerate(patients[patients["known"]].itertuples()):
        for name, score in (("Phrank", peers.phrank_as_matrix), ("hpo3", peers.hpo3)):
            figures = placing(score(case.observed), peers.genes.searchsorted(case.position), everyone, [number], False)
            rows.append({"method": name, "gene": case.gene} | figures)
    show("The peers", summarise_by_gene(pd.DataFrame(rows), ["method"]))


def speed(db: Genesift, peers: Peers, patients: pd.DataFrame, **options: object) -> None:
    """The peers take one patient at a time, so theirs is the time of a sample, scaled."""
    timed = patients.sample(TIMED, random_state=0)
    sample, diseases = timed["observed"][:TIMED_BY_PEERS], peers.hpo.diseases
    assert np.allclose(peers.phrank(sample.iloc[0]), peers.phrank_as_matrix(sample.iloc[0]))
    matching = seconds(lambda: diseases.gene_scores(diseases.scores(timed["patient"].tolist())), 3)
    each = {
        peer.__name__: seconds(lambda peer=peer: list(map(peer, sample))) / len(sample)
        for peer in (peers.phrank, peers.hpo3)
    }
    for name, theirs in each.items():
        compare(f"Matching {TIMED:,} patients", matching, name, theirs * TIMED)
    db.rank_genes(sample.iloc[0], store=False, **options)
    whole = seconds(lambda: [db.rank_genes(terms, store=False, **options) for terms in sample]) / len(sample)
    compare("A whole warm ranking", whole, "phrank", each["phrank"])
    with tempfile.TemporaryDirectory() as folder:
        for number, terms in enumerate(timed["observed"]):
            packet = {"phenotypicFeatures": [{"type": {"id": term}} for term in terms]}
            Path(folder, f"{number}.json").write_text(json.dumps(packet))
        cost = command("rank", "genes", "--phenotype", folder, "--no-store")
        compare(f"A folder of {TIMED:,} ({cost.gigabytes:.1f} GB)", cost.seconds, "phrank", each["phrank"] * TIMED)
        print(f"One command, stored: {command('rank', 'genes', '--phenotype', Path(folder, '0.json'), repeat=3)}")


def together(db: Genesift, data: Path, patients: pd.DataFrame, **options: object) -> None:
    """Real pairs of a patient and a knockout of the same gene, and simulated ones."""
    manifest = pd.read_csv(data / "expression/knockouts/manifest.tsv", sep="\t").query("species == 'human'")
    tables = {row.id: data / TABLES / Path(row.file).name for row in manifest.itertuples()}
    random, one_each = np.random.default_rng(0), patients.sample(frac=1, random_state=0).drop_duplicates("gene")

    def rank_of(gene: str, **evidence: object) -> int:
        table = db.rank_genes(store=False, **evidence, **(options if "phenotype" in evidence else {})).table
        return next(iter(table["rank"][table["gene"] == gene]), len(table))

    def ranks(case: pd.Series, table: pd.DataFrame, with_noise: bool) -> dict[str, int]:
        phenotype, expression = {"phenotype": case["observed"], "excluded": case["excluded"]}, {"table": table}
        trials = {"phenotype": phenotype, "expression": expression, "both": phenotype | expression}
        if with_noise:
            shuffled = table.assign(gene=random.permutation(table["gene"]))
            terms = random.choice(patients["observed"].explode(), len(case["observed"])).tolist()
            trials["phenotype and shuffled table"] = phenotype | {"table": shuffled}
            trials["phenotype and random known genes"] = phenotype | {"known": random.choice(coding, 30).tolist()}
            trials["expression and random terms"] = expression | {"phenotype": terms}
        return {name: rank_of(case["gene"], species="human", **evidence) for name, evidence in trials.items()}

    genes = db.pulled().genes(9606)
    coding = genes.symbols[genes.is_coding]
    real = manifest.merge(one_each, on="gene").set_index("id")
    found = {name: ranks(case, pd.read_csv(tables[name], sep="\t"), False) for name, case in real.iterrows()}
    show("Genes with both a patient and a knockout", pd.DataFrame(found).T.reset_index())

    # Simulated: the knocked-out gene and the patient's gene exchange their rows.
    simulated, per_collection = [], manifest.groupby("collection").head(36)
    for knockout, (_, case) in zip(per_collection.itertuples(), one_each.iterrows(), strict=False):
        table = pd.read_csv(tables[knockout.id], sep="\t")
        table["gene"] = table["gene"].replace({knockout.gene: case["gene"], case["gene"]: knockout.gene})
        simulated.append(ranks(case, table, True))
    found = pd.DataFrame(simulated)
    figures = {"median rank": found.median(), "first": found.eq(1).mean(), "top 10": found.le(10).mean()}
    show(f"Simulated, {len(found)} pairs", pd.DataFrame(figures).reset_index())


if __name__ == "__main__":
    data = data_folder(__doc__)
    with scratch_database() as db, tempfile.TemporaryDirectory() as folder:
        load(db, data, OF_2020 + HPO)
        print(db.fit_on_patients(**cases_of(data)))
        show("Patients", db.benchmark_patients(**cases_of(data), cross_validate=True).summary)
        patients = solved_patients(db, data)
        peers = Peers(Hpo.of(db.pulled()), data / HPO[0][1], Path(folder))
        peers_accuracy(peers, patients)
        together(db, data, patients)
        speed(db, peers, patients)
