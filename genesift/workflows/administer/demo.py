"""The bundled example: real human data, small enough to ship."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from genesift.model.ranking import Ranking
from genesift.notes import log
from genesift.ranking.modules import Mgogp
from genesift.workflows.load.files import load_all
from genesift.workflows.rank.modules import rank_modules
from genesift.workflows.rank.network import rank_network
from genesift.workflows.rank.storing import store_later
from genesift.workflows.requests import LoadRequest, ModuleRequest, NetworkRequest
from genesift.workflows.session import Session

EXAMPLE = Path(__file__).parents[2] / "example"
KNOWLEDGE = (
    ("genes", "genes.gene_info.gz", "ncbi-gene"),
    ("positions", "positions.tsv.gz", "ensembl"),
    ("network", "biogrid.tsv.gz", "biogrid"),
    ("go", "go.obo.gz", "go"),
    ("annotations", "gene2go.gz", "gene2go"),
    ("modules", "modules.gmt.gz", "msigdb-c5"),
    ("diseases", "breast_carcinoma.genes.txt", "breast carcinoma"),
)


def _load(db: Session, files: Sequence[tuple[str, str, str]]) -> None:
    requests = [LoadRequest(kind, EXAMPLE / file, name=name, species="human") for kind, file, name in files]
    for loaded in load_all(db, requests):
        if loaded.changed:
            log.info("%s", str(loaded).partition("\n")[0])


def demo_rankings(db: Session) -> Iterator[tuple[str, Ranking]]:
    """Each example's question and its answer. The quick one comes first, as soon as what it needs is loaded."""
    _load(db, KNOWLEDGE[:3])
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
    yield question, (first := rank_network(db, knockout)[0])

    _load(db, KNOWLEDGE[3:])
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
    store_later(db, first, None, replace_run=False)  # Makes it the newest, which `explain` and Browser then take.
