import networkx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from genesift.report.files import write_table

NAMES = ['=HYPERLINK("x")', "</script><img src=x onerror=alert(1)>", 'O\'Brien & "sons"', "<b>bold</b>"]


@pytest.fixture
def awkward(db):
    edges = pd.DataFrame({"gene_a": NAMES, "gene_b": NAMES[1:] + NAMES[:1]})
    db.load("network", edges, species=12345, name="<i>net</i>")
    db.rank_network(
        pd.DataFrame({"gene": NAMES, "log2fc": [4, 3, 2, 1], "pvalue": 0.01}), method="heat", name="<u>run</u>"
    )
    return db


def test_names_stay_text_in_spreadsheets_and_graphml(awkward, tmp_path):
    cells = openpyxl.load_workbook(awkward.export(tmp_path / "run.xlsx"))["genes"]["B"][1:]
    assert {(cell.value, cell.data_type) for cell in cells} == {(name, "s") for name in NAMES}
    assert pd.read_csv(awkward.export(tmp_path / "run.tsv"), sep="\t")["gene"][0] == f"'{NAMES[0]}"
    graph = networkx.read_graphml(awkward.export(tmp_path / "run.graphml"))
    assert set(dict(graph.nodes("name")).values()) == set(NAMES)
    assert [networks for *_, networks in graph.edges(data="networks")] == ["<i>net</i>"] * 4


def test_names_stay_text_in_the_report_and_in_notebooks(awkward, page, tmp_path):
    page.goto(awkward.report(tmp_path / "report.html").as_uri())
    page.wait_for_selector("#subnetwork .textpoint")
    assert set(page.locator("#ranking .tabulator-cell[tabulator-field=gene]").all_inner_texts()) == set(NAMES)
    assert {text[3:] for text in page.locator("#subnetwork .textpoint").all_text_contents()} == set(NAMES)
    with page.expect_download() as saved:
        page.click("#download")
    assert set(pd.read_csv(saved.value.path())["gene"]) == {f"'{NAMES[0]}", *NAMES[1:]}
    page.click("#ranking .link")
    page.wait_for_selector("#gene .textpoint")
    assert set(page.locator("#gene .textpoint").all_text_contents()) < set(NAMES)
    assert page.locator("main img, main u, main i").count() == 0
    assert "<img" not in awkward.run()._repr_html_() + awkward.explain(NAMES[1])._repr_html_()


def test_runs_are_listed_shown_compared_and_exported(example, cli):
    assert {"brca", "foxa2"} <= set(cli("runs").table["name"])
    assert "sha256" in cli("runs", "show", "brca").out
    assert len(cli("export", "foxa2").table) == 100
    assert "nearest names are: foxa2" in cli("export", "foxa").error


def test_a_workbook_has_each_value_with_its_type(tmp_path, monkeypatch):
    monkeypatch.setattr("genesift.report.workbook.ROWS_AT_ONCE", 2)
    columns = {
        "=text": [" a & <b>", None, "=1+1"],
        "real": [1e-300, np.nan, -np.inf],
        "whole": pd.array([2**40, None, -1], "Int64"),
        "flag": [True, None, False],
        "kind": pd.Categorical(["1", "1", None]),
        "lists": [["a", "b"], "é\x00", [3]],
        "empty": None,
    }
    write_table(tmp_path / "table.xlsx", pd.DataFrame(columns))
    assert list(openpyxl.load_workbook(tmp_path / "table.xlsx").active.values) == [
        tuple(columns),
        (" a & <b>", 1e-300, 2**40, True, "1", "a|b", None),
        (None, None, None, None, "1", "é\ufffd", None),
        ("=1+1", "-inf", -1, False, None, "3", None),
    ]
