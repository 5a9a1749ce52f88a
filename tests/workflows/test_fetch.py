"""`fetch`, against a mirror on this machine."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
from patients import HPO, HPOA
from toy import CONSTRAINT, GENES, GENOTYPES, NETWORK, OBO, POSITIONS, TISSUES

from genesift.fetch import download
from genesift.fetch.providers import provided_for

TOY = {
    "ncbi-gene": GENES,
    "hgnc": "hgnc_id\tsymbol\tentrez_id\nHGNC:1\tALPHA\t11\n",
    "ensembl": POSITIONS,
    "ensembl-grch37": POSITIONS.replace("ALPHA\t1", "ALPHA\t2"),
    "string-proteins": "#string_protein_id\tpreferred_name\n9606.ENSP1\tALPHA\n9606.ENSP2\tBETA\n",
    "string": "protein1 protein2 combined_score\n9606.ENSP1 9606.ENSP2 900\n",
    "biogrid": NETWORK,
    "iid": "symbol1\tsymbol2\nALPHA\tDELTA\n",
    "go": OBO,
    "goa": "gene\tGO_ID\nALPHA\tGO:0000002\n",
    "pathways": "PATH\t\tALPHA\tBETA\n",
    "hallmarks": "MARK\t\tALPHA\tGAMMA\n",
    "diseases": "ENSP1\tALPHA\tDOID:1\tFlu\tGHR\tCURATED\t5\n",
    "disease-ontology": OBO.replace("GO:", "DOID:"),
    "mgi-phenotypes": GENOTYPES,
    "hpo": HPO,
    "hpoa": HPOA,
    "hpo-genes": "gene_symbol\tdisease_id\nALPHA\tOMIM:3\n",
    "gtex": TISSUES,
    "gnomad": CONSTRAINT,
}


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    """Maps provider addresses to the answers to give in turn: content, or an HTTP status."""
    answers = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            queue = answers.get(f"https:/{self.path}", [404])
            answer = queue.pop(0) if len(queue) > 1 else queue[0]
            self.send_response(answer if isinstance(answer, int) else 200)
            self.end_headers()
            self.wfile.write(b"" if isinstance(answer, int) else answer)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("GENESIFT_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(download, "downloads_folder", lambda: tmp_path)
        monkeypatch.setattr(download, "PAUSE_SECONDS", 0)
        yield answers
        server.shutdown()


def test_failures_lose_nothing_and_a_second_run_finishes(db, cli, mirror):
    urls = {each.name: each.url for each in provided_for(9606)}
    mirror |= {urls[name]: [gzip.compress(text.encode())] for name, text in TOY.items()}
    mirror |= {each.names_url: [b"MP:0000600\tliver hypoplasia\tA small liver.\n"] for each in provided_for(9606)}
    mirror[urls["go"]].insert(0, 503)
    mirror[urls["string"]].insert(0, 404)
    mirror[urls["pathways"]].insert(0, mirror[urls["pathways"]][0][:-10])

    error = cli("fetch", "human").error
    assert "string: " in error
    assert "pathways: " in error
    assert set(db.sources()["name"]) == TOY.keys() - {"string", "pathways"}

    second = cli("fetch", "human")
    assert (second.error, second.notes.count("Downloading")) == ("", 2)
    sources = db.sources().set_index("name")
    assert set(sources.index[sources["default"]]) == {"string", "pathways", "gtex", "mgi-phenotypes", "hpoa"}
    assert sources.loc["string", ["version", "terms"]].tolist() == ["12.0", "CC BY 4.0"]
    table = pd.DataFrame({"gene": ["ALPHA", "BETA"], "logFC": [2.5, -0.5]})
    ranked = [set(db.rank_network(table, region="1:1-2Mb", assembly=name).table["gene"]) for name in (None, "GRCh37")]
    assert ranked == [{"ALPHA", "BETA"}, {"BETA"}]


def test_nothing_is_loaded_under_the_wrong_ids_while_the_catalogue_is_missing(db, mirror):
    mirror |= {each.url: [TOY[each.name].encode()] for each in provided_for(9606) if each.name != "ncbi-gene"}
    assert "waiting for ncbi-gene" in db.fetch("human").failed["string"]
    assert db.sources().empty


def test_any_species_that_string_has(db, mirror):
    mirror |= {each.url: [TOY[each.name].replace("9606", "12345").encode()] for each in provided_for(12345)}
    assert [loaded.kept for loaded in db.fetch(12345).loaded] == [2, 1]


def test_a_geo_series_by_accession_with_its_platform(real, cli, mirror, data):
    formats, geo = data / "expression" / "formats", "https://ftp.ncbi.nlm.nih.gov/geo"
    mirror[f"{geo}/series/GSE55nnn/GSE55942/matrix/GSE55942_series_matrix.txt.gz"] = [
        (formats / "GSE55942_series_matrix.txt.gz").read_bytes()
    ]
    mirror[f"{geo}/platforms/GPLnnn/GPL571/annot/GPL571.annot.gz"] = [
        (formats / "probe_map_GPL571.tsv.gz").read_bytes()
    ]
    mirror[f"{geo}/series/GSE2nnn/GSE2193/matrix/"] = [b'<a href="GSE2193-GPL1823_series_matrix.txt.gz">']
    groups = ["--case", "LacZ ORF, KRAS suppression", "--control", "LacZ ORF, KRAS not suppressed"]
    ranks = cli("rank", "network", "--expression", "GSE55942", *groups, "--near", "KRAS", "--direction", "down").table
    assert "KRAS" in ranks["gene"].head(10).tolist()
    assert "Choose one: GSE2193-GPL1823" in cli("rank", "network", "--expression", "GSE2193", *groups).error


def test_the_real_files(real, mirror, data):
    files = {
        "biogrid": "biogrid/mouse.biogrid.entrez_pairs.tsv.gz",
        "hallmarks": "msigdb/mh.all.v2023.2.Mm.symbols.gmt",
    }
    files |= {
        "string-proteins": "string/10090.protein.info.v12.0.txt.gz",
        "mgi-homology": "genes/HOM_MouseHumanSequence.rpt.gz",
    }
    mirror |= {
        each.url: [(data / "knowledge" / files[each.name]).read_bytes()]
        for each in provided_for(10090, [9606])
        if each.name in files
    }
    fetched = real.fetch("mouse", only=list(files))
    assert (fetched.failed, len(fetched.loaded)) == ({}, 4)
    assert min(loaded.kept for loaded in fetched.loaded) > 7000
