"""The best genes, their interactions, and the neighbours that they share."""

import networkx
import numpy as np
import pandas as pd
from plotly.graph_objects import Figure
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from genesift.model.marks import OTHER, Changes
from genesift.plots.style import COLOURS, GREY, as_text, at, figure, legend_of


def subnetwork(best: pd.DataFrame, edges: pd.DataFrame, marks: pd.DataFrame, changes: Changes | None) -> Figure:
    """`edges` has the ids `start` and `end`, their symbols `start_gene` and `end_gene`, `weight` and `networks`."""
    ends = [edges[[end, f"{end}_gene"]].set_axis(["id", "gene"], axis=1) for end in ("start", "end")]
    nodes = pd.concat([best[["id", "gene", "rank"]], *ends]).drop_duplicates("id").set_index("id")
    nodes[["x", "y"]] = _places(nodes.index, edges)
    is_best = nodes["rank"].notna()
    ranks = nodes["rank"].map("{:,.0f}. ".format).where(is_best, "")
    nodes = nodes.assign(
        label=ranks + as_text(nodes["gene"]),
        size=np.where(is_best, 22 - 10 * np.arange(len(nodes)) / len(best), 8),
        mark=marks["mark"].reindex(nodes.index, fill_value=OTHER),
    )
    start, end = (nodes.loc[edges[name], ["x", "y"]].to_numpy() for name in ("start", "end"))
    lines = np.stack([start, end, start * np.nan], axis=1).reshape(-1, 2)
    about = as_text(f"{e.start_gene} – {e.end_gene}: {e.weight:.3g} ({e.networks})" for e in edges.itertuples())
    middles = {"mode": "markers", "marker": {"opacity": 0}, "hovertext": about, "hoverinfo": "text"}
    traces = [
        at(*lines.T) | {"mode": "lines", "line": {"color": GREY, "width": 1}, "hoverinfo": "skip", "showlegend": False},
        at(*((start + end) / 2).T) | middles | {"showlegend": False},
    ]
    for mark, own in nodes.groupby("mark"):
        marker = {"color": COLOURS[str(mark)], "size": own["size"].tolist(), "opacity": 1}
        labels = {"text": own["label"].tolist(), "textposition": "top center", "textfont": {"size": 11}}
        trace = {"name": legend_of(changes)[str(mark)], "mode": "markers+text", "marker": marker, "cliponaxis": False}
        traces.append(at(own["x"], own["y"]) | trace | labels | {"hoverinfo": "text", "customdata": own.index.tolist()})
    title = f"The {len(best):,} best genes and their interactions"
    if not is_best.all():
        title += "<br><sub>A gene without a rank is a neighbour that several share</sub>"
    reach = max(1, float(nodes["x"].abs().max())) + 0.25  # The outermost labels need room.
    return figure(title, traces, {"visible": False, "range": [-reach, reach]}, {"visible": False})


def _places(ids: pd.Index, edges: pd.DataFrame) -> np.ndarray:
    """Each gene gets a cell of a grid, near where a spring layout puts it, so that no label covers another."""
    graph = networkx.from_pandas_edgelist(edges, "start", "end")
    graph.add_nodes_from(ids)
    # Separate components are placed as if a step further apart than any two joined genes, which keeps all in view.
    steps = networkx.floyd_warshall_numpy(graph, list(ids), weight=None)
    steps = np.minimum(steps, 1 + steps[np.isfinite(steps)].max())
    distances = {start: dict(zip(ids, row, strict=True)) for start, row in zip(ids, steps, strict=True)}
    wanted = networkx.kamada_kawai_layout(graph, dist=distances) if len(ids) > 1 else {ids[0]: (0, 0)}
    across = max(2, round(np.sqrt(0.7 * len(ids))))
    x, y = np.meshgrid(np.linspace(-1, 1, across), np.linspace(-1, 1, 2 * across + 1))
    # Rows are staggered and bent, so that an edge seldom runs through a third gene.
    x += 0.8 / across * np.cos(2.4 * np.arange(len(x)))[:, None]
    cells = np.column_stack([x.ravel(), (y + 0.25 / across * np.cos(5 * x + 3 * y)).ravel()])
    return np.asarray(cells[linear_sum_assignment(cdist([wanted[gene] for gene in ids], cells, "sqeuclidean"))[1]])
