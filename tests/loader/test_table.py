import bz2
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
import xlwt

from genesift.errors import GenesiftError
from genesift.genes.region import Region
from genesift.loader import document
from genesift.loader.document import Document
from genesift.loader.expression.column_groups import Columns
from genesift.loader.expression.results import read_results
from genesift.loader.gene_list import genes_in
from genesift.loader.limits import Limit
from genesift.loader.table import Table

CLEAN = "gene\tlog2fc\tpvalue\nTP53\t-1.5\t0.001\nEGFR\t2.25\tNA\nMYC\t0.125\t0.5\n"


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def workbook():
    buffer = io.BytesIO()
    pd.read_csv(io.StringIO(CLEAN), sep="\t").to_excel(buffer, index=False, startrow=2)
    return buffer.getvalue()


AS_SAVED = {
    "commas": CLEAN.replace("\t", ","),
    "semicolons and decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(".", ","),
    "aligned with spaces": CLEAN.replace("\t", "   "),
    "byte order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.rstrip(),
    "title": "Knockout against control, day 6\n\n" + CLEAN,
    "padded title": "Results,,\nExported: today,,\n,,\n" + CLEAN.replace("\t", ","),
    "empty rows": "\n" + CLEAN.replace("\nEGFR", "\n\n\t\t\nEGFR") + "\n\n",
    "comments": "# made by limma\n" + CLEAN.replace("\nMYC", "\n# a remark\nMYC"),
    "commented header": "#" + CLEAN,
    "stray spaces": CLEAN.replace("\t", " \t ").replace("\n", " \n"),
    "other names": CLEAN.replace("gene\tlog2fc\tpvalue", "Gene Symbol\tLOG2 Fold Change\tP-Value"),
    "quoted": '"' + CLEAN.replace("\t", '","').replace("\n", '"\n"')[:-1],
    "trailing separator": CLEAN.replace("\n", "\t\n"),
    "R row names": CLEAN.removeprefix("gene\t"),
    "R row names and a trailing separator": CLEAN.removeprefix("gene\t").replace("\n", "\t\n"),
    "a header of two rows": "Ids\t\tTests\n" + CLEAN,
    "typographic minus": CLEAN.replace("-", "−"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "zip": zipped(readme="hello", table=CLEAN),
    "xlsx": workbook(),
    "spreadsheet errors": CLEAN.replace("NA", "#DIV/0!"),
    "R row names, saved again by a spreadsheet": CLEAN.removeprefix("gene\t")
    .replace("pvalue", "pvalue\t")
    .replace("NA", "#N/A"),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_reads_the_same_however_it_was_saved(write, form):
    results = read_results(Document.of(write(AS_SAVED[form])))
    assert results.ids.columns.iloc[:, 0].tolist() == ["TP53", "EGFR", "MYC"]
    np.testing.assert_array_equal(results.values["log2fc"], [-1.5, 2.25, 0.125])
    np.testing.assert_array_equal(results.values["pvalue"], [0.001, np.nan, 0.5])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("gene\tlog2fc\n", "no rows"),
        ("<!DOCTYPE html><p>Not found", "web page"),
        (CLEAN.replace("2.25", "high"), "line 3: 'high' in log2fc is not a number"),
        ("\n\n" + CLEAN.replace("0.5", "5"), "line 6: 5 in pvalue is not a p-value"),
        (CLEAN[:-7], "line 4: the file ends after 2 of this row's 3 cells"),
        (CLEAN.replace("\tNA", "") + CLEAN[19:], "line 3: the row has 2 of 3 cells"),
        (CLEAN + "KRAS\t1\t0.1\t7\n", "line 5: the row has 4 cells"),
        (CLEAN.replace("0.001", '"0.001'), "line 2: a quote opens here"),
        ("gene\tlog2fc\nTP53\t1,250\nMYC\t2\n", "line 2: '1,250' .* decimal comma or a thousands separator"),
        ("gene\tlogFC.a\tlogFC.b\nTP53\t1\t2\n", "2 contrasts: a, b. Choose with `contrast`"),
        ("gene\ts1\ts2\nTP53\t1\t2\n", "give a matrix of samples to `expression`"),
        (gzip.compress(CLEAN.encode())[:-12], "truncated or damaged"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (zipped(one=CLEAN, two=CLEAN), "holds 2 data files"),
    ],
)
def test_a_bad_table_is_refused_with_the_place_and_the_cause(write, content, message):
    with pytest.raises(GenesiftError, match=f"file.txt.*{message}"):
        read_results(Document.of(write(content)))


def test_an_option_settles_which_column(write):
    file = write("gene\tlogFC.a\tlogFC.b\nTP53\t1\t2\n")
    assert read_results(Document.of(file), Columns(log2fc="logfc b")).values["log2fc"].tolist() == [2]


def test_ratios_and_squared_statistics_are_converted(write):
    values = read_results(Document.of(write("gene,FoldChange,F\nA1,4,9\nB1,0.5,4\n"))).values
    assert values[["log2fc", "statistic"]].to_numpy().tolist() == [[2, 3], [-1, -2]]


def test_row_numbers_are_not_taken_for_entrez_ids(write):
    rows = "".join(f"{n},G{n}X,{n / 7}\n" for n in range(1, 50))
    assert read_results(Document.of(write(",what,logFC\n" + rows))).ids.columns.iloc[0, 0] == "G1X"


def test_line_numbers_hold_across_blocks(write):
    rows = "".join(f"GENE{n}\t{n}.5\n" for n in range(400_000))
    with pytest.raises(GenesiftError, match="line 400002: 'x'"):
        read_results(Document.of(write(f"gene\tlog2fc\n{rows}LAST\tx\n")))


def test_a_file_past_the_limit_on_disk_is_refused(write, monkeypatch):
    monkeypatch.setattr(document, "MAX_FILE_BYTES", 20)
    with pytest.raises(GenesiftError, match="the limit"):
        Document.of(write(CLEAN))


@pytest.mark.parametrize("content", [CLEAN, gzip.compress(CLEAN.encode()), zipped(a=CLEAN)])
@pytest.mark.parametrize("limit", [(20, 99, 99), (999, 3, 99), (999, 99, 9)])
def test_bytes_lines_and_cells_past_a_limit_are_refused(write, content, limit):
    with pytest.raises(GenesiftError, match="the limit for a test"):
        Table.read(Document.of(write(content), Limit("a test", *limit)))


def test_a_huge_table_is_refused_while_little_of_it_is_in_memory(write):
    file = write(gzip.compress(b"gene\tlog2fc\n") + gzip.compress(b"TP53\t1.5\n" * 10**6) * 1100)
    before = pa.default_memory_pool().total_bytes_allocated()
    with pytest.raises(GenesiftError, match="more than 10,000,000 lines, which is the limit for a table of results"):
        read_results(file)
    assert pa.default_memory_pool().total_bytes_allocated() - before < 300e6


def test_a_workbook_with_a_far_cell_is_refused_unless_the_cell_is_empty(tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(workbook()))
    book.active["CQ1048576"].number_format = "0.00"
    book.save(tmp_path / "far.xlsx")
    assert len(read_results(tmp_path / "far.xlsx").values) == 3
    book.active["CQ1048576"] = "x"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(GenesiftError, match="column CQ and row 1,048,576"):
        read_results(tmp_path / "far.xlsx")


def test_an_old_excel_file(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("results")
    for row, cells in enumerate([("entrez", "old", "new"), (7157, 1, -1.5), (4609, 2, 2.5)]):
        for column, cell in enumerate(cells, 1):
            sheet.write(row, column, cell)
    book.save(tmp_path / "old.xls")
    results = read_results(tmp_path / "old.xls", Columns(log2fc=4))
    assert (results.ids.columns["entrez"].tolist(), results.values["log2fc"].tolist()) == (
        ["7157", "4609"],
        [-1.5, 2.5],
    )


def test_an_endless_line_is_refused(write):
    with pytest.raises(GenesiftError, match="line 1: the line is longer than the limit"):
        Table.read(Document.of(write(gzip.compress(b"x" * 2**24))))


@pytest.mark.parametrize(
    "text",
    ["gene1\ngene2\nID1\n", "Symbol\ngene1\n\ngene2 \nID1", "My list: day 6\nGene\ngene1\ngene2\nID1\n"],
)
def test_gene_lists(write, text):
    assert genes_in(Table.read(Document.of(write(text)))).columns.iloc[:, 0].tolist() == ["gene1", "gene2", "ID1"]


@pytest.mark.parametrize(
    "text",
    [
        "chr1:1,000,000-2,000,000",
        "1:1Mb-2Mb",
        "Chr1: 1-2 Mb",
        "1:1000kb..2000000",
        "chr1 1000000\t2,000,000",
        "NC_000001.11:1_000_000-2_000_000",
    ],
)
def test_regions(text):
    assert Region.parse(text) == Region("1", 1_000_000, 2_000_000)


@pytest.mark.parametrize("text", ["1:5-2", "1:1.5-2.5", "chr1:x-y", ""])
def test_bad_regions(text):
    with pytest.raises(GenesiftError):
        Region.parse(text)


def test_a_gene_list_typed_along_a_line(write):
    assert genes_in(Table.read(Document.of(write("TP53, MYC, ID1\n")))).columns.iloc[:, 0].tolist() == [
        "TP53",
        "MYC",
        "ID1",
    ]


@pytest.mark.parametrize("mark", [".", ",", "\u00a0"])
def test_counts_with_thousands_separators(write, mark):
    counts = [7, 37_539, 512, 1_200, 80, 2_345, 99_999, 4_001]
    rows = "".join(f"G{count}X;{count:,}\n" for count in counts).replace(",", mark)
    assert Table.read(Document.of(write(f"gene;sample\n{rows}"))).numbers(1).tolist() == counts


def test_a_column_of_names_with_spaces_and_commas_stays_one_column(write):
    names = ["heart diseases", "anemia, aplastic", "lung diseases"]
    for source in (pd.DataFrame({"name": names}), pd.DataFrame(names), write("\n".join(["disease", *names]))):
        assert Table.read(Document.of(source)).text(0).tolist() == names
