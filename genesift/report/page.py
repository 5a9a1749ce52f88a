"""The HTML pages. Each is one file, with its data, scripts and libraries inside."""

import base64
import gzip
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import jinja2
import msgspec
import pandas as pd

from genesift.model.marks import Changes
from genesift.model.ranking import Ranking
from genesift.plots import figures_of
from genesift.plots.roc import roc
from genesift.plots.style import COLOURS, legend_of
from genesift.report.columns import columns_of
from genesift.report.methods import Methods
from genesift.report.summary import Summary
from genesift.wording import as_clause, percent


@dataclass(frozen=True, eq=False)
class Neighbours:
    """For each row of a ranking, its most telling neighbours as rows of `genes`, and its `degree` in the `network`."""

    network: str
    genes: pd.DataFrame
    lists: list[list[int]]
    degrees: list[int]


def render(ranking: Ranking, top: int, other_names: list[str], neighbours: Neighbours | None) -> str:
    """`other_names` has each ranked gene's aliases and ids, between bars."""
    columns, figures, details = columns_of(ranking), figures_of(ranking, top), ranking.run.details
    data = {
        "run": ranking.name or ranking.run.method,
        "total": details.genes,
        "columns": columns,
        "values": _by_column(ranking.table[[column.name for column in columns]], details.parts),
        "otherNames": other_names,
        "shared": _by_column(ranking.tables.get("shared", pd.DataFrame())),
        "unmatched": _by_column(ranking.unmatched),
        "neighbours": neighbours and vars(neighbours) | {"genes": _by_column(neighbours.genes)},
        "marks": {mark: [text, COLOURS[mark]] for mark, text in legend_of(Changes.of(ranking.tables)).items()},
        "figures": {name: figure.to_dict() for name, figure in figures.items()},
    }
    about = {"summary": Summary(ranking), "methods": Methods(ranking), "best": ranking.worth_showing(top)}
    return _page("report.html", data, ranking=ranking, figures=figures, **about)


def render_roc(points: pd.DataFrame, summary: pd.DataFrame) -> str:
    shown = [name for name in summary.columns if not name.endswith(("_low", "_high")) and summary[name].ne("").any()]
    table = summary.loc[summary["collection"] == "all", shown].to_html(
        index=False, border=0, float_format="{:.3f}".format
    )
    figure = roc(points)
    return _page("roc.html", {"figures": {"roc": figure.to_dict()}}, figure=figure, table=table)


def _page(name: str, data: dict[str, Any], **values: object) -> str:
    environment = jinja2.Environment(loader=jinja2.PackageLoader("genesift.report"), autoescape=True)
    environment.filters |= {"percent": percent, "as_clause": as_clause}
    return environment.get_template(name).render(
        data=_packed(msgspec.json.encode(data)),
        plotly=_packed(files("plotly").joinpath("package_data", "plotly.min.js").read_bytes()),
        vendored=lambda file: files("genesift.report").joinpath("tabulator", file).read_text(encoding="utf-8"),
        **values,
    )


def _packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, 4, mtime=0)).decode()


def _by_column(table: pd.DataFrame, parts: Any = ()) -> dict[str, list[Any]]:
    """Numbers have four significant digits, and the parts of a score two decimals."""

    def values(name: str, column: pd.Series) -> list[Any]:
        if column.dtype.kind != "f":
            return column.astype(object).where(column.notna(), None).tolist()
        numbers = column.to_numpy(float, na_value=float("nan"))
        return list(numbers.round(2).tolist()) if name in parts else [float(f"{each:.4g}") for each in numbers.tolist()]

    return {str(name): values(str(name), column) for name, column in table.items()}
