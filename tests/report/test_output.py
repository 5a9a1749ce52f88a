import networkx
import openpyxl
import pandas as pd
import pytest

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
    assert set(page.locator("#ranking tbody td:nth-child(2)").all_inner_texts()) == set(NAMES)
    assert set(page.locator("#subnetwork .textpoint").all_text_contents()) == set(NAMES)
    assert page.locator("main img, main u, main i").count() == 0
    assert "<img" not in awkward.run()._repr_html_() + awkward.explain(NAMES[1])._repr_html_()


@pytest.mark.parametrize(
    ("run", "figures"), [("brca", ["volcano", "locus", "subnetwork", "modules"]), ("foxa2", ["volcano", "locus"])]
)
def test_the_report_works_offline_wide_and_narrow(example, page, tmp_path, run, figures):
    errors, table = [], example.run(run).table
    page.on("pageerror", lambda error: errors.append(error))
    path = example.report(tmp_path / "report.html", run)
    page.set_viewport_size({"width": 400, "height": 800})
    page.goto(path.as_uri())
    for figure in figures:
        page.wait_for_selector(f"#{figure} .main-svg")
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    first = page.locator("#ranking tbody td:nth-child(2)").first
    page.click("#ranking th:first-child button", click_count=2)
    assert first.inner_text() == table["gene"].iloc[-1]
    page.fill("#ranking [type=search]", table["gene"].iloc[60].lower())
    assert table["gene"].iloc[60] in page.inner_text("#ranking tbody")
    assert errors == []
    assert path.stat().st_size < 10_000_000
    assert str(example.home.parent) not in path.read_text(encoding="utf-8")


def test_runs_are_listed_shown_compared_and_exported(example, cli):
    assert {"brca", "foxa2"} <= set(cli("runs").table["name"])
    assert "sha256" in cli("runs", "show", "brca").out
    assert len(cli("export", "foxa2").table) == 100
    assert "nearest names are: foxa2" in cli("export", "foxa").error
