"""The report, as a colleague uses it in Chromium."""

import html
import re

import pandas as pd
import pytest
from experiment import truth
from toy import NEEDS_CHECKS

from genesift.workflows.administer.demo import EXAMPLE

expect = pytest.importorskip("playwright.sync_api", reason=NEEDS_CHECKS).expect
KNOWN = EXAMPLE / "breast_carcinoma.genes.txt"


@pytest.fixture
def report(in_memory, tmp_path):
    return lambda ranking: in_memory.report(tmp_path / "report.html", ranking)


@pytest.fixture
def opened(page, report):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    def open_it(ranking):
        page.goto(report(ranking).as_uri())
        expect(page.locator(".figure button.screen")).to_have_count(page.locator(".figure").count(), timeout=30_000)
        return page

    yield open_it
    assert errors == []


def section(path, name):
    found = re.search(rf'<section id="{name}">(.*?)</section>', path.read_text(encoding="utf-8"), re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]+>", "", found[1])).split())


def shown(page):
    return page.locator("#ranking .tabulator-cell[tabulator-field=gene]").all_inner_texts()


def downloaded(page, button="#download"):
    with page.expect_download() as saved:
        page.locator(button).first.click()
    return saved.value.path()


def test_the_table_searches_filters_sorts_and_downloads(in_memory, opened):
    ranking = in_memory.rank_genes(table=truth(), known=KNOWN, store=False)
    page, table = opened(ranking), ranking.table
    page.click(".tabulator-col[tabulator-field=score] .tabulator-col-title")
    assert shown(page) == table["gene"][:15].tolist()
    for text, genes in [
        ("p53", {"TP53"}),
        ("7157", {"TP53"}),
        ("ENSG00000141510.17", {"TP53"}),
        ("brca1, MYC tp53 NOSUCH1", {"BRCA1", "MYC", "TP53"}),
        ("brca*", {"BRCA1", "BRCA2"}),
        ("false", set()),
    ]:
        page.fill("#search", text)
        assert set(shown(page)) == genes
        assert ("NOSUCH1" in page.inner_text("#status")) == ("NOSUCH1" in text)
    page.fill("#search", "")
    page.fill("#region", "chr17:1-50Mb")
    page.locator(".tabulator-col[tabulator-field=rank] input").press_sequentially("<= 900")
    wanted = table[
        (table["chromosome"] == "17") & (table["end"] >= 1e6) & (table["start"] <= 50e6) & (table["rank"] <= 900)
    ]
    page.wait_for_selector(f"#status:has-text('{len(wanted)} of')")
    rows = pd.read_csv(downloaded(page))
    assert (
        rows[["rank", "gene", "reason"]].to_numpy().tolist() == wanted[["rank", "gene", "reason"]].to_numpy().tolist()
    )
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("#copy")
    assert page.evaluate("navigator.clipboard.readText()").count("\n") == len(wanted) + 1
    assert all(re.search(r": \w", line) for line in page.locator("#key label").all_text_contents())

    page.goto("about:blank")
    page.go_back()
    page.wait_for_selector("#ranking .link")
    assert (page.input_value("#region") == "") == (shown(page) == table["gene"][:15].tolist())


def test_any_gene_opens_and_figures_are_clicked_saved_and_printed(in_memory, opened):
    ranking = in_memory.rank_modules(known=KNOWN, store=False)
    page, table = opened(ranking), ranking.table
    assert page.evaluate(
        "(holder => holder.scrollWidth <= holder.clientWidth)(document.querySelector('.tabulator-tableholder'))"
    )
    far = table[table["reason"].str.startswith("interacts")].iloc[-1]
    page.fill("#search", far["gene"])
    page.click("#ranking .link")
    page.wait_for_selector("#gene .legend")
    assert far["reason"] in page.inner_text("#gene")
    assert "known gene" in page.text_content("#gene .legend")
    page.keyboard.press("Escape")

    best = page.locator("#locus .scatterlayer .trace").last.locator(".point").first
    best.scroll_into_view_if_needed()
    box = best.bounding_box()
    page.mouse.move(box["x"] + 4, box["y"] + 4)
    page.wait_for_selector("#locus .hovertext")
    page.mouse.click(box["x"] + 4, box["y"] + 4)
    assert page.inner_text("#gene h2").startswith(f"{table['gene'][0]} ranks 1 of")
    page.keyboard.press("Escape")
    picture = downloaded(page, "#subnetwork + button").read_text(encoding="utf-8")
    assert all(text in picture for text in ("<svg", "best genes", "known gene", f"1. {table['gene'][0]}"))

    for media, width in (("print", 703), ("screen", 390)):  # The first is A4 within its margins.
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        expect(page.locator("html")).to_have_js_property("scrollWidth", width)


def test_the_first_screen_and_the_methods_say_what_was_done_and_no_more(in_memory, report, write, tmp_path):
    candidates = write("\n".join(truth()["symbol"][:50]), "exome.txt")
    path = report(in_memory.rank_modules(known=KNOWN, candidates=candidates, store=False))
    methods = section(path, "methods")
    assert all(text in methods for text in ("exome.txt", KNOWN.name, "random walk", "version GRCh38", "(weight 0.405)"))
    assert not re.search(r"cohort|expression|\b[a-z]+_(weight|size)", methods)
    assert "the chance that it is" in section(path, "summary")
    assert str(tmp_path) not in path.read_text(encoding="utf-8")

    table = write(truth().to_csv(index=False), "DESeq2.csv")
    path = report(in_memory.rank_network(table, method="heat", min_score=0.5, store=False))
    assert "PyDESeq2" not in section(path, "methods")
    assert "below 0.5 were left out" in section(path, "methods")
    assert "no probability" in section(path, "summary")
    path = report(in_memory.rank_network(table, method="neighbours", own_weight=0.7, store=False))
    assert "own value (0.7)" in section(path, "methods")


def test_evidence_without_signal_is_flagged_above_the_answer(in_memory, report):
    symbols = pd.Series(in_memory.pulled().genes(9606).symbols)
    summary = section(
        report(in_memory.rank_modules(known=symbols.sample(40, random_state=1).tolist(), store=False)), "summary"
    )
    assert summary.index("no better than chance") < summary.index("Answer")
