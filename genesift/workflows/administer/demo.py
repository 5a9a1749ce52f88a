"""The bundled example: real human data, small enough to ship."""

from collections.abc import Iterator
from pathlib import Path

from genesift.model.ranking import Ranking
from genesift.notes import log
from genesift.ranking.modules import Mgogp
from genesift.workflows.load.files import load_all
from genesift.workflows.rank.modules import rank_modules
from genesift.workflows.rank.network import rank_network
from genesift.workflows.requests import LoadRequest, ModuleRequest, NetworkRequest
from genesift.workflows.session import Session

EXAMPLE = Path(__file__).parents[2] / "example"
KNOWLEDGE = (
    ("genes", "genes.gene_info.gz", "ncbi-gene"),
    ("positions", "positions.tsv.gz", "ensembl"),
    ("go", "go.obo.gz", "go"),
    ("annotations", "gene2go.gz", "gene2go"),
    ("network", "biogrid.tsv.gz", "biogrid"),
    ("modules", "modules.gmt.gz", "msigdb-c5"),
    ("diseases", "breast_carcinoma.genes.txt", "breast carcinoma"),
)


def load_example(db: Session) -> None:
    requests = [LoadRequest(kind, EXAMPLE / file, name=name, species="human") for kind, file, name in KNOWLEDGE]
    for loaded in load_all(db, requests):
        if loaded.changed:
            log.info("%s", str(loaded).partition("\n")[0])


def demo_rankings(db: Session) -> Iterator[tuple[str, Ranking]]:
    """Each example's question and its answer."""
    cancer = ModuleRequest(
        EXAMPLE / "brca.counts.tsv.gz",
        samples=EXAMPLE / "brca.samples.tsv",
        case="tumour",
        control="normal",
        disease="breast carcinoma",
        method=Mgogp(rounds=10),
        name="brca",
        replace_run=True,
    )
    question = "Which genes matter in breast cancer? MGOGP on five tumours and five normals, too few to mean much:"
    yield question, rank_modules(db, cancer)
    knockout = NetworkRequest(
        expression=EXAMPLE / "foxa2.expression.tsv.gz",
        samples=EXAMPLE / "foxa2.samples.tsv",
        case="knockout",
        control="control",
        near="FOXA2",
        name="foxa2",
        replace_run=True,
    )
    question = "Which gene was knocked out? The 100 genes around FOXA2, from three knockouts and three controls:"
    yield question, rank_network(db, knockout)[0]
