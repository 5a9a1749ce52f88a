"""The report's figures, as Plotly specifications."""

import html
from typing import Any

import numpy as np
import pandas as pd

ORANGE, BLUE, GREY = "#e07b14", "#2f6fa7", "#b4bcc6"
LABELLED = 10
GRID = 70

Figure = dict[str, Any]


def volcano(values: pd.DataFrame, best: pd.Series) -> Figure | None:
    """Fold change against the best evidence of significance that the run had."""
    columns = {"pvalue": "−log10 p", "padj": "−log10 padj", "statistic": "|statistic|"}
    name = next((name for name in columns if name in values and values[name].notna().any()), None)
    if name is None or values["log2fc"].isna().all():
        return None
    height = values[name].abs() if name == "statistic" else -np.log10(values[name].clip(lower=1e-300))
    points = values.assign(x=values["log2fc"], y=height).dropna(subset=["x", "y"])
    return None if points.empty else _scatter(points, best, "log2 ratio", columns[name])


def locus(genes: pd.DataFrame, best: pd.Series) -> Figure | None:
    """Scores along one chromosome, or along the genome with the chromosomes end to end."""
    placed = genes.dropna(subset=["chromosome", "start"])
    if placed.empty:
        return None
    chromosome = placed["chromosome"].astype(str)
    middle = (placed["start"].astype(float) + placed["end"].astype(float)) / 2e6
    lengths = middle.groupby(chromosome).max()
    lengths = lengths[sorted(lengths.index, key=lambda name: name.zfill(3) if name.isdigit() else name)]
    offsets = lengths.cumsum() - lengths
    points = placed.assign(x=middle + chromosome.map(offsets), y=placed["score"])
    if len(lengths) == 1:
        return _scatter(points, best, f"chromosome {html.escape(lengths.index[0])}, Mb", "score")
    figure = _scatter(points, best, "chromosome", "score")
    middles = (offsets + lengths / 2)[lengths > lengths.max() / 3]
    ticks = {"tickvals": middles.tolist(), "ticktext": _text(middles.index), "showgrid": False, "tickangle": 0}
    figure["layout"]["xaxis"] |= ticks | {"tickfont": {"size": 9}}
    return figure


def subnetwork(genes: pd.DataFrame, edges: pd.DataFrame) -> Figure | None:
    import networkx

    if edges.empty:
        return None
    graph = networkx.from_pandas_edgelist(edges, "start", "end")
    places = networkx.kamada_kawai_layout(graph, dist=_distances(graph))
    nodes = genes[genes["id"].isin(places)]
    x, y = np.array([places[gene] for gene in nodes["id"]]).T
    ends = np.array(
        [[places[start], places[end], [np.nan] * 2] for start, end in zip(edges["start"], edges["end"], strict=True)]
    )
    symbol = dict(zip(nodes["id"], _text(nodes["gene"]), strict=True))
    about = [
        f"{symbol[e.start]} – {symbol[e.end]}: {e.weight:.3g} ({html.escape(str(e.networks))})"
        for e in edges.itertuples()
    ]
    lines = {"mode": "lines", "line": {"color": GREY, "width": 1}, "hoverinfo": "skip"}
    middles = {
        "mode": "markers",
        "marker": {"size": 8, "opacity": 0},
        "hovertext": about,
        "hoverinfo": "text",
    }
    place = np.flatnonzero(genes["id"].isin(places))
    size = 10 + 18 * (1 - place / len(genes))
    colours = np.where(place < LABELLED, ORANGE, BLUE).tolist()
    marked = _genes(nodes.assign(x=x, y=y), colours, size.tolist(), labelled=nodes["id"])
    traces = [_at(*ends.reshape(-1, 2).T) | lines, _at(*ends[:, :2].mean(axis=1).T) | middles, marked]
    return _figure(traces, {"visible": False}, {"visible": False}, height=480)


def module_importances(modules: pd.DataFrame) -> Figure | None:
    if modules.empty:
        return None
    best = modules.head(20).iloc[::-1]
    names = _text(best["module"].str.replace("_", " "))
    bars: dict[str, Any] = {
        "type": "bar",
        "orientation": "h",
        "x": best["importance"].tolist(),
        "y": list(range(len(best))),
    }
    bars |= {
        "text": names,
        "textposition": "auto",
        "insidetextanchor": "start",
        "hoverinfo": "text+x",
        "marker": {"color": "#bcd8ee"},
    }
    return _figure([bars], {"title": {"text": "importance"}}, {"visible": False}, height=70 + 22 * len(best))


def roc(points: pd.DataFrame) -> Figure:
    labels = [
        name
        for name in points.columns
        if not name.endswith("_rate") and (points[name].nunique() > 1 or name == "method")
    ]
    traces = [
        _at(curve["false_positive_rate"], curve["true_positive_rate"])
        | {"mode": "lines", "name": " ".join(_text(values))}
        for values, curve in points.groupby(labels, sort=False)
    ]
    for place, trace in enumerate(traces):  # Plotly has ten colours.
        trace["line"] = {"dash": ("solid", "dash", "dot")[place // 10 % 3]}
    figure = _figure(traces, {"title": {"text": "false positive rate"}}, {"title": {"text": "true positive rate"}}, 560)
    figure["layout"] |= {"showlegend": True, "legend": {"x": 1, "xanchor": "right", "y": 0.02}}
    return figure


def _distances(graph: Any) -> dict[str, dict[str, float]]:
    """Separate components are placed as if a few steps apart, which keeps them all in view."""
    import networkx

    steps = dict(networkx.all_pairs_shortest_path_length(graph))
    far = 1 + max(max(row.values()) for row in steps.values())
    return {start: {end: steps[start].get(end, far) for end in graph} for start in graph}


def _scatter(points: pd.DataFrame, best: pd.Series, x: str, y: str) -> Figure:
    top = best.to_frame("id").merge(points, on="id")
    rest = _genes(_thinned(points[~points["id"].isin(best)]), GREY, 5)
    traces = [rest, _genes(top, ORANGE, 9, labelled=_with_room(top.head(LABELLED), points))]
    return _figure(traces, {"title": {"text": x}}, {"title": {"text": y}})


def _thinned(points: pd.DataFrame) -> pd.DataFrame:
    """One point for each cell of a fine grid. The picture is the same, and it draws at once."""
    cells = points[["x", "y"]].apply(
        lambda axis: (GRID * (axis - axis.min()) / ((axis.max() - axis.min()) or 1)).round()
    )
    return points[~cells.duplicated()] if len(points) > 2000 else points


def _with_room(top: pd.DataFrame, points: pd.DataFrame) -> list[str]:
    """The genes whose labels would not cover that of a better one."""
    width, height = (np.ptp(points[axis]) * share for axis, share in (("x", 0.16), ("y", 0.06)))
    chosen: list[Any] = []
    for gene in top.itertuples():
        if all(abs(gene.x - other.x) > width or abs(gene.y - other.y) > height for other in chosen):
            chosen.append(gene)
    return [gene.id for gene in chosen]


def _genes(points: pd.DataFrame, colour: object, size: object, labelled: Any = ()) -> dict[str, Any]:
    symbols = _text(points["gene"])
    trace: dict[str, Any] = {"mode": "markers", "marker": {"color": colour, "size": size, "opacity": 0.9}}
    trace |= {"hovertext": symbols, "hoverinfo": "text", "customdata": points["gene"].tolist()}
    if len(labelled):
        labels = np.where(points["id"].isin(labelled), symbols, "").tolist()
        trace |= {"mode": "markers+text", "text": labels, "textposition": "top center", "cliponaxis": False}
    return _at(points["x"], points["y"]) | trace


def _at(x: Any, y: Any) -> dict[str, Any]:
    axes = {"x": x, "y": y}
    return {name: [None if np.isnan(value) else float(f"{value:.6g}") for value in axis] for name, axis in axes.items()}


def _figure(traces: list[dict[str, Any]], xaxis: dict[str, Any], yaxis: dict[str, Any], height: int = 380) -> Figure:
    layout = {
        "height": height,
        "showlegend": False,
        "hovermode": "closest",
        "margin": {"l": 55, "r": 25, "t": 25, "b": 45},
    }
    return {
        "data": traces,
        "layout": layout | {"xaxis": xaxis | {"zeroline": False}, "yaxis": yaxis | {"zeroline": False}},
    }


def _text(values: Any) -> list[str]:
    """Plotly reads a subset of HTML in its labels."""
    return [html.escape(str(value), quote=False) for value in values]
