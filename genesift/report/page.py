"""The HTML report: one file, with its data, script and plotting library inside."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import jinja2
import pandas as pd

from genesift.model.ranking import TERM_COLUMNS
from genesift.model.run import Run
from genesift.model.species import name_of
from genesift.report import plots

HIDDEN_COLUMNS = ["id", "chromosome", "start", "end", "reason", *TERM_COLUMNS]
TEST_CITATIONS = {
    "DESeq2": "Love, Huber and Anders 2014, Genome Biology 15:550, as implemented in PyDESeq2 "
    "(Muzellec et al. 2023, Bioinformatics 39:btad547)",
    "Cyber-T": "Baldi and Long 2001, Bioinformatics 17:509",
}


@dataclass(frozen=True, eq=False)
class Contents:
    """All that a report shows.

    `explanations` is HTML by rank, already escaped. `volcano` has the measured genes, if there were any.
    """

    run: Run
    tables: Mapping[str, pd.DataFrame]
    parameters: pd.DataFrame
    provenance: pd.DataFrame
    explanations: Mapping[int, str]
    edges: pd.DataFrame
    volcano: pd.DataFrame | None


def render(contents: Contents) -> str:
    genes = contents.tables["genes"]
    best = genes[genes["rank"].isin(contents.explanations)]
    figures = {
        "volcano": None if contents.volcano is None else plots.volcano(contents.volcano, best["id"]),
        "locus": plots.locus(genes, best["id"]),
        "subnetwork": plots.subnetwork(best, contents.edges),
        "modules": plots.module_importances(contents.tables.get("modules", pd.DataFrame())),
    }
    parts = list(contents.run.details.parts)
    shown = genes[[*genes.columns.drop([*HIDDEN_COLUMNS, *parts], errors="ignore"), *parts]]
    return template("report.html").render(
        contents=contents,
        run=contents.run,
        species=name_of(contents.run.species),
        best=best.to_dict("records"),
        figures={name: figure for name, figure in figures.items() if figure},
        ranking=_columns(shown.dropna(axis=1, how="all")),
        unmatched=_columns(contents.tables["unmatched"]),
        tests={test: TEST_CITATIONS[test.removeprefix("paired ")] for test in contents.run.details.tests},
    )


def render_roc(points: pd.DataFrame, summary: pd.DataFrame) -> str:
    shown = [name for name in summary.columns if not name.endswith(("_low", "_high")) and summary[name].ne("").any()]
    table = summary.loc[summary["collection"] == "all", shown].to_html(
        index=False, border=0, float_format="{:.3f}".format
    )
    return template("roc.html").render(figures={"roc": plots.roc(points)}, table=table)


def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(loader=jinja2.PackageLoader("genesift.report"), autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.globals["plotly"] = (
        files("plotly").joinpath("package_data", "plotly.min.js").read_text(encoding="utf-8")
    )
    return environment.get_template(name)


def _columns(table: pd.DataFrame) -> dict[str, list[Any]]:
    """Four significant digits keep a genome's ranking small."""

    def short(value: Any) -> Any:
        return None if pd.isna(value) else float(f"{value:.4g}") if isinstance(value, float) else value

    return {str(name): list(map(short, column.tolist())) for name, column in table.items()}
