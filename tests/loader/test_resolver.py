import pandas as pd
import pytest
from toy import GENES

from genesift.errors import GenesiftError
from genesift.genes.catalogue import Catalogue, GeneTable
from genesift.genes.matching import check_species, choose_species
from genesift.loader import knowledge
from genesift.loader.document import Document
from genesift.loader.knowledge.options import Options

HGNC = 'hgnc_id\tsymbol\tprev_symbol\tentrez_id\tuniprot_ids\nHGNC:3\tGAMMA2\tSHARED\t13\t"P00013|Q00013"\n'


def catalogue(*files):
    tables = [
        GeneTable(
            str(number), f"GPL{number}", kind, knowledge.read(kind, Document.of_text("", text), Options("")).frame
        )
        for number, (kind, text) in enumerate([("genes", GENES), *files])
    ]
    listing = tuple(table for table in tables if table.kind == "genes")
    return Catalogue.listed_by(9606, listing).with_tables(tuple(tables))


def resolved(known, **columns):
    matches = known.resolver.resolve(pd.DataFrame(columns))
    return [
        known.genes["symbol"].iloc[gene] if gene >= 0 else how
        for gene, how in zip(matches.gene, matches.how, strict=True)
    ]


@pytest.mark.parametrize(
    ("text", "gene"),
    [
        *((text, "ALPHA") for text in ["ALPHA", "alpha", "OLD1", "11", "11.0", "1.1e+01", "NCBIGene:11", "9606:11"]),
        *((text, "BETA") for text in ["ENSG00000000012.7", "WRONG|12", "ALPHA|12", "BETA///12", "'BETA"]),
        *((text, "SEPTIN2") for text in ["2-Sep", "Sep-02", "02.Sep", "2021-09-02 00:00:00"]),
        *((text, "ambiguous id") for text in ["SHARED", "ALPHA///BETA", "1-Mar"]),
        ("NOTHING", "unknown id"),
        (None, "no gene id"),
    ],
)
def test_ids(text, gene):
    assert resolved(catalogue(), id=[text]) == [gene]


def test_a_later_catalogue_renames_and_its_retired_symbols_beat_aliases():
    assert resolved(catalogue(("genes", HGNC)), id=["GAMMA", "SHARED", "Q00013-2", "HGNC:3"]) == ["GAMMA2"] * 4


def test_string_ids_go_through_a_map():
    known = catalogue(("ids", "#string_protein_id\tpreferred_name\n9606.ENSP01\tDELTA\n"))
    assert resolved(known, id=["9606.ENSP01", "ENSP01"]) == ["DELTA", "DELTA"]


def test_numbered_probes_are_not_taken_for_entrez_ids():
    known = catalogue(("ids", "probe_id\tsymbol\n11\tDELTA\n501\tBETA\n502\tGAMMA\n"))
    assert resolved(known, id=["11", "501", "502"]) == ["DELTA", "BETA", "GAMMA"]
    assert resolved(known, id=["11", "12", "13"]) == ["ALPHA", "BETA", "GAMMA"]
    assert not known.resolver.for_platform("GPL9").resolve_column(pd.Series(["11", "501"])).found.any()


def test_an_id_column_that_contradicts_the_symbols_is_ignored():
    assert resolved(catalogue(), id=["11", "12", "13"], symbol=["DELTA", "LONER", None]) == [
        "DELTA",
        "LONER",
        "no gene id",
    ]


def test_mouse_symbols_are_not_matched_to_human_genes_by_ignoring_case():
    known = catalogue()
    with pytest.raises(GenesiftError, match="spelt as in mouse"):
        choose_species("f", pd.DataFrame({"id": ["Alpha", "Beta"]}), [9606], lambda _: known.resolver)
    with pytest.raises(GenesiftError, match="are mouse, not human"):
        check_species("f", pd.DataFrame({"id": ["ALPHA", "TRP53", "ZFP462", "GM12345"]}), 9606)
