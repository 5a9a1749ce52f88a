"""The best genes, their interactions, and the neighbours that they share."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from genesift.model.marks import OTHER, Changes
from genesift.plots.style import COLOURS, GREY, as_text, at, figure, legend_of

IN_A_ROW = 5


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
    return figure(title, traces, {"visible": False, "range": [-1.2, 1.2]}, {"visible": False}, 600)


def _places(ids: pd.Index, edges: pd.DataFrame) -> np.ndarray:
    """Genes with edges are laid out above, and the others stand in rows below them."""
    import networkx

    graph, places = networkx.from_pandas_edgelist(edges, "start", "end"), {}
    if len(graph):
        # Separate components are placed as if a step further apart than any two joined genes, which keeps all in view.
        steps = dict(networkx.all_pairs_shortest_path_length(graph))
        far = 1 + max(max(row.values()) for row in steps.values())
        distances = {start: {end: steps[start].get(end, far) ** 0.7 for end in graph} for start in graph}
        places = networkx.kamada_kawai_layout(graph, dist=distances)
    lowest = min((y for _, y in places.values()), default=0)
    for number, gene in enumerate(ids.difference(list(places), sort=False)):
        row, column = divmod(number, IN_A_ROW)
        places[gene] = 2 * column / (IN_A_ROW - 1) - 1, lowest - 0.3 - 0.25 * row
    return np.array([places[gene] for gene in ids])
