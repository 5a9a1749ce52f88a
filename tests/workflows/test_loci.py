"""Regions, bands and assemblies."""

import logging
from functools import partial

import pandas as pd
import pytest
from experiment import truth

from genesift.errors import GenesiftError
from genesift.workflows.administer.demo import EXAMPLE

TABLE = truth(3000)[["symbol", "log2fc", "pvalue"]]
# From Ensembl's GRCh37 annotation.
GRCH37 = (
    "symbol,chromosome,start,end\nHNF1B,17,36046435,36105237\nBRCA1,17,41196312,41277500\nMYC,8,128747680,128753674\n"
)


@pytest.fixture
def genes(rank):
    return lambda **options: set(rank(TABLE, **options).table["gene"])


def test_regions_add_up(example, cli, genes, write):
    first, second = genes(region="11:31Mb-32Mb"), genes(region="10:112Mb-113Mb")
    assert "PAX6" in first - second
    assert "TCF7L2" in second - first
    regions = ["--region", "11:31Mb-32Mb", "--region", "chr10 112000000 113,000,000"]
    outcome = cli("rank", "network", "--table", write(TABLE.to_csv()), *regions, "--no-store", "--top", 99)
    assert set(outcome.table["gene"]) == first | second
    assert "on GRCh38" in outcome.notes


@pytest.mark.parametrize(
    ("band", "inside", "outside"),
    [
        ("22q11.21", "TBX1 COMT", "BCR"),
        ("22q11.2", "TBX1 BCR", "NF2"),
        ("11p13-p15", "PAX6 WT1 HBB INS", "EXT2"),
        ("chr11p15.5-11p13", "PAX6 INS", "EXT2"),
        ("11p15.4p15.5", "HBB INS", "PAX6"),
        ("Xq28", "MECP2 F8", "FMR1"),
        ("4pter-p16.3", "NSD2 HTT", "MSX1"),
        ("17p", "TP53", "BRCA1"),
    ],
)
def test_bands(genes, band, inside, outside):
    found = genes(region=band)
    assert set(inside.split()) <= found
    assert outside not in found


def test_bands_agree_with_ncbis_map_locations(real, data):
    located = pd.read_csv(data / "knowledge/genes/Homo_sapiens.gene_info.gz", sep="\t").query(
        "type_of_gene == 'protein-coding'"
    )
    for band in ("22q11.21", "17q12", "1p36.33"):
        found = set(real.rank_network(TABLE, region=band, store=False).table["gene"])
        assert located.query("map_location == @band")["Symbol"].isin(found).mean() > 0.85


@pytest.mark.parametrize(
    "text",
    [
        "chr11\t31000000\t32000000\nchr10\t112000000\t113000000\n",
        'track name="my loci"\n11 31000000 32000000 MYC 0 +\n10 112000000 113000000 TP53 0 -\n',
        "Chr,Start,End\n11,31000000,32000000\n10,112000000,113000000\n",
        "chr11:31000000-32000000\n10:112Mb-113Mb\n",
    ],
)
@pytest.mark.parametrize("option", ["region", "candidates"])
def test_files_of_regions(genes, write, text, option):
    assert genes(**{option: write(text)}) == genes(region=["11:31Mb-32Mb", "10:112Mb-113Mb"])


def test_bed_counts_from_zero_and_leaves_out_its_end(genes, write):
    foxa2 = pd.read_csv(EXAMPLE / "positions.tsv.gz", sep="\t").set_index("symbol").loc["FOXA2"]
    for start, end, is_in in [(-1, 0, True), (-2, -1, False)]:
        bed = f"chr20\t{foxa2['start'] + start}\t{foxa2['start'] + end}\nchr11\t31000000\t32000000\n"
        assert ("FOXA2" in genes(candidates=write(bed))) == is_in


def test_each_assembly_keeps_its_positions(example, write, caplog):
    caplog.set_level(logging.INFO, "genesift")
    rank = partial(example.rank_network, store=False)
    deletion = "chr17 34817422 36243028"
    with pytest.raises(GenesiftError, match="positions are on GRCh38, not on GRCh37"):
        rank(TABLE, region=deletion, assembly="hg19")
    with pytest.raises(GenesiftError, match="lie where they do on GRCh37, not on GRCh38"):
        example.load("positions", write(GRCH37), assembly="hg38")
    assert example.load("positions", write(GRCH37), name="older").source.version == "GRCh37"
    try:
        default = rank(TABLE, region=deletion)
        assert "HNF1B" not in set(default.table["gene"])
        assert "on GRCh38." in " ".join(default.run.details.notes)
        assert "If the coordinates are on GRCh37, add `assembly='GRCh37'`" in caplog.text
        bed = write("track name=x db=hg19\nchr17\t34817421\t36243028\n")
        for options in (
            {"region": deletion, "assembly": "hg19"},
            {"region": "17q12", "assembly": "GRCh37"},
            {"region": bed},
        ):
            table = rank(TABLE, **options).table
            assert table[["gene", "start", "assembly"]].to_numpy().tolist() == [["HNF1B", 36_046_435, "GRCh37"]]
    finally:
        example.remove_source("older")


@pytest.mark.parametrize(
    ("region", "message"),
    [
        ("22q99", "no band q99"),
        ("loci.bed", "no such file"),
        ("33:1-2Mb", "no such chromosome"),
        ("a b", "lies in|neither"),
    ],
)
def test_bad_regions(rank, region, message):
    with pytest.raises(GenesiftError, match=message):
        rank(TABLE, region=["11p13", region])
