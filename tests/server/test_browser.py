import pytest
from toy import NEEDS_CHECKS

expect = pytest.importorskip("playwright.sync_api", reason=NEEDS_CHECKS).expect
pytestmark = pytest.mark.local
EDITOR = "[data-testid=activeEditor]"


def log_in(page, url, db):
    page.goto(url)
    page.fill("[data-testid=password]", db.server.password)
    page.click("[data-testid=connect]")
    page.wait_for_selector("pre.runnable")
    page.wait_for_selector("text=node.Gene")


def run(page, expected):
    expect(page.locator(EDITOR)).to_contain_text(expected)
    page.click(f"{EDITOR} [data-testid=editor-Run]")


def arrows(page):
    """The type, the caption and the gene of each relationship that is drawn."""
    page.wait_for_selector("g.relationship")
    read = "all => all.map(({__data__: link}) => [link.type, link.caption, link.target.propertyMap.symbol])"
    return page.locator("g.relationship").evaluate_all(read)


def test_browser_opens_on_an_older_run_and_shows_its_own_ranks(example, cli, page):
    log_in(page, cli("db", "browser", "BRCA").out.split()[1], example)
    run(page, "brca")
    ranks = {gene: int(rank) for kind, rank, gene in arrows(page) if kind == "RANKED" and gene}
    table = example.run("brca").table.set_index("gene")["rank"]
    assert table.head(10).to_dict().items() <= ranks.items() <= table.to_dict().items()


def test_the_guide_at_the_numeric_address_and_the_labels_in_the_sidebar(example, page):
    log_in(page, example.server.ports.browser_url.replace("localhost", "127.0.0.1"), example)
    assert "null" not in page.inner_text("pre.runnable")
    page.click("pre.runnable")
    run(page, "run_name")
    assert {kind for kind, *_ in arrows(page)} == {"RANKED", "INTERACTS_WITH"}

    page.click(f"{EDITOR} .monaco-editor")
    page.keyboard.type(":clear")
    page.keyboard.press("Control+Enter")
    page.wait_for_selector("g.node", state="detached")
    assert page.is_visible("pre.runnable")

    page.click("[data-testid=navigationDBMS]")
    page.click("[data-testid=sidebarMetaItem]:text-is('Module')")
    page.wait_for_selector("g.node")
    captions = page.locator("g.node").all_text_contents()
    assert len(captions) == 25
    assert not any("…" in caption for caption in captions)

    page.click("[data-testid=sidebarMetaItem]:text-is('Attachment')")
    expect(page.locator("[data-testid=cypherFrameSidebarTable]")).to_have_count(2)
    page.locator("[data-testid=cypherFrameSidebarTable]").first.click()
    page.wait_for_selector("text=piece")
