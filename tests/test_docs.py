"""The manual's commands and code, run as written on the example data."""

import re
import shlex
from pathlib import Path

import pytest
from toy import HEAT

from genesift.cypher.library import library
from genesift.workflows.administer.demo import EXAMPLE

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def clone(example, tmp_path, monkeypatch):
    """A folder that has the example where a clone has it. The tests' database stands in for the demo's."""
    (tmp_path / "genesift").mkdir()
    (tmp_path / "genesift" / "example").symlink_to(EXAMPLE)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", ["tutorial.md", "graph.md", "clusters.md"])
def test_commands(clone, cli, page):
    lines = "".join(blocks(ROOT / "docs" / page, "sh")).replace("\\\n", "").splitlines()
    assert lines
    for line in lines:
        outcome = cli(*(word for word in shlex.split(line)[1:] if word != "--demo"))
        assert not outcome.error, line
        assert "No rows" not in outcome.notes, line
        if "--name locus" in line:
            assert outcome.table["gene"][0] == "FOXA2"


def test_the_python_page(clone, capsys):
    (code,) = blocks(ROOT / "docs" / "python.md", "python")
    names = {}
    exec(code.replace("demo=True", ""), names)
    assert names["ranking"].table["gene"][0] == "FOXA2"
    assert f"{names['ranking'].table['score'][0]:.3f}"[:-1] in capsys.readouterr().out
    assert "FOXA2" in (clone / "four.html").read_text(encoding="utf-8")


def test_the_worked_example_of_heat():
    (code,) = blocks(ROOT / "docs" / "network-methods.md", "python")
    names = {}
    exec(code, names)
    assert names["scores"] == pytest.approx(list(HEAT.values()), abs=1e-6)


def test_no_other_page_has_code_that_is_not_run():
    with_code = {page.name for page in PAGES if blocks(page, "python")}
    assert with_code == {"python.md", "network-methods.md", "CONTRIBUTING.md"}


def test_links_lead_somewhere_and_every_query_is_listed():
    for page in PAGES:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
    assert all(f"`{name}`" in (ROOT / "docs" / "graph.md").read_text(encoding="utf-8") for name in library())
