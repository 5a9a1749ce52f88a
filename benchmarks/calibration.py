"""Draw docs/calibration.png from the files NAME.ranks.tsv that `genesift benchmark ... --out NAME.tsv` writes.

uv run python benchmarks/calibration.py knockouts.ranks.tsv later-genes.ranks.tsv patients.ranks.tsv
"""

import sys
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import binomtest

EDGES = [0, 0.2, 0.4, 0.6, 0.8, 1]

if __name__ == "__main__":
    figure = Figure(figsize=(3.4 * len(sys.argv[1:]), 3.7), layout="constrained")
    for axes, file in zip(
        figure.subplots(1, len(sys.argv[1:]), sharey=True, squeeze=False)[0], sys.argv[1:], strict=True
    ):
        cases = pd.read_csv(file, sep="\t").dropna(subset="probability")
        cases["right"] = cases.get("shortlist_rank", cases["rank"]) == 1
        axes.plot([0, 1], [0, 1], color="#999999", linewidth=1)
        for _, own in cases.groupby(pd.cut(cases["probability"], EDGES), observed=True):
            stated, right = own["probability"].mean(), own["right"].mean()
            low, high = binomtest(own["right"].sum(), len(own)).proportion_ci(method="wilson")
            axes.errorbar(stated, right, [[right - low], [high - right]], fmt="o", color="#1f5f99")
            axes.annotate(len(own), (stated, right), xytext=(6, -9), textcoords="offset points", fontsize=8)
        name = Path(file).name.removesuffix(".ranks.tsv").replace("-", " ")
        axes.set(title=f"{name}, by {cases['method'].iloc[0]}", xlabel="probability of the first of 100 genes")
        sure = cases["right"][cases["probability"] >= 0.8]
        print(f"{name}: stated {cases['probability'].mean():.3f}, right {cases['right'].mean():.3f};", end=" ")
        print(f"at 0.8 or more, {sure.sum()} of {len(sure)} are right")
    figure.axes[0].set(ylabel="how often it is the right one")
    figure.savefig(Path(__file__).parents[1] / "docs" / "calibration.png", dpi=110)
