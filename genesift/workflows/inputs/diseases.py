"""A disease's genes, found by any of its names or accessions in every loaded collection."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.graph.snapshot import Snapshot
from genesift.loader.names import name_key, nearest_names
from genesift.loader.table import listed
from genesift.model.source import Source
from genesift.model.species import name_of
from genesift.notes import Notes, advise
from genesift.workflows.inputs.knowledge import KnowledgeSources


@dataclass(frozen=True, eq=False)
class FoundDisease:
    title: str
    flags: Flags
    sources: list[Source]


def find_disease(knowledge: KnowledgeSources, name: str, notes: Notes) -> FoundDisease:
    """The genes of all sets that are this disease add up. COLLECTION:NAME looks in one collection alone."""
    snapshot, taxon = knowledge.snapshot, knowledge.donor or knowledge.taxon
    sources = snapshot.ready("diseases", taxon)
    if not sources:
        raise GenesiftError(
            f"No {name_of(taxon)} diseases are loaded. Run `genesift load diseases FILE`, give ‹known› FILE, "
            "or borrow another species' with ‹orthologues›."
        )
    tables = (named_sets(snapshot, source).assign(source=source.id) for source in sources)
    sets = snapshot.remember(("all named", taxon), lambda: pd.concat(tables, ignore_index=True))
    found = sets[sets["name_key"].eq(name_key(name)) | sets["accession_key"].eq(name_key(name))]
    named = [source for source in sources if name.strip().casefold().startswith(f"{source.key.name}:")]
    if found.empty and named:
        name, sets = name.strip()[len(named[0].name) + 1 :], sets[sets["source"] == named[0].id]
    if (found := _same_disease(snapshot, sets, name)).empty:
        nearest = "; ".join(nearest_names(name, sets["name"].unique()))
        advice = (
            f"The nearest names are: {nearest}."
            if nearest
            else f"The loaded ones are: {listed(list(sets['name']), 6)}."
        )
        raise GenesiftError(f"There is no disease '{name}'. {advice}")

    held = {source: own for source in sources if len(own := found[found["source"] == source.id])}
    members = {source: snapshot.gene_sets(source).membership[own["row"].to_numpy()] for source, own in held.items()}
    flags = {source: knowledge.translated(each).sum(axis=0) > 0 for source, each in members.items()}
    if len(found) > 1:
        parts = [
            f"{'; '.join(own['name'].unique())} in {each.name} ({flags[each].sum():,})" for each, own in held.items()
        ]
        notes.add(f"Joined the genes of {', '.join(parts)}.")
    if len(held) > 1:
        advise(f"To use one collection alone, write ‹disease='{next(iter(held)).name}:{name}'›.")
    return FoundDisease(found["name"].iloc[0], np.any(list(flags.values()), axis=0), list(held))


def _same_disease(snapshot: Snapshot, sets: pd.DataFrame, name: str) -> pd.DataFrame:
    """The sets under this name, or under one that an accession or the ontology shows to be the same. Those first."""

    def having(keys: set[str]) -> pd.DataFrame:
        return sets[sets["name_key"].isin(keys) | sets["accession_key"].isin(keys)]

    direct = having({name_key(name)})
    keys = {name_key(name), *direct["name_key"], *direct["accession_key"].dropna()}
    synonyms = synonyms_of(snapshot)
    naming = synonyms[synonyms["key"].isin(keys)]
    terms = naming["term"][naming["is_own"]].unique() if naming["is_own"].any() else naming["term"].unique()
    if len(terms) > 1 and direct.empty:
        raise GenesiftError(
            f"'{name}' is a name of several diseases: {'; '.join(sorted(terms)[:6])}. Give one of those."
        )
    if len(terms) == 1:
        # An abbreviation may also be another disease's name.
        others = set(synonyms["key"][synonyms["term"] != terms[0]])
        own = synonyms[synonyms["term"] == terms[0]]
        keys |= set(own["key"][own["is_own"] | ~own["key"].isin(others)])
    return pd.concat([direct, having(keys).drop(direct.index)])


def named_sets(snapshot: Snapshot, source: Source) -> pd.DataFrame:
    def keyed() -> pd.DataFrame:
        table = snapshot.gene_sets(source).table
        # HPO's file of genes has only accessions, and its file of phenotypes has their names.
        if described := snapshot.default("phenotypes", source.species):
            names = snapshot.descriptions(described).table.drop_duplicates("accession").set_index("accession")["name"]
            table = table.assign(
                name=table["name"].map(names).fillna(table["name"]), accession=table["accession"].fillna(table["name"])
            )
        keys = {f"{name}_key": table[name].map(name_key, na_action="ignore") for name in ("name", "accession")}
        return table[["name"]].assign(**keys, row=range(len(table)))

    return snapshot.prepared(("named", source.id), pd.DataFrame, keyed)


def synonyms_of(snapshot: Snapshot) -> pd.DataFrame:
    """A row for each way to name a `term` of the ontology: its `key`, and whether that `is_own` name or id."""

    def keyed() -> pd.DataFrame:
        terms = snapshot.terms("disease-names").assign(term=lambda terms: terms["name"])
        names = terms.melt("term", ["id", "name", "alt_ids", "synonyms", "xrefs"]).explode("value").dropna()
        own = names["variable"].isin(["id", "name"])
        return pd.DataFrame({"term": names["term"], "key": names["value"].map(name_key), "is_own": own})

    if not snapshot.ready("disease-names", None):
        return pd.DataFrame(columns=["term", "key", "is_own"]).astype({"is_own": bool})
    return snapshot.prepared("disease synonyms", pd.DataFrame, keyed)
