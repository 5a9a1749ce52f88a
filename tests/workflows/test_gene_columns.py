"""Whichever columns a file has, and in whichever order, each value stays on its gene."""

import numpy as np
import pandas as pd
import pytest
from experiment import GROUPS, catalogue, counts, expected, measured, truth
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from genesift.errors import GenesiftError

GENES = truth()
VALUES = GENES[["mean", "log2fc", "pvalue"]].set_axis(["baseMean", "log2FoldChange", "pvalue"], axis=1)
ROW_NUMBERS = np.random.default_rng(1).permutation(15_000)[: len(GENES)] + 1
LENGTHS = np.random.default_rng(2).integers(300, 9000, len(GENES)).astype(str)
SPELLINGS = {
    "symbol": GENES["symbol"],
    "Entrez": GENES["entrez"],
    "Entrez as floats": GENES["entrez"].astype(float),
    "Ensembl": GENES["ensembl"] + ".7",
    "Ensembl_symbol": GENES["ensembl"] + ".7_" + GENES["symbol"],
    "symbol_Ensembl": GENES["symbol"] + "_" + GENES["ensembl"],
    "symbol (Entrez)": GENES["symbol"] + " (" + GENES["entrez"].astype(str) + ")",
    "symbol|Entrez": GENES["symbol"] + "|" + GENES["entrez"].astype(str),
    "symbol|length": GENES["symbol"] + "|" + LENGTHS,
    "GENCODE": "ENST00000600000.2|" + GENES["ensembl"] + ".4|-|-|X-201|" + GENES["symbol"] + "|" + LENGTHS + "|ncRNA|",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("heading", ["gene", "whatever"])
def test_ids_win_over_row_numbers_under_any_heading(rank, write, spelling, heading):
    table = VALUES.assign(**{heading: SPELLINGS[spelling], "ID": ROW_NUMBERS[::-1]}).set_axis(ROW_NUMBERS)
    for source in (table, write(table.to_csv())):
        ranking = rank(source)
        assert measured(ranking) == expected(GENES)
        assert f"took the genes from '{heading}'" in " ".join(ranking.run.details.notes)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_sorting_filtering_numbering_and_reordering_move_no_value(rank, write, data):
    random = np.random.default_rng(data.draw(st.integers(0, 2**16)))
    kinds = data.draw(st.lists(st.sampled_from(list(SPELLINGS)), min_size=1, max_size=3, unique=True))
    headings = data.draw(st.permutations(["gene", "ID", "Row.names", "names", "feature", "x"]))
    table = VALUES.assign(**{heading: SPELLINGS[kind] for heading, kind in zip(headings, kinds, strict=False)})
    extras = {
        "chr": random.integers(1, 23, len(table)),
        "module": random.integers(0, 9, len(table)),
        "No.": np.arange(len(table)) + 1,
        "reads": random.integers(1, 30_000, len(table)),
        "change": np.where(GENES["log2fc"] > 0, "up", "down"),
    }
    table = table.assign(**{name: extras[name] for name in data.draw(st.sets(st.sampled_from(list(extras))))})
    table.index = data.draw(st.sampled_from([table.index, table.index + 1, pd.Index(ROW_NUMBERS)]))
    rows = random.permutation(len(table))[: data.draw(st.sampled_from([3, 10, 40, 300]))]
    if data.draw(st.booleans()):
        rows = rows[np.argsort(GENES["pvalue"].to_numpy()[rows])]
    table = table.iloc[rows, random.permutation(table.shape[1])]
    source = data.draw(st.sampled_from([table, write(table.to_csv()), write(table.to_csv(sep="\t", index=False), "t")]))
    try:
        found = measured(rank(source))
    except GenesiftError as error:
        # A few bare numbers beside other numbers may fairly be refused.
        assert len(rows) <= 40 and all(kind.startswith("Entrez") for kind in kinds), error
    else:
        assert found == expected(GENES.iloc[rows])


def test_an_unnamed_index_is_entrez_ids_or_row_numbers(rank):
    for rows in (3, 300):
        assert measured(rank(VALUES.set_axis(GENES["entrez"].to_numpy())[:rows])) == expected(GENES[:rows])
    for numbers in (ROW_NUMBERS, np.arange(300)[::-1]):
        with pytest.raises(GenesiftError, match=r"no column holds genes.*count rows"):
            rank(VALUES.set_axis(numbers))
    with pytest.raises(GenesiftError, match="no column holds gene ids"):
        rank(VALUES)


def test_the_lowest_entrez_ids_in_order_are_genes(rank):
    genes = catalogue().sort_values("entrez")[:300].reset_index(drop=True).assign(log2fc=GENES["log2fc"])
    assert measured(rank(VALUES.set_axis(genes["entrez"].to_numpy()))) == expected(genes)


@pytest.mark.parametrize("rows", [4, 300])
@pytest.mark.parametrize(
    ("name", "cause"),
    [("{}_s_at", "These are probes"), ("ENST{:011}", "These are transcripts"), ("well{}", "need a map")],
)
def test_row_numbers_do_not_stand_in_for_unknown_ids(rank, rows, name, cause):
    table = VALUES.assign(feature=list(map(name.format, range(300))), marker="CD4").set_axis(GENES.index + 9)
    with pytest.raises(GenesiftError, match=f"only 0 of {rows} ids in 'feature'.*{cause}"):
        rank(table[:rows])


def test_up_is_not_taken_for_the_gene_of_that_name(rank):
    with pytest.raises(GenesiftError, match="'change' only sorts the rows into groups"):
        rank(VALUES.assign(change=np.where(GENES["log2fc"] > 0, "up", "down")))


def test_naming_a_column_does_not_make_row_numbers_genes(rank):
    with pytest.raises(GenesiftError, match="no column holds genes"):
        rank(VALUES.assign(n=ROW_NUMBERS, gene=GENES["symbol"]), gene_column="n")


@pytest.mark.parametrize("other", ["symbol", "entrez", "ensembl"])
def test_two_columns_that_disagree_are_refused(rank, other):
    table = VALUES.assign(gene=GENES["symbol"], target=np.roll(GENES[other], 1))
    with pytest.raises(GenesiftError, match="'gene' and 'target' both hold genes, and disagree in 300 of 300"):
        rank(table)
    assert measured(rank(table, gene_column=4)) == expected(GENES)


def test_a_second_column_fills_gaps_and_a_rare_difference_is_counted(rank):
    symbols = GENES["symbol"].where(GENES.index != 20, "TP53")
    ranking = rank(VALUES.assign(name=symbols, id=GENES["ensembl"].where(GENES.index > 9)))
    assert measured(ranking) == expected(GENES)
    assert "'name' names another gene, and is overruled: 1." in " ".join(ranking.run.details.notes)


@pytest.mark.parametrize(
    "text", ['"","x"\n"1","TP53"\n"2","MYC"\n', "1,TP53\n2,MYC\n", ",0\n0,7157\n1,4609\n", "7157\n4609\n"]
)
def test_numbered_lists(in_memory, rank, write, text):
    table = VALUES.assign(gene=GENES["symbol"])
    assert set(rank(table, candidates=write(text)).table["gene"]) == {"TP53", "MYC"}
    known = in_memory.rank_modules(known=write(text), store=False).table
    assert set(known["gene"][known["known"]]) == {"TP53", "MYC"}


def test_reference_files_with_row_numbers(toy, write):
    toy.load("diseases", write('"","x"\n"11","GAMMA"\n"12","DELTA"\n'), name="flu")
    toy.load("diseases", write(",gene_id,disease\n11,13,cold\n12,14,cold\n"), name="table")
    toy.load("network", write('"","V1","V2"\n"11","GAMMA","LONER"\n"12","DELTA","LONER"\n'), name="numbered")
    linked = "MATCH (gene:Gene)-[r]->() WHERE r:ASSOCIATED_WITH OR r.network = 'numbered' RETURN gene.symbol AS gene"
    assert sorted(toy.query(linked)["gene"]) == ["DELTA"] * 3 + ["GAMMA"] * 3


@pytest.mark.parametrize("spelling", ["symbol", "Entrez", "Ensembl_symbol", "GENCODE"])
def test_matrices_follow_the_same_rule(in_memory, rank, write, spelling):
    clean = measured(rank(expression=counts(GENES).set_axis(GENES["symbol"]), **GROUPS))
    numbered = counts(GENES).assign(which=SPELLINGS[spelling]).set_axis(ROW_NUMBERS)[::-1]
    unnamed = counts(GENES).set_axis(SPELLINGS[spelling].to_numpy())
    padded = ",".join(unnamed.columns) + ",\n" + unnamed.to_csv(header=False)
    for matrix in (numbered, write(numbered.to_csv()), unnamed, write(padded, "padded.csv")):
        assert measured(rank(expression=matrix, **GROUPS)) == pytest.approx(clean, abs=1e-4)
    assert measured(rank(in_memory.differential(numbered, **GROUPS))) == pytest.approx(clean, abs=1e-4)


def test_between_duplicate_rows_the_order_decides_nothing(rank):
    table = pd.DataFrame({"gene": [*GENES["symbol"], *GENES["symbol"]], "logFC": [*GENES["log2fc"], *-GENES["log2fc"]]})
    assert measured(rank(table)) == measured(rank(table[::-1]))
