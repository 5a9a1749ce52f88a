"""Each reader on a sample of its format, on that sample damaged at random, and on the real files."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from memory import EmptyGraph
from patients import HPO, HPOA
from toy import CONSTRAINT, GENES, GENOTYPES, NETWORK, OBO, POSITIONS, TABLE, TISSUES

from genesift.errors import GenesiftError
from genesift.loader import knowledge
from genesift.loader.document import Document
from genesift.loader.expression.geo import read_geo
from genesift.loader.expression.matrix import read_table
from genesift.loader.expression.results import read_results
from genesift.loader.expression.samples import Sheet
from genesift.loader.knowledge.options import Options
from genesift.loader.manifest import read_manifest
from genesift.loader.planning.planner import Planner
from genesift.model.source import Source
from genesift.model.specs import Groups

BIOGRID = "\t".join(
    f"{name} Interactor {side}" for name in ("Entrez Gene", "Official Symbol", "Organism ID") for side in "AB"
) + (
    "\tExperimental System Type\tScore\n11\t12\tALPHA\tBETA\t9606\t9606\tphysical\t88\n"
    "11\t13\tALPHA\tGAMMA\t9606\t9606\tgenetic\t-\n11\t99\tALPHA\tOther\t9606\t10090\tphysical\t-\n"
)
MITAB = (
    "entrez gene/locuslink:11|GRID:1\tentrez gene/locuslink:12"
    + "\t-" * 7
    + "\ttaxid:9606" * 2
    + "\tphysical\t-\t-\t-\n"
)
GAF = "!gaf-version: 2.2\n" + "".join(
    f"UniProtKB\tP1\t{gene}\t{qualifier}\t{term}\tPMID:1\t{evidence}\t\tP\tname\t\tprotein\ttaxon:9606\t2020\tX\t\t\n"
    for gene, qualifier, term, evidence in [
        ("ALPHA", "enables", "GO:0000009", "IDA"),
        ("BETA", "NOT|enables", "GO:0000002", "IDA"),
        ("BETA", "", "GO:0000001", "ND"),
        ("BETA", "", "GO:0000003", "IEA"),
    ]
)
SAMPLES = {
    "gene_info": ("genes", GENES, 8),
    "positions": ("positions", POSITIONS, 5),
    "BED": ("positions", "chr1\t10\t20\tALPHA\nchr1_alt\t10\t20\tBETA\n", 1),
    "GTF": ("positions", '#!build\n1\tx\tgene\t5\t9\t.\t+\t.\tgene_id "ENSG00000000011"; gene_name "ALPHA";\n', 1),
    "chip": ("ids", "Probe Set ID\tGene Symbol\tGene Title\n1_at\tALPHA\tan alpha\n2_at\t---\tnone\n", 1),
    "platform": (
        "ids",
        "^PLATFORM = GPL1\n!platform_table_begin\nID\tGene Symbol\n1_at\tBETA\n!platform_table_end\n",
        1,
    ),
    "OBO": ("go", OBO, 2),
    "GAF": ("annotations", GAF, 1),
    "gene2go": ("annotations", "9606\t11\tGO:0000002\tIDA\t-\n9606\t12\tGO:0000002\tIDA\tNOT enables\n", 1),
    "GMT": ("modules", "SET_A\tabout\tALPHA\tBETA\nSET_B\t\t11\t13\t14\n", 5),
    "disease list": ("diseases", "ALPHA\nBETA\n", 2),
    "disease table": ("diseases", "Disease,Gene\nflu,ALPHA\ncold,ALPHA\n", 2),
    "edges": ("network", NETWORK + "BETA\tALPHA\t0.1\nBETA\tBETA\t1\n", 4),
    "SIF": ("network", "ALPHA pp BETA\nBETA pp GAMMA\n", 2),
    "IID": ("network", "uniprot1\tuniprot2\tsymbol1\tsymbol2\tevidence_type\nP1\tP2\tALPHA\tBETA\texp\n", 1),
    "BioGRID": ("network", BIOGRID, 1),
    "MITAB": ("network", MITAB, 1),
    "GTEx": ("tissues", TISSUES, 3),
    "tissue table": ("tissues", "gene,liver,lung,brain\nALPHA,1.5,2,NA\nBETA,0,1,3\n", 2),
    "gnomAD 4": ("constraint", CONSTRAINT, 2),
    "gnomAD 2": (
        "constraint",
        "gene\toe_lof_upper\tpLI\tgene_id\nALPHA\t0.2\t1\tENSG00000000011\nBETA\tNA\tNA\t-\n",
        1,
    ),
    "MGI genotypes": ("mouse-phenotypes", GENOTYPES, 2),
    "MGI, a gap in the first row": ("mouse-phenotypes", GENOTYPES.replace("1234", "", 1), 2),
    "MGI homologues": (
        "mouse-phenotypes",
        "ALPHA\t11\tAlpha\tMGI:1\tMP:0005390, MP:0005371\t\nBETA\t12\tBeta\tMGI:2\t\t\n",
        2,
    ),
    "mouse GMT": (
        "mouse-phenotypes",
        "MP:0000600 liver hypoplasia\t\tALPHA\tOLD1\n\nBig Ears (MP:0000017)\t\tBETA\n",
        2,
    ),
    "HPO": ("hpo", HPO, 17),
    "phenotype.hpoa": ("phenotypes", HPOA, 17),
    "Disease Ontology": ("disease-names", OBO.replace("GO:", "DOID:"), 2),
}
SERIES = (
    '!Series_title\t"A"\n!Sample_title\t"ko 1"\t"wt 1"\n!Sample_geo_accession\t"GSM1"\t"GSM2"\n'
    '!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\n"1_at"\t1.5\tnull\n!series_matrix_table_end\n'
)
FAMILY = "^SERIES = GSE1\n" + "".join(
    f"^SAMPLE = GSM{n}\n!Sample_characteristics_ch1 = genotype: {group}\n"
    f"!sample_table_begin\nID_REF\tVALUE\n1_at\t{n}.5\n!sample_table_end\n"
    for n, group in enumerate(["ko", "wt"])
)
OTHER_READERS = [
    (TABLE, read_results),
    ("#1.2\n1\t2\nNAME\tDescription\ta\tb\nALPHA\tna\t1\t2\n", read_table),
    (SERIES, read_geo),
    (FAMILY, read_geo),
    (
        "2 2 1\n# ko wt\n0 1\n",
        lambda document: Sheet.read(document, ["a", "b"]).design(Groups(case="ko", control="wt")),
    ),
    (
        "sample,group\na,ko\nb,wt\n",
        lambda document: Sheet.read(document, ["a", "b"]).design(Groups(case="ko", control="wt")),
    ),
    ("gene\tfile\tstat_threshold\nALPHA\ta.tsv\t1.3\n", read_manifest),
]


def plan(planner, kind, document, species=None):
    rows = knowledge.read(kind, document, Options("name"))
    taxon = planner.species_of(document.name, kind, rows, species)
    return planner.plan(Source(document.sha256, "name", kind, taxon, document.name, ""), rows, None)


def toy_planner():
    planner = Planner([], EmptyGraph())
    plan(planner, "genes", Document.of_text("genes", GENES + "\n"))
    plan(planner, "go", Document.of_text("go", OBO))
    plan(planner, "hpo", Document.of_text("hpo", HPO))
    return planner


@st.composite
def damaged(draw, text):
    pieces = st.sampled_from([*'\t\n,; "|#!-.:0é²\\', "NA", "1e999", "9" * 25, "///", "gene", "[Term]\n", ""])
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(pieces) + text[start + draw(st.sampled_from([0, 1, 5, 40, 1000])) :]
    return Document.of_text("damaged", text)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_keeps_the_right_rows(name):
    kind, text, kept = SAMPLES[name]
    assert plan(toy_planner(), kind, Document.of_text(name, text)).source.rows == kept


def test_biogrid_scores_are_no_weights_and_string_scores_are_scaled():
    string = "protein1 protein2 combined_score\n9606.ALPHA 9606.BETA 150\n9606.BETA 9606.ALPHA 900\n"
    changes = [plan(toy_planner(), "network", Document.of_text("", text)) for text in (BIOGRID, string)]
    weights = [links["weight"] for change in changes for links in change.links.values()]
    assert [each.tolist() for each in weights] == [[1], [0.9]]


def test_geo_files_bring_their_groups():
    assert read_geo(Document.of_text("", SERIES)).fields["title without replicate"].tolist() == ["ko", "wt"]
    family = read_geo(Document.of_text("", FAMILY))
    assert (family.fields["genotype"].tolist(), family.values.tolist()) == (["ko", "wt"], [[0.5, 1.5]])


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=12)
@given(st.data())
def test_damaged_knowledge_gives_a_result_or_a_clear_error(name, data):
    kind, text, _ = SAMPLES[name]
    with contextlib.suppress(GenesiftError):
        assert plan(toy_planner(), kind, data.draw(damaged(text))).source.rows > 0


@pytest.mark.parametrize(("text", "read"), OTHER_READERS)
@given(st.data())
def test_damaged_expression_gives_a_result_or_a_clear_error(text, read, data):
    assert read(Document.of_text("whole", text))
    with contextlib.suppress(GenesiftError):
        assert read(data.draw(damaged(text)))


def test_every_real_knowledge_file_loads(data):
    patterns = {
        "genes": ["genes/*gene_info*", "genes/hgnc*"],
        "positions": ["genes/*positions*"],
        "ids": ["string/*info*", "string/*to_gene*", "string/*aliases*", "genes/*uniprot*"],
        "orthologues": ["genes/HOM*", "genes/biomart*"],
        "go": ["go/*.obo.gz"],
        "annotations": ["go/gene2go*", "go/*.gaf.gz"],
        "modules": ["msigdb/*"],
        "diseases": ["disease/[bcdin]*", "disease/hpo.genes*", "disease/*DataS2*"],
        "network": ["string/*links*", "string/[hmw]*", "biogrid/*", "i2d/*", "disease/*DataS1*"],
    }
    planner, loaded = Planner([], EmptyGraph()), {}
    for kind, globs in patterns.items():
        for file in (file for glob in globs for file in sorted((data / "knowledge").glob(glob))):
            loaded[file.name] = plan(planner, kind, Document.of(file)).source
    everything = {file.name for file in (data / "knowledge").glob("*/*")}
    assert everything - loaded.keys() == {"hpo.disease_names.tsv.gz"}
    assert loaded["human.string_v11.0.edges.tsv.gz"].rows == 552_374
    assert loaded["9606.protein.links.converted.txt.gz"].rows == 550_772
    assert loaded["go-basic.obo.gz"].rows == 47_261 - 3_472
    for name, source in loaded.items():
        if "mouse" in name.lower() or ".Mm." in name:
            assert source.species == 10090, name
