"""The curves of the knockout benchmark."""

import pandas as pd
from plotly.graph_objects import Figure

from genesift.plots.style import as_text, at, figure


def roc(points: pd.DataFrame) -> Figure:
    varying = [name for name in points.columns if points[name].nunique() > 1 or name == "method"]
    traces = [
        at(curve["false_positive_rate"], curve["true_positive_rate"])
        | {"mode": "lines", "name": " ".join(as_text(values))}
        for values, curve in points.groupby([name for name in varying if not name.endswith("_rate")], sort=False)
    ]
    for place, trace in enumerate(traces):  # Plotly has ten colours.
        trace["line"] = {"dash": ("solid", "dash", "dot")[place // 10 % 3]}
    return figure("ROC curves", traces, {"title": "false positive rate"}, {"title": "true positive rate"}, 700)
