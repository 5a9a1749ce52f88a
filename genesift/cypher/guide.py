"""Neo4j Browser's style, and its guide, which is made from the library's queries."""

import html
from urllib.parse import quote

from genesift.cypher import FOLDER
from genesift.cypher.library import library

PICTURE = "top_subnetwork", {"top": 12, "shared": 5}
SLIDES: tuple[tuple[str, dict[str, int]], ...] = (
    PICTURE,
    ("top_genes", {}),
    ("neighbourhood", {"limit": 10}),
    ("top_gene_modules", {"top": 10, "limit": 3}),
    ("top_gene_diseases", {"top": 10, "limit": 3}),
    ("patient_terms", {}),
    ("overview", {}),
)


def guide_name(demo: bool) -> str:
    return "genesift-demo.html" if demo else "genesift.html"


def browser_pages() -> dict[str, str]:
    style = (FOLDER / "browser" / "genesift.grass").read_text(encoding="utf-8")
    return {"genesift.grass": style} | {guide_name(demo): _guide(demo) for demo in (False, True)}


def opening_on(url: str, run: str) -> str:
    """Browser's address, with the query that draws this run in its editor."""
    name, given = PICTURE
    return f"{url}&cmd=edit&arg={quote(library()[name].for_browser({**given, 'run': run}), safe='')}"


def _guide(demo: bool) -> str:
    queries = library()
    guide, slide = ((FOLDER / "browser" / name).read_text(encoding="utf-8") for name in ("guide.html", "slide.html"))
    slides = (
        slide.format(
            genesift="genesift" + " --demo" * demo,
            name=name,
            choices="".join(
                f" --param {each}={each.upper()}" for each in ("run", "gene") if each in queries[name].meanings
            ),
            purpose=html.escape(queries[name].purpose),
            cypher=html.escape(queries[name].for_browser(given)),
        )
        for name, given in SLIDES
    )
    return guide.format(slides="".join(slides))
