"""The most important modules, as bars."""

import textwrap

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from genesift.plots.style import as_text, figure

SHOWN, LINE = 10, 44
KINDS = {"named for a disease": "#f1d3a8", "enriched in the known genes": "#bcd8ee", "module": "#dfe3e8"}


def importances(modules: pd.DataFrame) -> Figure:
    best = modules.head(SHOWN).reindex(
        columns=["module", "importance", "names_a_disease", "enriched"], fill_value=False
    )
    kinds = np.select([best["names_a_disease"], best["enriched"]], list(KINDS)[:2], "module")
    traces = []
    for kind, own in best.groupby(kinds):
        names = ["<br>".join(as_text(textwrap.wrap(name.replace("_", " "), LINE))) for name in own["module"]]
        bars = {
            "type": "bar",
            "orientation": "h",
            "width": 0.92,
            "x": own["importance"].tolist(),
            "y": own.index.tolist(),
        }
        labels = {"text": names, "textposition": "inside", "insidetextanchor": "start", "constraintext": "none"}
        look = {"marker": {"color": KINDS[str(kind)]}, "textfont": {"size": 10}, "textangle": 0, "hoverinfo": "text+x"}
        traces.append(bars | labels | look | {"name": kind})
    y = {"visible": False, "autorange": "reversed"}
    drawn = figure(f"The {len(best)} most important modules", traces, {"title": "importance"}, y)
    return drawn.update_layout(barmode="overlay")
