"""Sugeno GO similarity between genes."""

import numpy as np
import pandas as pd

from genesift.api.answer import Answer
from genesift.api.background import ontology_of
from genesift.api.database import Database, consistent
from genesift.api.identifiers import find_gene, species_for
from genesift.errors import GenesiftError
from genesift.loader.id_columns import Ids
from genesift.loader.species import name_of


@consistent
def similarity(
    db: Database, gene: str, other: str | None = None, *, species: str | int | None = None, top: int = 20
) -> Answer:
    """S_FMS of two genes with the terms that they share or, for one gene, the most similar genes."""
    snapshot, texts = db.snapshot(), [gene] if other is None else [gene, other]
    typed = Ids(" and ".join(texts), pd.DataFrame({"gene": texts}), stated=True)
    genes = snapshot.genes(taxon := species_for(snapshot, typed, species))
    if (ontology := ontology_of(snapshot, taxon)) is None:
        raise GenesiftError(f"No {name_of(taxon)} GO annotations are loaded. Run `genesift fetch {name_of(taxon)}`.")
    first, *second = positions = [find_gene(genes, text) for text in texts]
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
        return Answer(bare, {"S_FMS": score, "Shared terms, rarest first": terms.reset_index(drop=True)})
    # Well-annotated genes saturate at 1, so the summed densities of the shared terms break the ties.
    weight = ontology.direct @ (ontology.direct[[first]].toarray()[0] * ontology.densities)
    order = np.lexsort([-weight, -values])
    order = order[(order != first) & (values[order] > 0)][:top]
    similar = {
        "gene": genes.table["symbol"].to_numpy()[order],
        "similarity": values[order],
        "name": genes.table["name"].to_numpy()[order],
    }
    return Answer(bare, {f"Most similar to {symbols[0]}": pd.DataFrame(similar)})
