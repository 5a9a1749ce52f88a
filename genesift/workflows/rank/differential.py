"""Per-gene statistics alone, without a ranking."""

import pandas as pd

from genesift.fetch import geo
from genesift.genes.columns import id_kind
from genesift.model.specs import Samples
from genesift.notes import Notes
from genesift.workflows.inputs.samples import read_study


def differential(samples: Samples) -> pd.DataFrame:
    notes = Notes()
    results = read_study(geo.local_copy(samples.expression), samples, notes).tested(notes)
    ids = results.ids.columns.astype(object).reset_index(drop=True)
    gene = next((label for label in ids.columns if id_kind(label) == "symbol"), ids.columns[0])
    values = results.values[["log2fc", "pvalue", "padj", "statistic", "mean"]].reset_index(drop=True)
    others = ids.drop(columns=gene).rename(
        columns=lambda label: f"{label} (id)" if label in (*values, "gene") else label
    )
    return pd.concat([ids[gene].rename("gene"), values, others], axis=1)
