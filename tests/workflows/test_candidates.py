"""Lists with regions, loci and annotated VCFs, for each way of ranking."""

import gzip

import numpy as np
import pandas as pd
import pytest
from experiment import truth

from genesift.errors import GenesiftError
from genesift.workflows.administer.demo import EXAMPLE

KNOWN = EXAMPLE / "breast_carcinoma.genes.txt"
IN_TP53, IN_BRCA1 = 7_676_000, 43_100_000
HEADER = "##fileformat=VCFv4.2\n{}\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
VEP = HEADER.format(
    '##INFO=<ID=CSQ,Number=.,Type=String,Description="Consequence annotations from Ensembl VEP. '
    'Format: Allele|Consequence|IMPACT|SYMBOL|Gene">'
)
SNPEFF = HEADER.format(
    "##INFO=<ID=ANN,Number=.,Type=String,Description=\"Functional annotations: 'Allele | Annotation | "
    "Annotation_Impact | Gene_Name | Gene_ID | ERRORS / WARNINGS / INFO' \">"
)
VARIANTS = [
    ("PASS", "A|missense_variant|MODERATE|TP53|ENSG00000141510,A|upstream_gene_variant|MODIFIER|WRAP53|"),
    (".", "A|stop_gained&splice_region_variant|HIGH|PAX6|"),
    ("PASS", "A|upstream_gene_variant|MODIFIER|MYC|4609"),
    ("LowQual", "A|missense_variant|MODERATE|EGFR|"),
    ("PASS", "A|intergenic_region|MODIFIER|KRAS-LMNTD1|"),
]


@pytest.fixture(params=["network", "modules", "genes"])
def any_rank(request, in_memory):
    evidence = {"known": KNOWN} if request.param == "modules" else {"table": truth()}
    return lambda **options: getattr(in_memory, f"rank_{request.param}")(store=False, **evidence, **options)


def vcf(header, key):
    return header + "".join(f"1\t5\t.\tG\tA\t9\t{passed}\tDP=3;{key}={genes}\n" for passed, genes in VARIANTS)


def test_a_list_with_regions_is_the_listed_genes_that_lie_there(any_rank):
    ranking = any_rank(candidates=["TP53", "BRCA1", "PAX6", "MYC"], region=["17", "11p13"])
    assert set(ranking.table["gene"]) == {"TP53", "BRCA1", "PAX6"}
    assert "MYC" in ranking.unmatched["id"].tolist()
    with pytest.raises(GenesiftError, match="None of the 1 candidates lies in 17"):
        any_rank(candidates=["MYC"], region="17")


@pytest.mark.parametrize("text", [vcf(VEP, "CSQ"), gzip.compress(vcf(SNPEFF, "ANN").encode())], ids=["VEP", "SnpEff"])
def test_a_vcf_gives_the_genes_of_its_passing_variants(rank, write, text):
    ranking = rank(truth(), candidates=write(text, "exome.vcf"))
    assert set(ranking.table["gene"]) == {"TP53", "PAX6", "MYC"}
    assert "3 of 5 variants; did not pass FILTER: 1; in no gene: 1." in " ".join(ranking.run.details.notes)


def test_each_locus_has_its_own_ranks_and_probabilities(any_rank, write):
    bed = write("chr17\t7500000\t7700000\tfirst\nchr17\t7660000\t7900000\tsecond\nchr1\t1\t5\tempty\n", "loci.bed")
    ranking = any_rank(loci=bed)
    table = ranking.table
    assert sorted(table["locus"][table["gene"] == "TP53"]) == ["first", "second"]
    for _, locus in table.groupby("locus"):
        assert locus["locus_rank"].tolist() == list(range(1, len(locus) + 1))
        assert locus["probability"].sum() == pytest.approx(1)
    assert ranking.top()["locus_rank"].tolist() == [1, 2, 3] * 2
    assert "Loci without a gene: 1 (empty)." in ranking.run.details.notes


@pytest.mark.parametrize(
    "text",
    [
        f"SNP\tCHR\tBP\tP\nrs1\t17\t{IN_TP53}\t1e-9\nrs2\t17\t{IN_BRCA1}\t1e-12\n",
        f"chr17\t{IN_TP53 - 1}\t{IN_TP53}\trs1\nchr17\t{IN_BRCA1 - 1}\t{IN_BRCA1}\trs2\n",
        f"17 {IN_TP53} rs1\n17 {IN_BRCA1} rs2\n",
        f"chr17:{IN_TP53}\nchr17:{IN_BRCA1}\n",
        f"variant_id,gene\nchr17_{IN_TP53}_G_A_b38,X\n17:{IN_BRCA1}:C:T,Y\n",
    ],
)
def test_distance_alone_gives_the_nearest_gene_its_measured_share(rank, write, text):
    table = rank(truth(), loci=write(text), window="250kb").table
    assert table["distance"].max() <= 250_000
    np.testing.assert_allclose(table.filter(like="part_").sum(axis=1), table["score"])
    shares = np.exp(table["part_distance"]) / table.groupby("locus")["gene"].transform("size")
    assert dict(zip(table["gene"][shares > 0.5], shares[shares > 0.5].round(6), strict=True)) == {
        "TP53": 0.55,
        "BRCA1": 0.55,
    }


def test_a_method_without_log_odds_only_shows_the_distance(rank):
    table = rank(truth(), loci=pd.DataFrame({"chr": [17], "pos": [IN_TP53]}), method="heat").table
    assert "distance" in table
    assert "part_distance" not in table


@pytest.mark.parametrize(
    ("option", "text", "more", "message"),
    [
        ("loci", "rs1\nrs2\n", {}, "An rs id is not enough"),
        ("loci", "17\t1\t9000000\n", {"window": 1000}, "positions only"),
        ("loci", "chr\tpos\n17\t\n", {}, "line 2: a position needs"),
        ("loci", "chr17:5\n", {"window": "1.5"}, "`window` must be a distance"),
        ("loci", "chr17:5\n", {"region": "17"}, "only one of"),
        ("candidates", vcf(HEADER.format("##x"), "CSQ"), {}, "Annotate it with VEP or SnpEff"),
        ("candidates", VEP + "1\t5\t.\tG\tA\t9\tq10\tCSQ=A|x|y|TP53|\n", {}, "no passing variant"),
    ],
)
def test_refusals(rank, write, option, text, more, message):
    with pytest.raises(GenesiftError, match=message):
        rank(truth(), **{option: write(text)}, **more)


def test_a_gene_in_two_loci_is_stored_once_and_every_output_works(example, tmp_path):
    loci = pd.DataFrame({"chr": [17, 17], "pos": [IN_TP53, IN_TP53 + 50_000]})
    for _ in range(2):
        ranking = example.rank_modules(known=KNOWN, loci=loci, name="gwas")
    query = "MATCH (:Run {name: 'gwas'})-[ranked:RANKED]->(:Gene {symbol: 'TP53'}) RETURN ranked.locus_rank"
    assert example.query(query).to_numpy().tolist() == [[1]]
    assert f"number 1 in the locus 17:{IN_TP53}, 0 bases" in repr(example.explain("TP53", ranking))
    for out in (example.report(tmp_path / "r.html"), example.export(tmp_path / "r.graphml")):
        assert "TP53" in out.read_text(encoding="utf-8")
