"""From a source's rows to its relationships, given the genes and the terms."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from genesift.arrays import Integers
from genesift.genes.catalogue import Catalogue
from genesift.genes.resolver import FAILURES, UNKNOWN, Match, Matches
from genesift.loader.rows import Rows
from genesift.model.kinds import KINDS, Link, Shape
from genesift.model.source import Source
from genesift.model.species import MOUSE

STATED_PATIENTS = 5
"""A frequency that counts no patients weighs as much as one that counts so many."""


@dataclass(frozen=True, eq=False)
class Side:
    """The gene that each row names on one side, as a position among the `genes`."""

    matches: Matches
    genes: pd.Index

    @classmethod
    def of(cls, ids: pd.DataFrame, catalogue: Catalogue, of_mice: bool = False) -> "Side":
        """A mouse gene's symbol may be the alias of an unrelated human gene, so there only own symbols count."""
        matches = catalogue.resolver.resolve(ids)
        if of_mice and catalogue.taxon != MOUSE:
            is_alias = (matches.match > Match.UNOFFICIAL_SYMBOL) & matches.found
            matches = Matches(np.where(is_alias, UNKNOWN, matches.gene), matches.match)
        return cls(matches, catalogue.genes.index)


@dataclass(frozen=True, eq=False)
class Linked:
    """A source's `links` of each type, and its `sets` by id if it has any."""

    links: dict[Link, pd.DataFrame]
    sets: pd.DataFrame | None = None


def link_rows(source: Source, rows: Rows, sides: Mapping[str, Side], terms: Mapping[str, str]) -> Linked:
    """Make a source's links from its rows.

    `terms` maps current and former ids to current ones. The rows that make no link are dropped, with the reason.
    """
    kind = KINDS[source.kind]
    if kind.shape is Shape.DESCRIPTIONS:
        return _descriptions(source, rows, terms)
    drop_unmatched(rows, sides)
    sets = None
    if kind.shape is Shape.PAIRS:
        _one_row_a_pair(rows, kind.link)
    elif kind.shape is Shape.ANNOTATIONS:
        _one_row_a_term(rows, kind.link, terms)
    elif kind.shape is Shape.SETS:
        sets = _one_row_a_member(rows, source)
    else:
        rows.drop(_repeats(rows.frame["a"], rows.frame["b"]), "repeated")
    ends: list[ExtensionArray] = [
        pd.Categorical.from_codes(rows.frame[name].to_numpy(), side.genes) for name, side in sides.items()
    ]
    links = {"start": ends[0], "end": ends[1] if len(ends) > 1 else rows.frame["node"].array}
    properties = {name: rows.frame[name].array for name in kind.link.properties}
    return Linked({kind.link: pd.DataFrame(links | properties)}, sets)


def drop_unmatched(rows: Rows, sides: Mapping[str, Side]) -> None:
    """Put each side's gene in a column of the side's name, and drop the rows that lack one."""
    rows.frame = rows.frame.assign(**{name: side.matches.gene for name, side in sides.items()})
    for code, reason in FAILURES.items():
        rows.drop(rows.frame[list(sides)].eq(code).any(axis=1), reason)


def ontology_links(terms: pd.DataFrame, link: Link) -> pd.DataFrame:
    ends = terms.set_index("id")[link.column].explode().dropna()
    pairs = pd.DataFrame({"start": ends.index, "end": ends.to_numpy()}).drop_duplicates()
    return pairs[pairs["end"].isin(terms["id"])].astype("category")


def term_lookup(terms: pd.DataFrame) -> dict[str, str]:
    """From a term's current or former id to the current one."""
    former = terms["alt_ids"].explode().dropna()
    return dict(zip(former, former.index, strict=True)) | {term: term for term in terms.index}


def _one_row_a_pair(rows: Rows, link: Link) -> None:
    rows.drop(rows.frame["a"] == rows.frame["b"], "self-loop")
    if "weight" in rows.frame:
        rows.frame = rows.frame.iloc[np.argsort(-rows.frame["weight"].to_numpy(), kind="stable")]
    else:
        rows.frame = rows.frame.assign(weight=1.0)
    if not link.directed:
        a, b = rows.frame["a"].to_numpy(), rows.frame["b"].to_numpy()
        rows.frame = rows.frame.assign(a=np.minimum(a, b), b=np.maximum(a, b))
    rows.drop(_repeats(rows.frame["a"], rows.frame["b"]), "pair listed again (the larger weight is kept)")


def _to_current_terms(rows: Rows, link: Link, terms: Mapping[str, str]) -> None:
    rows.frame = rows.frame.assign(node=rows.frame[link.column].map(terms).astype("category"))
    rows.drop(rows.frame["node"].isna(), "term is obsolete, or newer than the ontology")


def _one_row_a_term(rows: Rows, link: Link, terms: Mapping[str, str]) -> None:
    _to_current_terms(rows, link, terms)
    if "evidence" in rows.frame:  # Any evidence beats an electronic annotation.
        rows.frame = rows.frame.iloc[np.argsort(rows.frame["evidence"].isin(["IEA"]).to_numpy(), kind="stable")]
    rows.drop(_repeats(rows.frame["gene"], rows.frame["node"].cat.codes), "gene and term listed again")


def _one_row_a_member(rows: Rows, source: Source) -> pd.DataFrame:
    """Returns the sets. Their names tell them apart, unless the reader gives a column `set`."""
    kind = KINDS[source.kind]
    names = (
        rows.frame["set" if "set" in rows.frame else kind.link.column].astype("category").cat.remove_unused_categories()
    )
    rows.frame = rows.frame.assign(
        node=names.cat.rename_categories(lambda name: f"{source.species}:{source.name}:{name}")
    )
    rows.drop(_repeats(rows.frame["gene"], rows.frame["node"].cat.codes), "repeated")
    return _sets(rows, source, "node", kind.link.column)


def _descriptions(source: Source, rows: Rows, terms: Mapping[str, str]) -> Linked:
    """Several rows for a disease and a term are pooled, those that count patients by their numbers."""
    has, lacks = KINDS[source.kind].links
    _to_current_terms(rows, has, terms)
    prefix = f"{source.species}:{source.name}:{source.kind}:"
    frame = rows.frame.assign(start=rows.frame["accession"].cat.rename_categories(lambda accession: prefix + accession))
    pair = frame.groupby(["start", "node"], observed=True).ngroup()
    counts = frame["patients"].fillna(STATED_PATIENTS).where(frame["frequency"].notna())
    patients = counts.groupby(pair).transform("sum")
    pooled = (frame["frequency"] * counts).groupby(pair).transform("sum") / patients
    rows.frame = frame.assign(frequency=pooled.round(4), patients=patients)
    rows.drop(pair.duplicated(), "disease and term listed again (the frequencies are pooled)")
    rows.drop(rows.frame["frequency"].eq(0) & (rows.frame["patients"] < STATED_PATIENTS), "in none of a few patients")
    links, is_lacked = rows.frame.rename(columns={"node": "end"}), rows.frame["frequency"] == 0
    tables = {
        link: links.loc[own, ["start", "end", *link.properties]]
        for link, own in ((has, ~is_lacked), (lacks, is_lacked))
    }
    return Linked(tables, _sets(rows, source, "start", "disease"))


def _sets(rows: Rows, source: Source, ids: str, names: str) -> pd.DataFrame:
    first = rows.frame.drop_duplicates(ids)
    sets = first[[names, *KINDS[source.kind].properties]].set_index(first[ids].astype(object).rename("id"))
    sets = sets.rename(columns={names: "name"}).assign(collection=source.name, species=source.species, source=source.id)
    # Browser breaks a caption only at spaces, and would cut GO_NEGATIVE_REGULATION_OF_… after nine letters.
    return sets.assign(title=sets["name"].str.replace("_", " ")) if KINDS[source.kind].label == "Module" else sets


def _repeats(first: pd.Series, second: pd.Series) -> np.ndarray:
    keys: Integers = first.to_numpy(np.int64) << 32 | second.to_numpy(np.int64)
    return np.asarray(pd.Series(keys).duplicated())
