"""How alike genes are in their GO terms."""

import numpy as np
import pandas as pd

from genesift.errors import GenesiftError
from genesift.genes.ids import Ids
from genesift.graph.snapshot import Snapshot
from genesift.model.answer import Answer, Section
from genesift.model.species import name_of
from genesift.reasons.similarity import GoSimilarity
from genesift.workflows.inputs.gene_ids import species_for
from genesift.workflows.inputs.knowledge import go_sets, ontology_of
from genesift.workflows.session import Session, consistent


@consistent
def similarity(db: Session, gene: str, other: str | None, species: str | int | None, top: int) -> Answer:
    """That of two genes with the terms that they share or, for one gene, the most similar genes."""
    snapshot, texts = db.pulled(), [gene] if other is None else [gene, other]
    typed = Ids(" and ".join(texts), pd.DataFrame({"gene": texts}), stated=True)
    genes = snapshot.genes(taxon := species_for(snapshot, typed, species))
    ontology, measure = ontology_of(snapshot, taxon), go_similarity(snapshot, taxon)
    if ontology is None or measure is None:
        raise GenesiftError(f"No {name_of(taxon)} GO annotations are loaded. Run `genesift fetch {name_of(taxon)}`.")
    first, *second = positions = [genes.find(text) for text in texts]
    symbols, values = genes.symbols, measure.to(first)
    bare = [f"{symbols[row]} has no GO annotations." for row in positions if not ontology.direct[[row]].nnz]
    order = np.argsort(-values, kind="stable")
    shown = np.array(second) if second else order[(order != first) & (values[order] > 0)][:top]
    figures = {
        "similarity": values[shown],
        "percentile": measure.percentile(values[shown]),
        "s_fms": ontology.similarity(np.array([first]))[shown, 0],
    }
    if not second:
        table = pd.DataFrame({"gene": symbols[shown], **figures, "name": genes.table["name"].to_numpy()[shown]})
        return Answer(bare, {"similarity": Section(f"Most similar to {symbols[first]}", table)})
    pair = pd.DataFrame({"gene": symbols[first], "other": symbols[shown], **figures})
    shared = ontology.shared_terms(first, second[0])
    terms = snapshot.annotations(taxon).terms.iloc[shared["term"]].assign(density=shared["density"].to_numpy())
    sentence = (
        f"{symbols[first]} and {symbols[shown[0]]} share {values[shown[0]]:.0%} of their GO information, which is "
        f"more than {min(figures['percentile'][0], 99.9):.3g}% of random pairs of genes do."
    )
    sections = {
        "similarity": Section("Similarity", pair),
        "terms": Section("Shared terms, rarest first", terms.reset_index(drop=True)),
    }
    return Answer(bare or [sentence], sections)


def go_similarity(snapshot: Snapshot, taxon: int) -> GoSimilarity | None:
    sets = go_sets(snapshot, taxon)
    return snapshot.remember(("GO similarity", taxon), lambda: GoSimilarity(sets)) if sets else None
