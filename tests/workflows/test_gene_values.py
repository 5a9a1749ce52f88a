"""Tissues, constraint and mouse phenotypes in the graph."""

import numpy as np
import pytest
from toy import CONSTRAINT, GENES, GENOTYPES, HOMOLOGY, NETWORK, TISSUES

from genesift.errors import GenesiftError


def loeuf(db):
    return dict(db.query("MATCH (gene:Gene) WHERE gene.loeuf IS NOT NULL RETURN gene.id, gene.loeuf").to_numpy())


def test_loeuf_follows_its_sources_and_its_genes_and_a_value_set_by_hand_stays(db, write):
    db.load("network", write(NETWORK, "toy.txt"), species="human")
    assert db.load("constraint", write(CONSTRAINT, "gnomad.tsv")).kept == 2
    assert loeuf(db) == {"9606:ALPHA": 0.25, "9606:BETA": 1.25}
    db.load("genes", write(GENES, "genes.txt"))
    assert loeuf(db) == {"9606:11": 0.25, "9606:12": 1.25}
    db.query("MATCH (gene:Gene {symbol: 'BETA'}) SET gene.loeuf = 0.7", write=True)
    db.load("constraint", write("symbol;LOEUF\nALPHA;0,5\nBETA;1,5\nDELTA;1,1\n", "own.csv"))
    assert loeuf(db) == {"9606:11": 0.5, "9606:12": 0.7, "9606:14": 1.1}
    db.remove_source("own")
    assert loeuf(db) == {"9606:11": 0.25, "9606:12": 0.7}


def test_gtex_is_kept_on_a_log_scale_and_mouse_genes_never_go_by_an_alias(toy, write):
    tissues = toy.load("tissues", write(TISSUES, "gtex.gct")).source
    np.testing.assert_allclose(toy.pulled().gene_values(tissues)[:3], [[8, 0, 1], [0, 6, 2], [3, 3, 3]])
    names = write('MP:0000600\tliver hypoplasia\tA "small" liver.\n', "VOC.rpt")
    mouse = toy.load("mouse-phenotypes", write(GENOTYPES, "MGI_GenePheno.rpt"), names=names)
    assert sorted(mouse.dropped["reason"]) == ["several genes, or a transgene", "unknown id"]
    links = toy.query("MATCH (gene)-[:HAS_MOUSE_PHENOTYPE]->(term) RETURN gene.symbol, term.name, term.accession")
    assert sorted(links.to_numpy().tolist()) == [
        ["ALPHA", "liver hypoplasia", "MP:0000600"],
        ["BETA", "MP:0000017", "MP:0000017"],
    ]
    assert "tissues" in toy.rank_modules(known=["ALPHA"]).table


def test_a_mouse_gene_goes_to_its_orthologue_and_not_to_its_namesake(toy, write, tmp_path):
    symbols = ["Alpha", "TRPALPHA", "Beta", "Beta2", "Loner", "Gamma", "Septin2"]
    file = write("".join(f"MP:000000{at} of {symbol}\t\t{symbol}\n" for at, symbol in enumerate(symbols)), "mgi.gmt")
    backwards = "".join(";".join(line.split("\t")[::-1]) + "\n" for line in HOMOLOGY.splitlines())
    homology = write(backwards, "HOM_MouseHumanSequence.csv")
    with pytest.raises(GenesiftError, match="to human genes"):
        toy.load("mouse-phenotypes", file, homology=homology, species="mouse")
    with pytest.raises(GenesiftError, match="taxon ids"):
        toy.load("mouse-phenotypes", file, homology=write(NETWORK, "pairs.txt"))
    dropped = toy.load("mouse-phenotypes", file, homology=homology).dropped
    assert dropped["gene.symbol"].tolist() == ["Beta2", "Loner", "Gamma"]
    assert set(dropped["reason"]) == {"no human orthologue, or several"}
    links = toy.query("MATCH (gene)-[:HAS_MOUSE_PHENOTYPE]->(term) RETURN term.name, gene.symbol")
    assert dict(links.to_numpy()) == {
        "of Alpha": "DELTA",
        "of TRPALPHA": "ALPHA",
        "of Beta": "BETA",
        "of Septin2": "SEPTIN2",
    }
    toy.rank_modules(known=["ALPHA"])
    toy.report(out=tmp_path / "report.html")
    assert "(version not recorded, given to human genes by" in (tmp_path / "report.html").read_text(encoding="utf-8")
