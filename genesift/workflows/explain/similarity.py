"""Sugeno GO similarity between genes."""

import numpy as np
import pandas as pd

from genesift.errors import GenesiftError
from genesift.genes.ids import Ids
from genesift.model.answer import Answer, Section
from genesift.model.species import name_of
from genesift.workflows.inputs.gene_ids import species_for
from genesift.workflows.inputs.knowledge import ontology_of
from genesift.workflows.session import Session, consistent


@consistent
def similarity(db: Session, gene: str, other: str | None, species: str | int | None, top: int) -> Answer:
    """S_FMS of two genes with the terms that they share or, for one gene, the most similar genes."""
    snapshot, texts = db.snapshot(), [gene] if other is None else [gene, other]
    typed = Ids(" and ".join(texts), pd.DataFrame({"gene": texts}), stated=True)
    genes = snapshot.genes(taxon := species_for(snapshot, typed, species))
    if (ontology := ontology_of(snapshot, taxon)) is None:
        raise GenesiftError(f"No {name_of(taxon)} GO annotations are loaded. Run `genesift fetch {name_of(taxon)}`.")
    first, *second = positions = [genes.find(text) for text in texts]
    symbols = genes.table["symbol"].iloc[positions].tolist()
    values = ontology.similarity(np.array([first]))[:, 0]
    bare = [
        f"{symbol} has no GO annotations."
        for symbol, row in zip(symbols, positions, strict=True)
        if not ontology.direct[[row]].nnz
    ]
    if second:
        shared = ontology.shared_terms(first, second[0])
        terms = snapshot.annotations(taxon).terms.iloc[shared["term"]].assign(density=shared["density"].to_numpy())
        score = pd.DataFrame({"gene": symbols[:1], "other": symbols[1:], "similarity": values[second]})
        return Answer(
            bare,
            {
                "similarity": Section("S_FMS", score),
                "terms": Section("Shared terms, rarest first", terms.reset_index(drop=True)),
            },
        )
    # Well-annotated genes saturate at 1, so the summed densities of the shared terms break the ties.
    weight = ontology.direct @ (ontology.direct[[first]].toarray()[0] * ontology.densities)
    order = np.lexsort([-weight, -values])
    order = order[(order != first) & (values[order] > 0)][:top]
    similar = {
        "gene": genes.symbols[order],
        "similarity": values[order],
        "name": genes.table["name"].to_numpy()[order],
    }
    return Answer(bare, {"similarity": Section(f"Most similar to {symbols[0]}", pd.DataFrame(similar))})
