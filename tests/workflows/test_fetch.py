"""`fetch`, against a mirror on this machine."""

import gzip
import os
import threading
import time
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from patients import HPO, HPOA
from toy import CONSTRAINT, GENES, GENOTYPES, HOMOLOGY, NETWORK, OBO, POSITIONS, TISSUES

from genesift.errors import GenesiftError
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


def further_files():
    texts = {"names": "MP:0000600\tliver hypoplasia\tA small liver.\n", "homology": HOMOLOGY}
    return {url: [texts[option].encode()] for each in provided_for(9606) for option, url in each.further.items()}


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    """Maps provider addresses to the answers to give in turn: content, or an HTTP status."""
    answers = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            queue = answers.get(f"https:/{self.path}", [404])
            answer = queue.pop(0) if len(queue) > 1 else queue[0]
            answer = answer if self.headers["User-Agent"].startswith("genesift/") else 403
            self.send_response(answer if isinstance(answer, int) else 200)
            if answer == 429:
                self.send_header("Retry-After", "7")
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
    mirror |= further_files()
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
    in_mice = db.query("MATCH (gene)-[:HAS_MOUSE_PHENOTYPE]->({name: 'liver hypoplasia'}) RETURN gene.symbol AS gene")
    assert in_mice["gene"].tolist() == ["DELTA"]
    assert sources.loc["string", ["version", "terms"]].tolist() == ["12.5", "CC BY 4.0"]
    table = pd.DataFrame({"gene": ["ALPHA", "BETA"], "logFC": [2.5, -0.5]})
    ranked = [set(db.rank_network(table, region="1:1-2Mb", assembly=name).table["gene"]) for name in (None, "GRCh37")]
    assert ranked == [{"ALPHA", "BETA"}, {"BETA"}]


def test_nothing_is_loaded_under_the_wrong_ids_while_the_catalogue_is_missing(db, mirror):
    mirror |= {each.url: [TOY[each.name].encode()] for each in provided_for(9606) if each.name != "ncbi-gene"}
    assert "waiting for ncbi-gene" in db.fetch("human").failed["string"]
    assert db.sources().empty


def test_a_refusal_is_not_called_missing_and_a_wait_is_honoured(mirror, monkeypatch):
    waits = []
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=waits.append, time_ns=time.time_ns))
    mirror |= {"https://provider/busy": [429, b"content"], "https://provider/closed": [403]}
    assert (download.download("https://provider/busy").read_bytes(), waits) == (b"content", [7])
    with pytest.raises(GenesiftError, match="refused to send"):
        download.download("https://provider/closed")


def test_a_good_download_outlasts_a_bad_update_and_a_missing_prerequisite(toy, mirror, tmp_path):
    def copies(name):
        return [path.read_text() for path in tmp_path.rglob(urls[name].rpartition("/")[2])]

    urls = {each.name: each.url for each in provided_for(9606)}
    mirror |= {urls["goa"]: [TOY["goa"].encode(), 500], urls["go"]: [OBO.encode()]}
    assert "need the ontology" in toy.fetch("human", only="goa").failed["goa"]
    os.utime(next(tmp_path.rglob("*.gaf.gz")), (0, datetime(2024, 5, 6, 12).timestamp()))
    assert toy.fetch("human", only=["go", "goa"]).loaded[1].source.version == "as of 2024-05-06"

    for answer in (500, b"<html>Down for maintenance</html>"):
        mirror[urls["goa"]] = [answer]
        assert toy.fetch("human", only="goa", update=True).failed
        assert copies("goa") == [TOY["goa"]]
    mirror[urls["goa"]] = [(newer := TOY["goa"].replace("ALPHA", "BETA")).encode()]
    assert not toy.fetch("human", only="goa", update=True).failed
    assert copies("goa") == [newer]


def series_matrix(platform, table):
    lines = {
        "Sample_title": ["ko 1", "ko 2", "ko 3", "wt 1", "wt 2"],
        "Sample_geo_accession": [f"GSM{number}" for number in range(5)],
        "Sample_taxid_ch1": ["9606"] * 5,
        "Sample_platform_id": [platform] * 5,
    }
    header = "".join(
        f"!{name}\t" + "\t".join(f'"{value}"' for value in values) + "\n" for name, values in lines.items()
    )
    rows = table.rename_axis("ID_REF").add_prefix("GSM").to_csv(sep="\t")
    return f"{header}!series_matrix_table_begin\n{rows}!series_matrix_table_end\n".encode()


def test_a_platform_without_an_annotation_and_an_rna_seq_series(toy, mirror):
    geo, pages = "https://ftp.ncbi.nlm.nih.gov/geo/series/GSEnnn", "https://www.ncbi.nlm.nih.gov/geo"
    values = pd.DataFrame(
        [[10, 12, 11, 500, 520], [300, 330, 290, 310, 280], [90, 80, 85, 70, 95], [40, 45, 42, 50, 38]]
    )
    probes = [f"TC0{number}.hg.1" for number in range(4)]
    genes = zip(probes, ("ALPHA", "BETA", "GAMMA", "DELTA"), range(11, 15), strict=True)
    assigned = "".join(
        f"{probe}\tNM_1 // {name} // a gene // 1p1 // {id} /// X // --- // --- // --- // ---\n"
        for probe, name, id in genes
    )
    counts = values.set_axis(range(11, 15)).drop(columns=2).rename_axis("GeneID").add_prefix("GSM").to_csv(sep="\t")
    mirror |= {
        f"{geo}/GSE1/matrix/GSE1_series_matrix.txt.gz": [series_matrix("GPL17586", np.log2(values).set_axis(probes))],
        f"{pages}/query/acc.cgi?targ=self&acc=GPL17586&form=text&view=full": [
            f"^PLATFORM = GPL\n!platform_table_begin\nID\tgene_assignment\n{assigned}!platform_table_end\n".encode()
        ],
        f"{geo}/GSE2/matrix/GSE2_series_matrix.txt.gz": [series_matrix("GPL11154", values[:0])],
        f"{pages}/download/?type=rnaseq_counts&acc=GSE2&format=file&file=GSE2_raw_counts_GRCh38.p13_NCBI.tsv.gz": [
            gzip.compress(counts.encode())
        ],
    }
    for series, test in (("GSE1", "Cyber-T"), ("GSE2", "DESeq2")):
        ranking = toy.rank_network(expression=series, case="ko", control="wt", store=False)
        assert (ranking.table["gene"][0], ranking.run.details.tests) == ("ALPHA", (test,))
    assert "did not count, and are left out: GSM2." in " ".join(ranking.run.details.notes)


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
