"""What all figures share: colours, a title and a legend, and labels that stay text."""

import html
from collections.abc import Iterable
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from genesift.model.marks import DOWN, KNOWN, MATCHING, OTHER, UP, Changes

BEST, GREY = "#e07b14", "#b4bcc6"
COLOURS = {KNOWN: "#8759b3", MATCHING: "#1b9e77", UP: "#d1495b", DOWN: "#3f83c0", OTHER: GREY}


def legend_of(changes: Changes | None) -> dict[str, str]:
    """What each mark means."""
    rule = html.escape(changes.rule) if changes else ""
    named = {KNOWN: "known gene", MATCHING: "its disease matches", UP: f"up, {rule}", DOWN: f"down, {rule}"}
    return named | {OTHER: "other gene"}


def figure(title: str, traces: list[dict[str, Any]], x: dict[str, Any], y: dict[str, Any], height: int = 580) -> Figure:
    axis = {"zeroline": False, "gridcolor": "#eef0f3", "automargin": True}
    layout = {
        "template": "none",
        "title": {"text": title, "font": {"size": 15}, "x": 0.01, "y": 1 - 24 / height},
        "font": {"family": "sans-serif", "color": "#1d2733"},
        "height": height,
        "hovermode": "closest",
        "showlegend": True,
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "itemsizing": "constant"},
        "margin": {"l": 10, "r": 20, "t": 55, "b": 10},
        "xaxis": axis | x,
        "yaxis": axis | y,
    }
    return Figure(traces, layout)


def at(x: Any, y: Any) -> dict[str, Any]:
    return {
        "type": "scatter",
        "x": np.round(np.asarray(x, float), 4).tolist(),
        "y": np.round(np.asarray(y, float), 6).tolist(),
    }


def as_text(values: Iterable[object]) -> list[str]:
    """Plotly reads a subset of HTML in its labels."""
    return [html.escape(str(value), quote=False) for value in values]
