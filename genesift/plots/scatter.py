"""Figures of all genes. Every gene that matters is a point, and where the rest crowd, they are a density."""

from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from genesift.model.marks import DOWN, UP, Changes
from genesift.plots.style import BEST, COLOURS, GREY, as_text, at, figure, legend_of

LABELLED = 10
ALL_AS_POINTS = 2000
GRID, CROWD = 50, 3
HIGH_RANKS = 1000


def volcano(changes: Changes, best: pd.DataFrame) -> Figure | None:
    rows = changes.table
    has_p = rows["p"].notna().any()
    height = -np.log10(rows["p"].clip(lower=1e-300)) if has_p else rows["statistic"].abs()
    points = rows.assign(x=rows["log2fc"], y=height).dropna(subset=["x", "y"])
    if points.empty:
        return None
    groups = [(legend_of(changes)[mark], COLOURS[mark], points["change"] == mark) for mark in (UP, DOWN)]
    title = f"Change in expression of {len(points):,} genes"
    if lacking := len(rows) - len(points):
        title += f"<br><sub>{lacking:,} without a ratio or a test cannot be drawn</sub>"
    y = f"−log10 {changes.p_name}" if has_p else "|statistic|"
    return figure(title, _traces(points, best, groups), {"title": "log2 ratio"}, {"title": y})


def locus(genes: pd.DataFrame, best: pd.DataFrame) -> Figure | None:
    """Scores along one chromosome, or along the genome with the chromosomes end to end."""
    placed = genes.dropna(subset=["chromosome", "start"])
    if placed.empty:
        return None
    chromosome = placed["chromosome"].astype(str)
    middle = (placed["start"].astype(float) + placed["end"].astype(float)) / 2e6
    spans = middle.groupby(chromosome).agg(["min", "max"])
    spans = spans.loc[sorted(spans.index, key=lambda name: name.zfill(3) if name.isdigit() else name)]
    x: dict[str, Any] = {"title": f"chromosome {as_text(spans.index)[0]}, Mb"}
    if len(spans) > 1:
        lengths = spans["max"] - spans["min"]
        lengths += (gap := lengths.mean() / 5 or 1)
        starts = lengths.cumsum() - lengths
        middle += chromosome.map(starts - spans["min"])
        ticks = (starts + (lengths - gap) / 2)[lengths > lengths.sum() / 30]
        x = {"title": "chromosome", "tickvals": ticks.tolist(), "ticktext": as_text(ticks.index)}
        x |= {"showgrid": False, "tickangle": 0, "tickfont": {"size": 9}}
    points = placed.assign(x=middle, y=placed["score"])
    title = f"Scores of {len(points):,} genes by position"
    if lacking := len(genes) - len(points):
        title += f"<br><sub>{lacking:,} without a position cannot be drawn</sub>"
    is_high = (points["rank"] <= HIGH_RANKS) & (len(points) > ALL_AS_POINTS)
    return figure(
        title, _traces(points, best, [(f"in the top {HIGH_RANKS:,}", "#6b7785", is_high)]), x, {"title": "score"}
    )


def _traces(points: pd.DataFrame, best: pd.DataFrame, groups: list[tuple[str, str, pd.Series]]) -> list[dict[str, Any]]:
    """Each of the `groups` is a name, a colour, and flags for the genes that matter. No gene is in two traces."""
    top, is_left = best[["id"]].merge(points, on="id"), ~points["id"].isin(best["id"])
    traces = []
    for name, colour, flags in groups:
        traces.append(_points(points[flags & is_left], name, colour, 5))
        is_left &= ~flags
    rest, density = points[is_left], list[dict[str, Any]]()
    if len(rest) > ALL_AS_POINTS:
        rest, density = _with_density(rest)
    labels = np.where(top["id"].isin(_with_room(top.head(LABELLED), points)), as_text(top["gene"]), "").tolist()
    labelled = {"mode": "markers+text", "text": labels, "textposition": "top center", "cliponaxis": False}
    traces = [*density, _points(rest, "other genes", GREY, 4), *traces, _points(top, "best ranked", BEST, 9) | labelled]
    return [trace for trace in traces if trace["x"]]


def _with_density(points: pd.DataFrame) -> tuple[pd.DataFrame, list[dict[str, Any]]]:
    """The points that are not in a crowd, and the density of those that are."""
    counts, *edges = np.histogram2d(points["x"], points["y"], GRID)
    cells = tuple(np.digitize(points[axis], own[1:-1]) for axis, own in zip("xy", edges, strict=True))
    is_crowded = counts[cells] >= CROWD
    density = {
        "type": "heatmap",
        "name": f"density of the rest ({is_crowded.sum():,})",
        "x": edges[0].tolist(),
        "y": edges[1].tolist(),
        "z": np.where(counts >= CROWD, counts, np.nan).T.tolist(),
        "colorscale": [[0, "#d5dae0"], [0.2, "#a9b2bd"], [1, "#5b6775"]],
        "hovertemplate": "%{z} genes<extra></extra>",
    }
    return points[~is_crowded], [density | {"showlegend": True, "showscale": False, "hoverongaps": False}]


def _with_room(top: pd.DataFrame, points: pd.DataFrame) -> list[str]:
    """The genes whose labels would not cover that of a better one."""
    width, height = (np.ptp(points[axis]) * share for axis, share in (("x", 0.16), ("y", 0.06)))
    chosen: list[Any] = []
    for gene in top.itertuples():
        if all(abs(gene.x - other.x) > width or abs(gene.y - other.y) > height for other in chosen):
            chosen.append(gene)
    return [gene.id for gene in chosen]


def _points(points: pd.DataFrame, name: str, colour: str, size: int) -> dict[str, Any]:
    trace = {"name": f"{name} ({len(points):,})", "mode": "markers", "marker": {"color": colour, "size": size}}
    about = {"hovertext": as_text(points["gene"]), "hoverinfo": "text", "customdata": points["id"].tolist()}
    return at(points["x"], points["y"]) | trace | about
